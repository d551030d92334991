package dev.rocmloader.emulator.internal.checks;

/** Where the active lanes of one access to global memory lie, so that it is checked as a whole. */
public final class Reach {
  public long[] addresses = {};
  public long lanes;
  public int size;

  /** The least and the greatest address at which a lane starts. */
  public long lowest;

  public long highest;

  /** Whether neighbouring lanes take neighbouring bytes, with no gaps. */
  public boolean isRun;

  /** The low bits that any address has. */
  public long anyBits;

  /** Takes a mask with at least one lane. */
  public Reach set(long[] starts, long active, int bytes) {
    addresses = starts;
    lanes = active;
    size = bytes;
    int first = Long.numberOfTrailingZeros(active);
    int last = Long.SIZE - 1 - Long.numberOfLeadingZeros(active);
    long low = starts[first];
    long high = starts[last];
    boolean solid = Long.bitCount(active) == last - first + 1;
    isRun =
        solid && low <= high && high - low == (long) bytes * (last - first) && isEven(first, last);
    long bits = low | (isRun && first != last ? bytes : 0);
    for (int lane = first; !isRun && lane <= last; lane++) {
      if (solid || (active >>> lane & 1) != 0) {
        low = Math.min(low, starts[lane]);
        high = Math.max(high, starts[lane]);
        bits |= starts[lane];
      }
    }
    lowest = low;
    highest = high;
    anyBits = bits;
    return this;
  }

  private boolean isEven(int first, int last) {
    long[] starts = addresses;
    long expected = starts[first];
    long differences = 0;
    for (int lane = first; lane < last; lane++) {
      differences |= starts[lane] ^ expected;
      expected += size;
    }
    return differences == 0;
  }

  /** Whether every lane stays in so many bytes from an address on. */
  public boolean isIn(long start, long length) {
    return lowest >= start && highest <= start + length - size;
  }
}

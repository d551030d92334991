package dev.rocmloader.emulator.internal.checks;

/** Where the active lanes of one access to global memory lie, so that it is checked as a whole. */
public final class Reach {
  /** They are not set for a run. */
  private long[] addresses = {};

  private int first;
  public long lanes;
  public int size;

  /** The least and the greatest address at which a lane starts. */
  public long lowest;

  public long highest;

  /** Whether neighbouring lanes take neighbouring bytes, with no gaps. */
  public boolean isRun;

  /** The low bits that any address has. */
  public long anyBits;

  public Reach set(long[] starts, long active, int bytes) {
    addresses = starts;
    lanes = active;
    size = bytes;
    if (active == 0) {
      return this;
    }
    first = Long.numberOfTrailingZeros(active);
    int last = Long.SIZE - 1 - Long.numberOfLeadingZeros(active);
    boolean solid = Long.bitCount(active) == last - first + 1;
    long low = starts[first];
    if (solid
        && low <= starts[last]
        && starts[last] - low == (long) bytes * (last - first)
        && isEven(last)) {
      return setRun(low, active, bytes);
    }
    isRun = false;
    long high = low;
    long bits = low;
    for (long left = active; left != 0; left &= left - 1) {
      long start = starts[Long.numberOfTrailingZeros(left)];
      low = start < low ? start : low;
      high = start > high ? start : high;
      bits |= start;
    }
    lowest = low;
    highest = high;
    anyBits = bits;
    return this;
  }

  /** Takes neighbouring lanes, and the address of the first. */
  public Reach setRun(long start, long active, int bytes) {
    lanes = active;
    size = bytes;
    first = Long.numberOfTrailingZeros(active);
    isRun = true;
    lowest = start;
    highest = start + (long) bytes * (Long.bitCount(active) - 1);
    anyBits = start | (highest == start ? 0 : bytes);
    return this;
  }

  /** Takes some of another's lanes, which are neighbours if that is a run. */
  public Reach setPart(Reach whole, long some) {
    return whole.isRun
        ? setRun(whole.addressOf(Long.numberOfTrailingZeros(some)), some, whole.size)
        : set(whole.addresses, some, whole.size);
  }

  public long addressOf(int lane) {
    return isRun ? lowest + (long) size * (lane - first) : addresses[lane];
  }

  /** Whether each lane lies after the one before, so that none overlap. */
  public boolean rises() {
    long free = Long.MIN_VALUE;
    for (long left = lanes; left != 0; left &= left - 1) {
      long address = addressOf(Long.numberOfTrailingZeros(left));
      if (address < free) {
        return false;
      }
      free = address + size;
    }
    return true;
  }

  /** A copy of each lane's address. */
  public long[] addresses() {
    long[] all = new long[Long.SIZE];
    for (long left = lanes; left != 0; left &= left - 1) {
      all[Long.numberOfTrailingZeros(left)] = addressOf(Long.numberOfTrailingZeros(left));
    }
    return all;
  }

  private boolean isEven(int last) {
    long[] starts = addresses;
    long differences = 0;
    for (int lane = first; lane < last; lane++) {
      differences |= (starts[lane + 1] - starts[lane]) ^ size;
    }
    return differences == 0;
  }

  /** Whether every lane stays in so many bytes from an address on. */
  public boolean isIn(long start, long length) {
    return lowest >= start && highest <= start + length - size;
  }
}

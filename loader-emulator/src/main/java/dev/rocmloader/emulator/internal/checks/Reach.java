package dev.rocmloader.emulator.internal.checks;

import dev.rocmloader.emulator.internal.lanes.LanePattern;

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

  /**
   * In each aligned group of so many lanes, a power of two, the active ones are neighbours and lie
   * {@link #step} apart. That is their size, or 0.
   */
  public int row;

  public int step;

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
    row = 1;
    step = 0;
    if (solid) {
      measure(last);
    } else {
      measureSome();
    }
    return this;
  }

  /**
   * Takes addresses that have a pattern.
   *
   * @param room where it may put them
   */
  public Reach set(long start, LanePattern pattern, long active, int bytes, long[] room) {
    int lane = Long.numberOfTrailingZeros(active);
    int count = Long.bitCount(active);
    boolean solid = Long.numberOfLeadingZeros(active) + lane + count == Long.SIZE;
    if (count == 1 || (solid && pattern.step == bytes && pattern.isEven())) {
      return setRun(start + pattern.offsets[lane], active, bytes);
    }
    spread(start, pattern.offsets, room);
    if (count == pattern.offsets.length || pattern.isUniform()) {
      addresses = room;
      lanes = active;
      size = bytes;
      first = lane;
      isRun = false;
      lowest = start + pattern.least;
      highest = start + pattern.greatest;
      anyBits = start | pattern.anyBits;
    } else {
      set(room, active, bytes);
    }
    if (!isRun) {
      row = solid && (pattern.step == 0 || pattern.step == bytes) ? pattern.row : 1;
      step = row == 1 ? 0 : pattern.step;
    }
    return this;
  }

  private static void spread(long start, int[] offsets, long[] starts) {
    for (int lane = 0; lane < offsets.length; lane++) {
      starts[lane] = start + offsets[lane];
    }
  }

  private void measure(int last) {
    long[] starts = addresses;
    long low = starts[first];
    long high = low;
    long bits = 0;
    for (int lane = first; lane <= last; lane++) {
      low = Math.min(low, starts[lane]);
      high = Math.max(high, starts[lane]);
      bits |= starts[lane];
    }
    lowest = low;
    highest = high;
    anyBits = bits;
  }

  private void measureSome() {
    lowest = addresses[first];
    highest = lowest;
    anyBits = 0;
    for (long left = lanes; left != 0; left &= left - 1) {
      long start = addresses[Long.numberOfTrailingZeros(left)];
      lowest = Math.min(lowest, start);
      highest = Math.max(highest, start);
      anyBits |= start;
    }
  }

  /** Takes neighbouring lanes, and the address of the first. */
  public Reach setRun(long start, long active, int bytes) {
    lanes = active;
    size = bytes;
    first = Long.numberOfTrailingZeros(active);
    isRun = true;
    row = Long.SIZE;
    step = bytes;
    lowest = start;
    highest = start + (long) bytes * (Long.bitCount(active) - 1);
    anyBits = start | (highest == start ? 0 : bytes);
    return this;
  }

  /** Takes some of another's lanes, which are neighbours if they share a row. */
  public Reach setPart(Reach whole, long some) {
    boolean inOneRow =
        whole.step != 0
            && (Long.numberOfTrailingZeros(some)
                    ^ (Long.SIZE - 1 - Long.numberOfLeadingZeros(some)))
                < whole.row;
    return inOneRow
        ? setRun(whole.addressOf(Long.numberOfTrailingZeros(some)), some, whole.size)
        : set(whole.addresses, some, whole.size);
  }

  public long addressOf(int lane) {
    return isRun ? lowest + (long) size * (lane - first) : addresses[lane];
  }

  /** Of some of its lanes, those in the first one's row. */
  public long firstRow(long some) {
    return some & -1L >>> -row << (Long.numberOfTrailingZeros(some) & -row);
  }

  /** How many bytes the lanes of a row take. */
  public int bytesOf(long lanesOfARow) {
    return step * (Long.bitCount(lanesOfARow) - 1) + size;
  }

  /** Whether each lane lies after the one before, so that none overlap. */
  public boolean rises() {
    long free = Long.MIN_VALUE;
    for (long left = lanes; left != 0; ) {
      long some = step == 0 ? left & -left : firstRow(left);
      long address = addressOf(Long.numberOfTrailingZeros(some));
      if (address < free) {
        return false;
      }
      free = address + bytesOf(some);
      left &= ~some;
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

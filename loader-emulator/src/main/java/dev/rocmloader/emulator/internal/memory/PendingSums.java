package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Reach;

/**
 * Atomic additions whose results nobody takes, which one thread sums up before it puts them in
 * memory. Threads would otherwise spend their time fighting for a histogram's cache lines. They are
 * settled before the thread writes anything else or reads them, so no kernel can tell.
 */
final class PendingSums {
  private static final int WORDS = 2048;

  private int[] sums = {};
  private Window window = Window.NOTHING;

  /** The address of the first sum. */
  private long base;

  // The addresses that may have a sum.
  private long start = Long.MAX_VALUE;
  private long end = Long.MIN_VALUE;

  /** Takes aligned words of a held window. False, with nothing done, if they lie too far apart. */
  boolean add(Window in, Reach reach, long[] addends) {
    long length = reach.highest + Integer.BYTES - reach.lowest;
    if (length > Integer.BYTES * WORDS / 2) {
      return false;
    } else if (!in.equals(window) || !reach.isIn(base, (long) Integer.BYTES * WORDS)) {
      settle();
      sums = sums.length == 0 ? new int[WORDS] : sums;
      window = in;
      base = reach.lowest - Integer.BYTES * WORDS / 4;
    }
    start = Math.min(start, reach.lowest);
    end = Math.max(end, reach.lowest + length);
    for (long left = reach.lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      sums[(int) (reach.addressOf(lane) - base) >> 2] += (int) addends[lane];
    }
    return true;
  }

  /** Comes before a read of some addresses. */
  void settle(long from, long to) {
    if (from < end && to > start) {
      settle();
    }
  }

  void settle() {
    if (start < end) {
      write();
    }
  }

  private void write() {
    for (long address = start; address < end; address += Integer.BYTES) {
      int index = (int) (address - base) >> 2;
      if (sums[index] != 0) {
        window.add(address, sums[index]);
        sums[index] = 0;
      }
    }
    start = Long.MAX_VALUE;
    end = Long.MIN_VALUE;
  }
}

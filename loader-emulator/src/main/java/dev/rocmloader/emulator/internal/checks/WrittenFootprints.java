package dev.rocmloader.emulator.internal.checks;

import dev.rocmloader.emulator.internal.lanes.LanePattern;
import java.util.Arrays;

/**
 * Reads of LDS by whole waves that have found all their words written. A loop makes the same ones
 * again and again, and LDS with padding is never written as a whole.
 */
final class WrittenFootprints {
  private static final int BITS = 10;

  /** It keeps none until a block has made so many, as clearing them takes time. */
  private static final int LEAST_READS = 256;

  private long[] keys = {};
  private int reads;

  boolean has(Footprint at, int offset, int size) {
    long key = keyOf(at, offset, size);
    return reads > LEAST_READS && key != 0 && keys[slotOf(key)] == key;
  }

  void add(Footprint at, int offset, int size) {
    if (reads > LEAST_READS) {
      long key = keyOf(at, offset, size);
      keys[slotOf(key)] = key;
    } else if (++reads > LEAST_READS) {
      keys = keys.length == 0 ? new long[1 << BITS] : keys;
      Arrays.fill(keys, 0);
    }
  }

  void clear() {
    reads = 0;
  }

  /** 0 for one that is not kept. The offset and the size are under 2^18 and 2^5. */
  private static long keyOf(Footprint at, int offset, int size) {
    LanePattern pattern = at.pattern;
    return pattern == null || at.count != pattern.offsets.length
        ? 0
        : pattern.number << 23 | (long) offset << 5 | size;
  }

  private static int slotOf(long key) {
    return (int) ((key * 0x9e37_79b9_7f4a_7c15L) >>> -BITS);
  }
}

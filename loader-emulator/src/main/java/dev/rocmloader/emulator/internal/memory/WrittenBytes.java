package dev.rocmloader.emulator.internal.memory;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Which bytes of a window have been written, as a bit for each. The simulator's copies share it.
 */
public final class WrittenBytes {
  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final ByteBuffer bits;

  /** Takes whole, aligned longs. */
  public WrittenBytes(ByteBuffer bits) {
    this.bits = bits.order(ByteOrder.LITTLE_ENDIAN);
  }

  boolean hasAll(int from, int to) {
    return from >= to || areAll(from, to, -1);
  }

  boolean hasNone(int from, int to) {
    return areAll(from, to, 0);
  }

  /** Takes at least one byte, and a word of the bit that each should have. */
  private boolean areAll(int from, int to, long wanted) {
    int last = (to - 1) >> 6;
    long mask = -1L << from;
    for (int word = from >> 6; word < last; word++, mask = -1) {
      if (((bits.getLong(word << 3) ^ wanted) & mask) != 0) {
        return false;
      }
    }
    return ((bits.getLong(last << 3) ^ wanted) & mask & -1L >>> -to) == 0;
  }

  void add(int from, int to) {
    for (int word = from >> 6; word << 6 < to; word++) {
      long mask = maskOf(word, from, to);
      if (mask == -1) {
        bits.putLong(word << 3, mask);
      } else if ((mask & ~bits.getLong(word << 3)) != 0) {
        LONGS.getAndBitwiseOr(bits, word << 3, mask);
      }
    }
  }

  void remove(int index) {
    LONGS.getAndBitwiseAnd(bits, index >> 6 << 3, ~(1L << index));
  }

  private static long maskOf(int word, int from, int to) {
    int first = word << 6;
    return (from > first ? -1L << from : -1) & (to < first + Long.SIZE ? (1L << to) - 1 : -1);
  }
}

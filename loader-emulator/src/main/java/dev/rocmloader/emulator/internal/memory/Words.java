package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.lanes.VectorRegister;

/** The data of an access, as {@link AddressSpace} lays it out, and bytes within ints. */
final class Words {
  private Words() {}

  static int count(int size) {
    return (size + 3) >> 2;
  }

  /** The bits that an access of a size takes of its first word. */
  static int maskOf(int size) {
    return size >= Integer.BYTES ? -1 : (1 << (8 * size)) - 1;
  }

  /**
   * The number of lanes up to the last one in a mask. Busy loops count to this, since the JVM's
   * first compiler has no instruction for finding the next bit.
   */
  static int span(long lanes) {
    return Long.SIZE - Long.numberOfLeadingZeros(lanes);
  }

  static int[][] copy(int[][] words, int size) {
    int[][] copy = new int[count(size)][];
    for (int i = 0; i < copy.length; i++) {
      copy[i] = words[i].clone();
    }
    return copy;
  }

  static void assign(int[][] words, int[][] values, long lanes) {
    assign(words, values, lanes, Integer.BYTES * values.length);
  }

  static void assign(int[][] words, int[][] values, long lanes, int size) {
    for (int i = 0; i < count(size); i++) {
      VectorRegister.copy(values[i], words[i], lanes);
    }
  }

  static void flip(int[][] words, int[][] bits) {
    for (int i = 0; i < words.length; i++) {
      for (int lane = 0; lane < words[i].length; lane++) {
        words[i][lane] ^= bits[i][lane];
      }
    }
  }

  /** The byte of a word that lies at an offset, of which only the last two bits count. */
  static int byteOf(int word, int offset) {
    return word >>> (offset << 3) & 0xff;
  }

  static int withByte(int word, int offset, int value) {
    return (word & ~(0xff << (offset << 3))) | value << (offset << 3);
  }

  /**
   * Whether an atomic that has only its first bytes in bounds is sound. Hardware has none for a
   * byte or two, so compilers update the whole word and leave its rest as it was.
   */
  static boolean leavesRest(int size, int inside, long changedBits) {
    return size == Integer.BYTES && inside > 0 && (int) changedBits >>> (8 * inside) == 0;
  }

  /** Sets a byte of a lane's data. They must come in order, as the first of a word clears it. */
  static void append(int[][] words, int lane, int offset, int value) {
    int[] word = words[offset >> 2];
    word[lane] = withByte((offset & 3) == 0 ? 0 : word[lane], offset, value);
  }
}

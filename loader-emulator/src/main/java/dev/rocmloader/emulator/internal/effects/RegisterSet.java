package dev.rocmloader.emulator.internal.effects;

import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Some registers. The scalar ones keep their numbers, and the vector ones follow. Most sets stay in
 * the first three words of a bit set, which are fields.
 *
 * @param members in rising order
 * @param words the index and the bits of each later word that is not empty
 */
@SuppressWarnings("ArrayRecordComponent") // It is a record so that the JIT may trust its fields.
public record RegisterSet(
    int[] members, long lowScalars, long highScalars, long lowVectors, long[] words) {
  public static final int FIRST_VECTOR = 128;
  public static final int LIMIT = FIRST_VECTOR + Wave.FIRST_SPARE;

  /** The length of a bit set that has a bit for each. */
  public static final int WORDS = LIMIT / Long.SIZE;

  private static final long[] NO_WORDS = {};

  static final RegisterSet NONE = new RegisterSet(new BitSet());

  public RegisterSet(BitSet registers) {
    this(membersOf(registers), Arrays.copyOf(registers.toLongArray(), WORDS));
  }

  private RegisterSet(int[] members, long[] all) {
    this(members, all[0], all[1], all[2], laterWords(all));
  }

  private static int[] membersOf(BitSet registers) {
    int[] members = new int[registers.cardinality()];
    for (int i = 0, next = -1; i < members.length; i++) {
      next = registers.nextSetBit(next + 1);
      members[i] = next;
    }
    return members;
  }

  private static long[] laterWords(long[] all) {
    long[] pairs = new long[2 * all.length];
    int length = 0;
    for (int i = 3; i < all.length; i++) {
      if (all[i] != 0) {
        pairs[length++] = i;
        pairs[length++] = all[i];
      }
    }
    return length == 0 ? NO_WORDS : Arrays.copyOf(pairs, length);
  }

  public static String name(int register) {
    int vector = register - FIRST_VECTOR;
    return vector < 0
        ? "s" + register
        : vector < Wave.FIRST_ACCUMULATOR ? "v" + vector : "a" + (vector - Wave.FIRST_ACCUMULATOR);
  }

  /** A place in a table, which is short while a kernel has few registers of both kinds. */
  public static int slot(int register) {
    return register < FIRST_VECTOR ? 2 * register : 2 * (register - FIRST_VECTOR) + 1;
  }

  public static boolean has(long[] set, int register) {
    return (set[register >> 6] >>> register & 1) != 0;
  }

  public static void put(long[] set, int register, boolean member) {
    set[register >> 6] = (set[register >> 6] & ~(1L << register)) | (member ? 1L << register : 0);
  }

  public boolean has(int register) {
    return Arrays.binarySearch(members, register) >= 0;
  }

  public boolean intersects(long[] set) {
    long common = (set[2] & lowVectors) | (set[1] & highScalars) | (set[0] & lowScalars);
    for (int i = 0; i < words.length; i += 2) {
      common |= set[(int) words[i]] & words[i + 1];
    }
    return common != 0;
  }

  public void addTo(BitSet set) {
    for (int register : members) {
      set.set(register);
    }
  }

  public void removeFrom(long[] set) {
    set[2] &= ~lowVectors;
    set[1] &= ~highScalars;
    set[0] &= ~lowScalars;
    for (int i = 0; i < words.length; i += 2) {
      set[(int) words[i]] &= ~words[i + 1];
    }
  }

  /** The first that is in a set too, or -1. */
  public int firstIn(long[] set) {
    for (int register : members) {
      if (has(set, register)) {
        return register;
      }
    }
    return -1;
  }
}

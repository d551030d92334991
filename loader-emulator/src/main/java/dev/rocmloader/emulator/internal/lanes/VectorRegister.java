package dev.rocmloader.emulator.internal.lanes;

import java.util.Arrays;

/**
 * One vector register of a wave. Some lanes may be <em>known</em>: they are {@link #first} plus
 * their offset in {@link #pattern}, and reach the array only when it is asked for.
 */
public final class VectorRegister {
  private final int[] values;
  private LanePattern pattern = LanePattern.UNIFORM;
  private int first;
  private long known;

  /** The known lanes that the array lacks. */
  private long unfilled;

  public VectorRegister(int size) {
    values = new int[size];
  }

  public LanePattern pattern() {
    return pattern;
  }

  /** What the pattern's offsets are added to, whether or not the first lane is known. */
  public int first() {
    return first;
  }

  public boolean knows(long lanes) {
    return (lanes & ~known) == 0;
  }

  /** Whether these lanes are known to be {@link #first}. */
  public boolean isUniform(long lanes) {
    return knows(lanes) && pattern.isUniform();
  }

  /** Writes some lanes. The pattern must {@link LanePattern#fits fit}. */
  @SuppressWarnings("ReferenceEquality") // It only spares the collector's write barrier.
  public void set(int number, LanePattern offsets, long lanes) {
    if ((unfilled & ~lanes) != 0) {
      fill(~lanes);
    }
    if (pattern != offsets) {
      pattern = offsets;
    }
    first = number;
    known = lanes;
    unfilled = lanes;
  }

  /** An array in which these lanes are right. It must not be changed. */
  public int[] read(long lanes) {
    if ((unfilled & lanes) != 0) {
      fill(lanes);
    }
    return values;
  }

  /** The array, in which the caller is about to write all of these lanes and no others. */
  public int[] overwrite(long lanes) {
    known &= ~lanes;
    unfilled &= ~lanes;
    return values;
  }

  /** The array, for any use. */
  public int[] edit() {
    read(-1);
    return overwrite(-1);
  }

  /** Copies some lanes from an array. */
  public void assign(int[] from, long lanes) {
    copy(from, overwrite(lanes), lanes);
  }

  /** Copies some lanes from one array to another. */
  public static void copy(int[] from, int[] to, long lanes) {
    if ((lanes & (lanes + 1)) == 0) {
      System.arraycopy(from, 0, to, 0, Long.bitCount(lanes));
      return;
    }
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      to[lane] = from[lane];
    }
  }

  private void fill(long wanted) {
    int[] offsets = pattern.offsets;
    if ((known & (known + 1)) != 0) {
      for (long left = unfilled & wanted; left != 0; left &= left - 1) {
        int lane = Long.numberOfTrailingZeros(left);
        values[lane] = first + offsets[lane];
      }
      unfilled &= ~wanted;
      return;
    }
    unfilled = 0;
    if (pattern.isUniform()) {
      Arrays.fill(values, 0, Long.bitCount(known), first);
    } else {
      add(first, offsets, values, Long.bitCount(known));
    }
  }

  private static void add(int number, int[] offsets, int[] sums, int count) {
    for (int lane = 0; lane < count; lane++) {
      sums[lane] = number + offsets[lane];
    }
  }
}

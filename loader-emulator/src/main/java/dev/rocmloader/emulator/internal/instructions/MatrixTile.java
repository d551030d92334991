package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.operands.SmallFloat;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;

/**
 * The commonest products, of 16-bit floats into floats on CDNA3 and RDNA3, for numbers so moderate
 * that each step of their {@link Summation} is exact in a float. Its loops are long and their
 * bodies short, so that the JIT turns them into vector instructions.
 *
 * <p>A place stands for the row place % (side + 1) and the column place % side, and the last row is
 * idle. So both factors repeat along the places, and a few copies spread them.
 */
final class MatrixTile {
  /**
   * Over 32 * 33, so that the starts of the arrays do not compete for the same lines of a cache.
   */
  private static final int MOST_PLACES = 1304;

  private static final int MOST_IN_A_STEP = 8;
  private static final int EXPONENT = 0x7f80_0000;
  private static final ThreadLocal<MatrixTile> OWN = ThreadLocal.withInitial(MatrixTile::new);

  /** The first registers of the matrices. The addend is -1 for zeros. */
  record Operands(int a, int b, int addend, int result, boolean bfloats) {}

  /** For each product of a step, what the places have of one factor. */
  private static final class Factor {
    final float[][] values = new float[MOST_IN_A_STEP][MOST_PLACES];

    /** Of {@link Coding#unit}. */
    final float[][] units = new float[2][MOST_PLACES];

    /** A bit for each of two products. */
    final int[] signs = new int[MOST_PLACES];
  }

  private final Factor left = new Factor();
  private final Factor right = new Factor();
  private final float[] sums = new float[MOST_PLACES];
  private final float[] tops = new float[MOST_PLACES];
  private final float[] scales = new float[MOST_PLACES];
  private final int[] steps = new int[MOST_PLACES];
  private int length;
  private boolean moderate;

  private MatrixTile() {}

  /** False, with nothing done, if the numbers do not allow it. */
  static boolean multiply(Wave wave, Operands of, MatrixLayout layout, Summation summation) {
    MatrixTile tile = OWN.get();
    tile.length = layout.side() * (layout.side() + 1);
    tile.moderate = layout.blocks() == 1 || (repeats(wave, of.a) && repeats(wave, of.b));
    tile.readAddends(wave, of.addend, layout.tilePlaces());
    int count = summation == Summation.RDNA3 ? 2 : MOST_IN_A_STEP;
    for (int k = 0; tile.moderate && k < layout.depth(); k += count) {
      Arrays.fill(tile.tops, 0, tile.length, 0);
      for (int i = 0; i < count; i += 2) {
        tile.spread(wave, of.a, of.bfloats, layout, k + i, i, tile.left, layout.side() + 1);
        tile.spread(wave, of.b, of.bfloats, layout, k + i, i, tile.right, layout.side());
        raiseTops(tile.left.units, tile.right.units, tile.tops, tile.length);
      }
      if (summation == Summation.RDNA3) {
        tile.addAsRdna3();
      } else {
        tile.addAsCdna3(wave.temporaries.sums());
      }
    }
    if (tile.moderate) {
      tile.write(wave, of.result, layout.tilePlaces());
    }
    return tile.moderate;
  }

  /** Whether each 16 lanes have the same factor, as RDNA3 asks. */
  private static boolean repeats(Wave wave, int first) {
    boolean all = true;
    for (int register = first; all && register < first + 8; register++) {
      int[] lanes = wave.read(register);
      all = Arrays.mismatch(lanes, 0, lanes.length - 16, lanes, 16, lanes.length) < 0;
    }
    return all;
  }

  private void readAddends(Wave wave, int first, int[] places) {
    Arrays.fill(sums, 0, length, 0);
    int outside = 0;
    for (int at = 0; first >= 0 && at < places.length; at += wave.size) {
      int[] lanes = wave.read(first + at / wave.size);
      for (int lane = 0; lane < lanes.length; lane++) {
        outside |= lanes[lane] == 0 ? 0 : beyond(lanes[lane], 90);
        sums[places[at + lane]] = Float.intBitsToFloat(lanes[lane]);
      }
    }
    moderate &= outside >= 0;
  }

  /** Negative if a float's exponent is further from 0. */
  private static int beyond(int bits, int most) {
    int exponent = ((bits & EXPONENT) >> 23) - 127;
    return (most - exponent) | (most + exponent);
  }

  private void write(Wave wave, int first, int[] places) {
    for (int at = 0; at < places.length; at += wave.size) {
      int[] lanes = wave.register(first + at / wave.size).overwrite(-1);
      for (int lane = 0; lane < lanes.length; lane++) {
        lanes[lane] = Float.floatToRawIntBits(sums[places[at + lane]]);
      }
    }
  }

  /** Takes the elements k and k + 1 of each line, which share a register. */
  private void spread(
      Wave wave,
      int first,
      boolean bfloats,
      MatrixLayout layout,
      int k,
      int i,
      Factor to,
      int period) {
    int[] lanes = wave.read(first + k % layout.inputs() / 2);
    int from = k / layout.inputs() * layout.side();
    for (int half = 0; half < 2; half++) {
      decode(lanes, from, layout.side(), 16 * half, bfloats, to.values[i + half], to.units[half]);
      repeat(to.values[i + half], period);
      repeat(to.units[half], period);
    }
    if (layout.blocks() > 1) {
      System.arraycopy(lanes, from, to.signs, 0, layout.side());
      for (int done = period; done < length; done *= 2) {
        System.arraycopy(to.signs, 0, to.signs, done, Math.min(done, length - done));
      }
    }
  }

  private void decode(
      int[] lanes, int from, int side, int shift, boolean bfloats, float[] values, float[] units) {
    int least = Float.floatToRawIntBits(bfloats ? 0 : 0x1p-14f);
    int outside = 0;
    for (int line = 0; line < side; line++) {
      int raw = lanes[from + line] >> shift;
      values[line] = bfloats ? Float.intBitsToFloat(raw << 16) : SmallFloat.valueOfHalf(raw);
      int bits = Float.floatToRawIntBits(values[line]);
      int unlessZero = -(bits & Integer.MAX_VALUE) >> 31;
      units[line] = Float.intBitsToFloat(Math.max(bits & EXPONENT, least) & unlessZero);
      outside |= beyond(bits, 30) & unlessZero;
    }
    moderate &= outside >= 0;
    // Zeros in the idle row would make NaNs, which are slow to convert.
    values[side] = values[0];
    units[side] = units[0];
  }

  private void repeat(float[] places, int period) {
    for (int done = period; done < length; done *= 2) {
      System.arraycopy(places, 0, places, done, Math.min(done, length - done));
    }
  }

  private static void raiseTops(float[][] left, float[][] right, float[] tops, int length) {
    float[] a = left[0];
    float[] b = right[0];
    float[] c = left[1];
    float[] d = right[1];
    for (int at = 0; at < length; at++) {
      tops[at] = Math.max(tops[at], Math.max(a[at] * b[at], c[at] * d[at]));
    }
  }

  private void addAsRdna3() {
    raiseToSums(sums, tops, length);
    invert(tops, scales, length);
    countLacking(left.signs, right.signs, steps, length);
    addSums(sums, scales, steps, length);
    addPair(0);
    round(steps, tops, sums, length);
  }

  private void addAsCdna3(double[][] spare) {
    invert(tops, scales, length);
    Arrays.fill(steps, 0, length, 0);
    for (int i = 0; i < MOST_IN_A_STEP; i += 2) {
      addPair(i);
    }
    widen(tops, spare[0], length);
    widen(sums, spare[1], length);
    total(steps, spare[0], spare[2], length);
    Summation.accumulate(spare[2], spare[0], spare[1], spare[3], length);
    narrow(spare[2], sums, length);
  }

  /** A sum counts two bits below its leading one, which is Rump's "unit in the first place". */
  private static void raiseToSums(float[] sums, float[] tops, int length) {
    for (int at = 0; at < length; at++) {
      float large = sums[at] * (0x1p23f + 1);
      tops[at] = Math.max(tops[at], Math.abs(large - large * (1 - 0x1p-24f)) * 0.25f);
    }
  }

  /** Where the top is 0, so are the terms. They become NaN, which is no steps. */
  private static void invert(float[] tops, float[] scales, int length) {
    for (int at = 0; at < length; at++) {
      scales[at] = 0x1p24f / tops[at];
    }
  }

  private static void countLacking(int[] a, int[] b, int[] steps, int length) {
    for (int at = 0; at < length; at++) {
      steps[at] = ((a[at] ^ b[at]) >> 31) + ((a[at] ^ b[at]) << 16 >> 31);
    }
  }

  private static void addSums(float[] sums, float[] scales, int[] steps, int length) {
    for (int at = 0; at < length; at++) {
      steps[at] += (int) (sums[at] * scales[at]) + ((int) Math.signum(sums[at]) >> 31 & 2);
    }
  }

  private void addPair(int i) {
    float[][] a = left.values;
    float[][] b = right.values;
    addPair(a[i], b[i], a[i + 1], b[i + 1], scales, steps, length);
  }

  private static void addPair(
      float[] a, float[] b, float[] c, float[] d, float[] scales, int[] steps, int length) {
    for (int at = 0; at < length; at++) {
      steps[at] += (int) (a[at] * b[at] * scales[at]) + (int) (c[at] * d[at] * scales[at]);
    }
  }

  private static void round(int[] steps, float[] tops, float[] sums, int length) {
    for (int at = 0; at < length; at++) {
      sums[at] = steps[at] * (tops[at] * 0x1p-24f) + 0f;
    }
  }

  private static void total(int[] steps, double[] tops, double[] totals, int length) {
    for (int at = 0; at < length; at++) {
      totals[at] = steps[at] * (tops[at] * 0x1p-24);
    }
  }

  private static void widen(float[] from, double[] to, int length) {
    for (int at = 0; at < length; at++) {
      to[at] = from[at];
    }
  }

  private static void narrow(double[] from, float[] to, int length) {
    for (int at = 0; at < length; at++) {
      to[at] = (float) from[at];
    }
  }
}

package dev.rocmloader.emulator.internal.instructions;

import java.util.Arrays;

/**
 * The products of two factors, for all elements of a result at once. Each method is one pass over
 * those, in runs that share a row of A.
 */
final class Products {
  /**
   * The rows of A or the columns of B. Both arrays are indexed by k, and then by the line.
   *
   * @param weights each element's {@link Coding#weight}
   */
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  record Lines(double[][] values, double[][] weights) {}

  /** How many elements the result has. */
  final int length;

  private final Lines a;
  private final Lines b;
  private final int[] rows;
  private final int[] columns;
  private final int side;

  Products(Lines a, Lines b, MatrixLayout layout) {
    this.a = a;
    this.b = b;
    rows = layout.rows();
    columns = layout.columns();
    side = layout.side();
    length = rows.length;
  }

  double get(int at, int k) {
    return a.values[k][rows[at]] * b.values[k][columns[at]];
  }

  void get(int k, double[] out) {
    double[] x = a.values[k];
    double[] y = b.values[k];
    for (int at = 0; at < length; at++) {
      out[at] = x[rows[at]] * y[columns[at]];
    }
  }

  /** Adds them in order. */
  void add(int first, int count, double[] sums) {
    add(a.values, b.values, first, count, 1, sums);
  }

  private void add(double[][] x, double[][] y, int first, int count, int stride, double[] sums) {
    int k = first;
    for (; k + 3 * stride < first + count; k += 4 * stride) {
      for (int at = 0; at < length; at += side) {
        addFour(x, y, k, stride, at, sums);
      }
    }
    for (; k < first + count; k += stride) {
      addOne(x[k], y[k], sums);
    }
  }

  private void addOne(double[] x, double[] y, double[] sums) {
    for (int at = 0; at < length; at++) {
      sums[at] += x[rows[at]] * y[columns[at]];
    }
  }

  private void addFour(double[][] x, double[][] y, int k, int stride, int at, double[] sums) {
    int row = rows[at];
    double x0 = x[k][row];
    double x1 = x[k + stride][row];
    double x2 = x[k + 2 * stride][row];
    double x3 = x[k + 3 * stride][row];
    double[] y0 = y[k];
    double[] y1 = y[k + stride];
    double[] y2 = y[k + 2 * stride];
    double[] y3 = y[k + 3 * stride];
    int shift = at - columns[at];
    for (int j = columns[at], end = j + side; j < end; j++) {
      sums[j + shift] = sums[j + shift] + x0 * y0[j] + x1 * y1[j] + x2 * y2[j] + x3 * y3[j];
    }
  }

  /** Adds them in order, each with one rounding to a float or a double. */
  void fuse(int first, int count, boolean doubles, double[] sums) {
    int k = first;
    for (; !doubles && k + 1 < first + count; k += 2) {
      for (int at = 0; at < length; at += side) {
        fuseTwo(k, at, sums);
      }
    }
    for (; k < first + count; k++) {
      fuseOne(a.values[k], b.values[k], doubles, sums);
    }
  }

  private void fuseOne(double[] x, double[] y, boolean doubles, double[] sums) {
    for (int at = 0; at < length; at++) {
      sums[at] =
          doubles
              ? Math.fma(x[rows[at]], y[columns[at]], sums[at])
              : Math.fma((float) x[rows[at]], (float) y[columns[at]], (float) sums[at]);
    }
  }

  private void fuseTwo(int k, int at, double[] sums) {
    float x0 = (float) a.values[k][rows[at]];
    float x1 = (float) a.values[k + 1][rows[at]];
    double[] y0 = b.values[k];
    double[] y1 = b.values[k + 1];
    int shift = at - columns[at];
    for (int j = columns[at], end = j + side; j < end; j++) {
      sums[j + shift] =
          Math.fma(x1, (float) y1[j], Math.fma(x0, (float) y0[j], (float) sums[j + shift]));
    }
  }

  /** Finds the power of two of the largest exponent among at most eight. */
  void tops(int first, int count, int stride, double[] tops) {
    Arrays.fill(tops, 0, length, 0);
    add(a.weights, b.weights, first, count, stride, tops);
    topsOfWeights(tops);
  }

  private void topsOfWeights(double[] tops) {
    for (int at = 0; at < length; at++) {
      tops[at] = Coding.topOf(tops[at]);
    }
  }

  /** Sums a multiple of four, each cut off 24 bits below its top. It needs a spare array. */
  void truncated(int first, int count, int stride, double[] tops, double[] scales, double[] out) {
    scales(tops, scales);
    Arrays.fill(out, 0, length, 0);
    for (int k = first; k < first + count; k += 4 * stride) {
      for (int at = 0; at < length; at += side) {
        truncateFour(k, stride, at, scales, out);
      }
    }
    unscale(tops, out);
  }

  private void scales(double[] tops, double[] scales) {
    for (int at = 0; at < length; at++) {
      // Where the top is 0, so are the products.
      scales[at] = 0x1p24 / (tops[at] + 0x1p-900);
    }
  }

  private void unscale(double[] tops, double[] steps) {
    for (int at = 0; at < length; at++) {
      steps[at] *= tops[at] * 0x1p-24;
    }
  }

  private void truncateFour(int k, int stride, int at, double[] scales, double[] steps) {
    int row = rows[at];
    double x0 = a.values[k][row];
    double x1 = a.values[k + stride][row];
    double x2 = a.values[k + 2 * stride][row];
    double x3 = a.values[k + 3 * stride][row];
    double[] y0 = b.values[k];
    double[] y1 = b.values[k + stride];
    double[] y2 = b.values[k + 2 * stride];
    double[] y3 = b.values[k + 3 * stride];
    int shift = at - columns[at];
    for (int j = columns[at], end = j + side; j < end; j++) {
      double scale = scales[j + shift];
      steps[j + shift] +=
          (int) (x0 * y0[j] * scale)
              + (int) (x1 * y1[j] * scale)
              + (int) (x2 * y2[j] * scale)
              + (int) (x3 * y3[j] * scale);
    }
  }
}

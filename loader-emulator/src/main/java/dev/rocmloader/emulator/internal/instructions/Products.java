package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.operands.Type;

/**
 * The products of two factors, for all elements of a result at once. Each method is one pass over
 * those. Their inner loops are written out in fours, as the JIT spends more on starting a short
 * loop than on running it.
 */
final class Products {
  /**
   * The rows of A or the columns of B, one after the other.
   *
   * @param weights each element's {@link Coding#weight}
   */
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  record Lines(double[] values, double[] weights) {}

  /** How many elements the result has. */
  final int length;

  private final Lines a;
  private final Lines b;
  private final MatrixLayout layout;
  private final int[] rows;
  private final int[] columns;

  Products(Lines a, Lines b, MatrixLayout layout) {
    this.a = a;
    this.b = b;
    this.layout = layout;
    rows = layout.rows();
    columns = layout.columns();
    length = rows.length;
  }

  double get(int at, int k) {
    return a.values[rows[at] + k] * b.values[columns[at] + k];
  }

  void get(int k, double[] out) {
    for (int at = 0; at < length; at++) {
      out[at] = get(at, k);
    }
  }

  /** Adds them in order. */
  void add(int first, int count, double[] sums) {
    int k = first;
    for (; k + 4 <= first + count; k += 4) {
      addFour(k, sums);
    }
    for (; k < first + count; k++) {
      addOne(k, sums);
    }
  }

  private void addOne(int k, double[] sums) {
    for (int at = 0; at < length; at++) {
      sums[at] += get(at, k);
    }
  }

  private void addFour(int k, double[] sums) {
    for (int at = 0; at < length; at++) {
      sums[at] = plusFour(sums[at], a.values, rows[at] + k, b.values, columns[at] + k, 1);
    }
  }

  private static double plusFour(double sum, double[] x, int i, double[] y, int j, int stride) {
    return sum
        + x[i] * y[j]
        + x[i + stride] * y[j + stride]
        + x[i + 2 * stride] * y[j + 2 * stride]
        + x[i + 3 * stride] * y[j + 3 * stride];
  }

  /** Adds them all in order, each with one rounding to a double. */
  void fuseDoubles(double[] sums) {
    for (int k = 0; k < layout.depth(); k++) {
      for (int at = 0; at < length; at++) {
        sums[at] = Math.fma(a.values[rows[at] + k], b.values[columns[at] + k], sums[at]);
      }
    }
  }

  /** The same for floats, of which there are 1, 2 or 4 to a line. */
  void fuseFloats(double[] sums) {
    float[] x = narrowed(a.values);
    float[] y = narrowed(b.values);
    for (int at = 0; at < length; at += layout.side()) {
      if (layout.depth() == 4) {
        fuseFour(x, y, at, sums);
      } else {
        fuseFew(x, y, at, sums);
      }
    }
  }

  private float[] narrowed(double[] values) {
    float[] floats = new float[layout.side() * layout.blocks() * layout.depth()];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }

  /** For the elements from one on that share its row of A, like the next. */
  private void fuseFour(float[] x, float[] y, int first, double[] sums) {
    float x0 = x[rows[first]];
    float x1 = x[rows[first] + 1];
    float x2 = x[rows[first] + 2];
    float x3 = x[rows[first] + 3];
    int j = columns[first];
    for (int at = first, end = first + layout.side(); at < end; at++, j += 4) {
      float sum = Math.fma(x1, y[j + 1], Math.fma(x0, y[j], (float) sums[at]));
      sums[at] = Math.fma(x3, y[j + 3], Math.fma(x2, y[j + 2], sum));
    }
  }

  private void fuseFew(float[] x, float[] y, int first, double[] sums) {
    int depth = layout.depth();
    float x0 = x[rows[first]];
    float x1 = x[rows[first] + depth - 1];
    int j = columns[first];
    for (int at = first, end = first + layout.side(); at < end; at++, j += depth) {
      float sum = Math.fma(x0, y[j], (float) sums[at]);
      sums[at] = depth == 1 ? sum : Math.fma(x1, y[j + 1], sum);
    }
  }

  /** Finds the power of two of the largest exponent among two or four. */
  void tops(int k, int count, double[] tops) {
    double[] x = a.weights;
    double[] y = b.weights;
    for (int at = 0; at < length; at++) {
      int i = rows[at] + k;
      int j = columns[at] + k;
      tops[at] =
          Coding.topOf(count == 4 ? plusFour(0, x, i, y, j, 1) : x[i] * y[j] + x[i + 1] * y[j + 1]);
    }
  }

  /**
   * Finds the top of four or eight, and sums them, each cut off 24 bits below that.
   *
   * @param stride 1, or 2 for every other one of sixteen
   */
  void truncated(int k, int count, int stride, double[] tops, double[] out) {
    for (int at = 0; at < length; at++) {
      int i = rows[at] + k;
      int j = columns[at] + k;
      // With a constant stride, the JIT checks the bounds only once.
      double top = Coding.topOf(stride == 1 ? weight(i, j, count, 1) : weight(i, j, count, 2));
      double scale = Summation.reciprocal(top) * 0x1p24;
      tops[at] = top;
      out[at] =
          (stride == 1 ? steps(i, j, count, 1, scale) : steps(i, j, count, 2, scale))
              * (top * 0x1p-24);
    }
  }

  private double weight(int i, int j, int count, int stride) {
    double sum = plusFour(0, a.weights, i, b.weights, j, stride);
    return count == 4
        ? sum
        : sum + plusFour(0, a.weights, i + 4 * stride, b.weights, j + 4 * stride, stride);
  }

  private int steps(int i, int j, int count, int stride, double scale) {
    int sum = fourSteps(i, j, stride, scale);
    return count == 4 ? sum : sum + fourSteps(i + 4 * stride, j + 4 * stride, stride, scale);
  }

  private int fourSteps(int i, int j, int stride, double scale) {
    double[] x = a.values;
    double[] y = b.values;
    return (int) (x[i] * y[j] * scale)
        + (int) (x[i + stride] * y[j + stride] * scale)
        + (int) (x[i + 2 * stride] * y[j + 2 * stride] * scale)
        + (int) (x[i + 3 * stride] * y[j + 3 * stride] * scale);
  }

  /** Adds two by {@link Summation#rdna3}. */
  void addPair(int k, double[] sums, Type type) {
    double[] x = a.values;
    double[] y = b.values;
    double[] v = a.weights;
    double[] w = b.weights;
    for (int at = 0; at < length; at++) {
      int i = rows[at] + k;
      int j = columns[at] + k;
      double top = Coding.topOf(v[i] * w[j] + v[i + 1] * w[j + 1]);
      sums[at] = Summation.rdna3(x[i] * y[j], x[i + 1] * y[j + 1], top, sums[at], type);
    }
  }
}

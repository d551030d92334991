package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.operands.SmallFloat;
import dev.rocmloader.emulator.internal.operands.Type;

/**
 * How a chip adds products to a sum. Most align the terms to the largest exponent and cut off what
 * does not fit, so even small integers may not add up exactly. CDNA's rules are those of "MMA-Sim"
 * (arXiv 2511.10909), and RDNA's are from AMD's measurements of gfx1100 and gfx1201.
 *
 * <p>A product of two narrow floats is exact in a double, and so is each step here.
 */
enum Summation {
  /** Integers, and floats whose rule is not published. Those are rounded once. */
  EXACT {
    @Override
    double add(Line a, int row, Line b, int column, int count, double sum, Type type) {
      for (int k = 0; k < count; k++) {
        sum += a.values[row + k] * b.values[column + k];
      }
      return sum;
    }
  },
  /** Floats and doubles, by one fused multiply-add in each step. */
  FUSED {
    @Override
    double add(Line a, int row, Line b, int column, int count, double sum, Type type) {
      double x = a.values[row];
      double y = b.values[column];
      return type == Type.F64 ? Math.fma(x, y, sum) : Math.fma((float) x, (float) y, (float) sum);
    }
  },
  CDNA1 {
    @Override
    double add(Line a, int row, Line b, int column, int count, double sum, Type type) {
      return (float) EXACT.add(a, row, b, column, count, sum, type);
    }
  },
  /** A tree of float additions, none of which keeps a subnormal. */
  CDNA2 {
    @Override
    double add(Line a, int row, Line b, int column, int count, double sum, Type type) {
      return flushed(flushed(sum) + tree(a, row, b, column, count));
    }

    private double tree(Line a, int row, Line b, int column, int count) {
      int half = count / 2;
      return flushed(
          count == 1
              ? a.values[row] * b.values[column]
              : tree(a, row, b, column, half) + tree(a, row + half, b, column + half, half));
    }
  },
  CDNA3 {
    @Override
    double add(Line a, int row, Line b, int column, int count, double sum, Type type) {
      double top = top(a, row, b, column, count, 1);
      if (!(top < 0x1p126 && Double.isFinite(sum))) {
        double special = sum;
        for (int k = 0; k < count; k++) {
          double product = a.values[row + k] * b.values[column + k];
          special += Math.abs(product) < 0x1p128 ? 0 : product * Double.POSITIVE_INFINITY;
        }
        if (!Double.isFinite(special)) {
          return special;
        }
      }
      return accumulate(truncated(a, row, b, column, count, 1, top), top, sum);
    }
  },
  /** Its 8-bit floats: even and odd products have sums of their own, and a tiny addend is lost. */
  CDNA3_TINY {
    @Override
    double add(Line a, int row, Line b, int column, int count, double sum, Type type) {
      double even = top(a, row, b, column, count, 2);
      double odd = top(a, row + 1, b, column + 1, count - 1, 2);
      double top = Math.max(even, odd);
      if (!Double.isFinite(top + sum)) {
        return EXACT.add(a, row, b, column, count, sum, type);
      }
      double dot =
          floored(truncated(a, row, b, column, count, 2, even), top * 0x1p-24)
              + floored(truncated(a, row + 1, b, column + 1, count - 1, 2, odd), top * 0x1p-24);
      return accumulate(dot, top, leadingBit(sum) < top * 0x1p-25 ? 0 : sum);
    }
  },
  RDNA3 {
    @Override
    double add(Line a, int row, Line b, int column, int count, double sum, Type type) {
      return rdna3(
          a.values[row] * b.values[column],
          a.values[row + 1] * b.values[column + 1],
          top(a, row, b, column, 2, 1),
          sum,
          type);
    }
  },
  RDNA4 {
    @Override
    double add(Line a, int row, Line b, int column, int count, double sum, Type type) {
      int half = count / 2;
      double low = top(a, row, b, column, half, 1);
      double high = top(a, row + half, b, column + half, half, 1);
      return rdna4(
          group(a, row, b, column, half, low),
          group(a, row + half, b, column + half, half, high),
          Math.max(low, high),
          sum,
          type);
    }

    private double group(Line a, int row, Line b, int column, int count, double top) {
      double sum = 0;
      for (int k = 0; k < count; k += 2) {
        sum +=
            pair(
                a.values[row + k] * b.values[column + k],
                a.values[row + k + 1] * b.values[column + k + 1],
                top);
      }
      return sum;
    }
  };

  /**
   * The rows of A or the columns of B, one after another, with each element's {@link Coding#unit}.
   */
  @SuppressWarnings("ArrayRecordComponent") // Lines are never compared.
  record Line(double[] values, double[] units) {}

  /** One step of some products. The result is not yet of the type if it is {@link #EXACT}. */
  abstract double add(Line a, int row, Line b, int column, int count, double sum, Type type);

  /** The greatest power of two in a number. It is infinite if the number is not finite. */
  static double leadingBit(double value) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(value) & 0x7ffL << 52);
  }

  /** gfx11's two products. A term whose sign is not the addend's is inverted, and not negated. */
  static double rdna3(double first, double second, double top, double sum, Type type) {
    double addend = Math.abs(sum) < Float.MIN_NORMAL ? 0 * sum : sum;
    if (!Double.isFinite(first + second + addend) || (top == 0 && addend == 0)) {
      return first + second + addend + 0.0;
    }
    double largest = larger(larger(Math.abs(first), Math.abs(second)), Math.abs(addend));
    double step =
        larger(
            top * 0x1p-24,
            larger(leadingBit(largest), type == Type.F16 ? type.leastNormal : 0) * 0x1p-26);
    double scale = reciprocal(step);
    long sign = Double.doubleToRawLongBits(addend);
    long steps =
        inverted(addend, sign, scale)
            + inverted(first, sign, scale)
            + inverted(second, sign, scale);
    double total = (double) (sign < 0 ? -steps : steps) * step;
    // It rounds to 24 bits first, and then flushes.
    return type != Type.F16 && Math.abs(total) < Float.MIN_NORMAL * (1 - 0x1p-25)
        ? 0
        : rounded(total, type);
  }

  private static long inverted(double term, long sign, double scale) {
    return (long) (Math.abs(term) * scale) ^ (Double.doubleToRawLongBits(term) ^ sign) >> 63;
  }

  /** gfx12 first adds the products in each half of a step, aligned to the largest of those. */
  static double pair(double first, double second, double top) {
    return Double.isFinite(top)
        ? floored(first, top * 0x1p-24) + floored(second, top * 0x1p-24)
        : first + second;
  }

  /** Takes the sums of both halves. */
  static double rdna4(double low, double high, double top, double sum, Type type) {
    if (!Double.isFinite(low + high + sum)) {
      return low + high + sum;
    }
    double step = larger(top * 0x1p-24, larger(leadingBit(sum), type.leastNormal) * 0x1p-26);
    boolean lost = Math.abs(sum) < step && !(type == Type.F16 && step <= type.leastNormal);
    return rounded(
        (lost ? 0 : floored(sum, step)) + floored(low, step) + floored(high, step), type);
  }

  /** RDNA cuts a bfloat16 off a rounded float. A zero has no sign. */
  private static double rounded(double sum, Type type) {
    if (type == Type.F16) {
      // What overflows is left to the mode.
      return Math.abs(sum) > 65_504
          ? sum
          : SmallFloat.HALF.value(type.encode(Type.value(sum))) + 0.0;
    }
    float single = (float) sum + 0f;
    return type == Type.F32
        ? single
        : Float.intBitsToFloat(Float.floatToRawIntBits(single) & ~0xffff);
  }

  /** Takes an even number of products, two at a time, as a short loop costs more than its work. */
  private static double top(Line a, int row, Line b, int column, int count, int stride) {
    long top = 0;
    for (int k = 0; k < count; k += 2 * stride) {
      // The bits of these have the same order, and integers are compared faster.
      long first = Type.value(a.units[row + k] * b.units[column + k]);
      long second = Type.value(a.units[row + k + stride] * b.units[column + k + stride]);
      top = Math.max(top, Math.max(first & Long.MAX_VALUE, second & Long.MAX_VALUE));
    }
    return Type.real(top);
  }

  private static double truncated(
      Line a, int row, Line b, int column, int count, int stride, double top) {
    if (top == 0) {
      return 0;
    }
    double scale = 0x1p24 * reciprocal(top);
    long steps = 0;
    for (int k = 0; k < count; k += 2 * stride) {
      steps +=
          (long) (a.values[row + k] * b.values[column + k] * scale)
              + (long) (a.values[row + k + stride] * b.values[column + k + stride] * scale);
    }
    return (double) steps * top * 0x1p-24;
  }

  private static double accumulate(double dot, double top, double sum) {
    double unit = larger(top, larger(leadingBit(sum), Float.MIN_NORMAL));
    double total = floored(dot, unit * 0x1p-32) + floored(sum, unit * 0x1p-24);
    return total == 0
        ? 0
        : (float) floored(total, larger(leadingBit(total), Float.MIN_NORMAL) * 0x1p-31);
  }

  /** Of two numbers without a sign. Math.max takes several times as long. */
  private static double larger(double a, double b) {
    return Type.real(Math.max(Type.value(a), Type.value(b)));
  }

  private static double floored(double value, double step) {
    return value == 0 ? 0 : Math.floor(value * reciprocal(step)) * step;
  }

  /** Of a normal power of two, without a division. */
  private static double reciprocal(double power) {
    return Double.longBitsToDouble((2046L << 52) - Double.doubleToRawLongBits(power));
  }

  private static double flushed(double value) {
    float single = (float) value;
    return Math.abs(single) < Float.MIN_NORMAL ? 0 * single : single;
  }
}

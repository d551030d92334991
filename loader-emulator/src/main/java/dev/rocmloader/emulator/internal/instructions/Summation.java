package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.operands.SmallFloat;
import dev.rocmloader.emulator.internal.operands.Type;
import java.util.Arrays;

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
    void add(Products p, int k, int count, double[] sums, double[][] spare, Type type) {
      p.add(k, count, sums);
    }
  },

  /** Floats and doubles, by one fused multiply-add for each product. */
  FUSED {
    @Override
    void add(Products p, int k, int count, double[] sums, double[][] spare, Type type) {
      if (type == Type.F64) {
        p.fuseDoubles(sums);
      } else {
        p.fuseFloats(sums);
      }
    }
  },

  CDNA1 {
    @Override
    void add(Products p, int k, int count, double[] sums, double[][] spare, Type type) {
      p.add(k, count, sums);
      for (int at = 0; at < p.length; at++) {
        sums[at] = (float) sums[at];
      }
    }
  },

  /** A tree of float additions, none of which keeps a subnormal. */
  CDNA2 {
    @Override
    void add(Products p, int k, int count, double[] sums, double[][] spare, Type type) {
      for (int i = 0; i < count; i++) {
        p.get(k + i, spare[i]);
      }
      for (int distance = 1; distance < count; distance *= 2) {
        for (int i = 0; i < count; i += 2 * distance) {
          addFlushed(spare[i], spare[i + distance], p.length);
        }
      }
      addFlushed(sums, spare[0], p.length);
    }

    private void addFlushed(double[] sums, double[] terms, int length) {
      for (int at = 0; at < length; at++) {
        sums[at] = flushed(flushed(sums[at]) + flushed(terms[at]));
      }
    }
  },

  CDNA3 {
    @Override
    void add(Products p, int k, int count, double[] sums, double[][] spare, Type type) {
      double[] tops = spare[0];
      double[] totals = spare[1];
      p.truncated(k, count, 1, tops, totals);
      accumulate(totals, tops, sums, spare[2], p.length);
      takeUnlessSpecial(p, k, count, tops, totals, sums);
    }
  },

  /** Its 8-bit floats: even and odd products have sums of their own, and a tiny addend is lost. */
  CDNA3_TINY {
    @Override
    void add(Products p, int k, int count, double[] sums, double[][] spare, Type type) {
      double[] tops = spare[0];
      double[] totals = spare[1];
      double[] oddTops = spare[2];
      double[] odds = spare[3];
      p.truncated(k, count / 2, 2, tops, totals);
      p.truncated(k + 1, count / 2, 2, oddTops, odds);

      for (int at = 0; at < p.length; at++) {
        double top = Math.max(tops[at], oddTops[at]);
        tops[at] = top;
        totals[at] = floored(totals[at], top * 0x1p-24) + floored(odds[at], top * 0x1p-24);
        sums[at] = leadingBit(sums[at]) < top * 0x1p-25 ? 0 : sums[at];
      }
      accumulate(totals, tops, sums, spare[2], p.length);
      takeUnlessSpecial(p, k, count, tops, totals, sums);
    }
  },

  RDNA3 {
    @Override
    void add(Products p, int k, int count, double[] sums, double[][] spare, Type type) {
      p.addPair(k, sums, type);
    }
  },

  RDNA4 {
    @Override
    void add(Products p, int k, int count, double[] sums, double[][] spare, Type type) {
      int half = count / 2;
      group(p, k, half, spare[0], spare[1], spare[4]);
      group(p, k + half, half, spare[2], spare[3], spare[4]);
      addHalves(spare, sums, p.length, type);
    }

    private void addHalves(double[][] halves, double[] sums, int length, Type type) {
      for (int at = 0; at < length; at++) {
        double top = larger(halves[0][at], halves[2][at]);
        sums[at] = rdna4(halves[1][at], halves[3][at], top, sums[at], type);
      }
    }

    private void group(
        Products p, int first, int count, double[] tops, double[] sums, double[] terms) {
      p.tops(first, count, tops);
      Arrays.fill(sums, 0, p.length, 0);
      for (int k = first; k < first + count; k++) {
        p.get(k, terms);
        addAligned(terms, tops, sums, p.length);
      }
    }

    private void addAligned(double[] terms, double[] tops, double[] sums, int length) {
      for (int at = 0; at < length; at++) {
        sums[at] += aligned(terms[at], tops[at]);
      }
    }
  };

  /**
   * One step of some products, from the k-th on. The sums are not yet of the type if it is {@link
   * #EXACT}. It may spoil five spare arrays.
   */
  abstract void add(Products p, int k, int count, double[] sums, double[][] spare, Type type);

  /** The greatest power of two in a number. It is infinite if the number is not finite. */
  static double leadingBit(double value) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(value) & 0x7ffL << 52);
  }

  /** gfx11's two products. A term whose sign is not the addend's is inverted, and not negated. */
  static double rdna3(double first, double second, double top, double sum, Type type) {
    double addend = Math.abs(sum) < Float.MIN_NORMAL ? 0 * sum : sum;
    double least = type == Type.F16 ? type.leastNormal : 0x1p-256;
    double step = larger(top * 4, larger(leadingBit(addend), least)) * 0x1p-26;
    if (!(step < 0x1p232)) {
      return first + second + addend;
    }
    double scale = reciprocal(step);
    // Each inverted term lacks one step in the addend's direction.
    long lacking =
        (Type.value(first) >> 63) + (Type.value(second) >> 63) - 2 * (Type.value(addend) >> 63);
    long steps = (long) (first * scale) + (long) (second * scale) + (long) (addend * scale);
    double total = (double) (steps + lacking) * step;
    // It rounds to 24 bits first, and then flushes.
    return type != Type.F16 && Math.abs(total) < Float.MIN_NORMAL * (1 - 0x1p-25)
        ? 0
        : rounded(total, type);
  }

  /** gfx12 first adds the products in each half of a step, aligned to the largest of those. */
  static double aligned(double product, double top) {
    return top < 0x1p256 ? floored(product, top * 0x1p-24) : product;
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

  /**
   * Adds the sums to the totals of some products, as CDNA3 does. It gives NaN for what is not
   * finite. Its loops are short and have no branches, so that they become vector instructions.
   */
  static void accumulate(
      double[] totals, double[] tops, double[] sums, double[] units, int length) {
    for (int at = 0; at < length; at++) {
      units[at] = Math.max(tops[at], normalBit(sums[at]));
    }
    for (int at = 0; at < length; at++) {
      totals[at] = Math.floor(totals[at] / units[at] * 0x1p32) * 0x1p-8;
    }
    for (int at = 0; at < length; at++) {
      totals[at] = (totals[at] + Math.floor(sums[at] / units[at] * 0x1p24)) * units[at] * 0x1p-24;
    }
    round(totals, units, length);
  }

  private static void round(double[] totals, double[] steps, int length) {
    for (int at = 0; at < length; at++) {
      steps[at] = normalBit(totals[at]) * 0x1p-31;
    }
    for (int at = 0; at < length; at++) {
      totals[at] = (float) (Math.floor(totals[at] / steps[at]) * steps[at] + 0.0);
    }
  }

  /** The leading bit of a normal float, or the least such, by Rump's "unit in the first place". */
  private static double normalBit(double value) {
    double large = value * (0x1p52 + 1);
    return Math.max(Math.abs(large - large * (1 - 0x1p-53)), Float.MIN_NORMAL);
  }

  private static void takeUnlessSpecial(
      Products p, int k, int count, double[] tops, double[] totals, double[] sums) {
    for (int at = 0; at < p.length; at++) {
      boolean plain = tops[at] < 0x1p126 && !Double.isNaN(totals[at]);
      sums[at] = plain ? totals[at] : special(p, at, k, count, sums[at], totals[at]);
    }
  }

  /** A product that is too large for a float is infinite. */
  private static double special(
      Products p, int at, int first, int count, double sum, double total) {
    for (int k = first; k < first + count; k++) {
      double product = p.get(at, k);
      sum += Math.abs(product) < 0x1p128 ? 0 : product * Double.POSITIVE_INFINITY;
    }
    return Double.isFinite(sum) ? total : sum;
  }

  /** Of two numbers without a sign. Math.max takes several times as long. */
  private static double larger(double a, double b) {
    return Type.real(Math.max(Type.value(a), Type.value(b)));
  }

  private static double floored(double value, double step) {
    return value == 0 ? 0 : Math.floor(value * reciprocal(step)) * step;
  }

  /** Of a normal power of two, without a division. */
  static double reciprocal(double power) {
    return Double.longBitsToDouble((2046L << 52) - Double.doubleToRawLongBits(power));
  }

  private static double flushed(double value) {
    float single = (float) value;
    return Math.abs(single) < Float.MIN_NORMAL ? 0 * single : single;
  }
}

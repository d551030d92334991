package dev.rocmloader.emulator.internal.operands;

import dev.rocmloader.emulator.internal.wave.Mode;

/** The two 16-bit formats, which Java 17 lacks. */
public enum SmallFloat {
  HALF(10, -14),
  BFLOAT(7, -126);

  // The rounding modes, as the MODE register numbers them.
  public static final int NEAREST = 0;
  public static final int UP = 1;
  public static final int DOWN = 2;
  public static final int TOWARD_ZERO = 3;

  private static final int SIGN = 0x8000;

  private final int fractionBits;
  private final int minExponent;
  private final int infinity;

  SmallFloat(int fractionBits, int minExponent) {
    this.fractionBits = fractionBits;
    this.minExponent = minExponent;
    infinity = (SIGN - 1) >> fractionBits << fractionBits;
  }

  /** The value of the low 16 bits. */
  public double value(long bits) {
    int magnitude = (int) bits & (SIGN - 1);
    long fraction = magnitude & ((1 << fractionBits) - 1);
    long sign = (bits & SIGN) << 48;
    if (magnitude >= infinity) {
      return Double.longBitsToDouble(sign | 0x7ffL << 52 | fraction << (52 - fractionBits));
    }
    int above = Math.max((magnitude >> fractionBits) - 1, 0);
    double value =
        (magnitude - (above << fractionBits)) * power(minExponent + above - fractionBits);
    return sign == 0 ? value : -value;
  }

  /** As {@link #value}, three times as fast. The table is made when it is first needed. */
  public static float valueOfHalf(long bits) {
    return Halves.VALUES[(int) bits & 0xffff];
  }

  private static final class Halves {
    static final float[] VALUES = new float[2 * SIGN];

    static {
      for (int bits = 0; bits < VALUES.length; bits++) {
        VALUES[bits] = (float) HALF.value(bits);
      }
    }
  }

  /** The bits of a half, as the MODE register has it rounded and limited. */
  public static int half(double value, int mode) {
    int bits = HALF.bits(value, mode >> Type.F16.modeShift() & 3);
    boolean overflows = (bits & ~SIGN) == HALF.infinity && Double.isFinite(value);
    return overflows && (mode & Mode.SATURATES) != 0 ? bits - 1 : bits;
  }

  /** Rounds once, straight from the double. */
  public int bits(double value, int rounding) {
    long raw = Double.doubleToRawLongBits(value);
    int sign = (int) (raw >>> 48) & SIGN;
    if (!Double.isFinite(value)) {
      int payload = (int) (raw >>> (52 - fractionBits)) & ((1 << fractionBits) - 1);
      return sign | infinity | (Double.isNaN(value) ? payload | 1 << (fractionBits - 1) : 0);
    }
    int exponent = Math.max(Math.getExponent(value), minExponent);
    double steps = Math.abs(value) * power(fractionBits - exponent);
    boolean away = rounding == (sign == 0 ? UP : DOWN);
    double whole =
        rounding == NEAREST ? Math.rint(steps) : away ? Math.ceil(steps) : Math.floor(steps);
    // A carry out of the fraction raises the exponent by itself.
    int magnitude = ((exponent - minExponent) << fractionBits) + (int) whole;
    return sign | Math.min(magnitude, rounding == NEAREST || away ? infinity : infinity - 1);
  }

  private static double power(int exponent) {
    return Double.longBitsToDouble((exponent + 1023L) << 52);
  }
}

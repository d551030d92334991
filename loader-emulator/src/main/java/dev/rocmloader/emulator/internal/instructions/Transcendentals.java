package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Subnormals.FLUSHED;
import static dev.rocmloader.emulator.internal.operands.Type.U32;
import static dev.rocmloader.emulator.internal.operands.Type.real;
import static dev.rocmloader.emulator.internal.operands.Type.value;

import dev.rocmloader.emulator.internal.forms.LaneFunction.Float1;
import dev.rocmloader.emulator.internal.forms.Table;
import java.math.BigInteger;

/**
 * Reciprocals, roots, logarithms and sines. Hardware approximates these, to about one unit in the
 * last place; here they are rounded to nearest, with the same result on every JVM.
 */
final class Transcendentals {
  private static final double LN_2 = StrictMath.log(2);

  private Transcendentals() {}

  static void define(Table t) {
    approximation(t, "rcp{,_iflag}", a -> 1 / a);
    approximation(t, "sqrt", Math::sqrt);
    approximation(t, "rsq", a -> 1 / Math.sqrt(a));
    approximation(t, "exp{,_legacy}", PowersOfTwo::at);
    approximation(t, "log{,_legacy}", a -> StrictMath.log(a) / LN_2);
    t.floating("v_sin_{f16,f32}", turns -> turns == 0 ? turns : sine(turns - Math.rint(turns)));
    t.floating("v_cos_{f16,f32}", turns -> sine(0.25 - Math.abs(turns - Math.rint(turns))));
    t.integer("v_trig_preop_f64", (a, part) -> value(TwoOverPi.part(real(a), (int) part & 31)))
        .source(1, U32);
  }

  private static void approximation(Table t, String name, Float1 function) {
    t.floating("v{,_s}_" + name + "_f32", function).subnormals(FLUSHED, FLUSHED);
    t.floating("v{,_s}_" + name + "_{f16,f64}", function);
  }

  /** For at most half a turn. Folding it keeps the zeros exact. */
  private static double sine(double turns) {
    double folded = Math.abs(turns) > 0.25 ? Math.copySign(0.5, turns) - turns : turns;
    return StrictMath.sin(2 * Math.PI * folded);
  }

  /** A table and a short series, which are right to 1e-14 and far faster than StrictMath.pow. */
  private static final class PowersOfTwo {
    private static final int STEPS = 32;
    private static final double[] TABLE = new double[STEPS];

    static {
      for (int i = 0; i < STEPS; i++) {
        TABLE[i] = StrictMath.pow(2, (double) i / STEPS);
      }
    }

    static double at(double a) {
      if (!(Math.abs(a) < 1000)) {
        return a > 0 ? Double.POSITIVE_INFINITY : a < 0 ? 0 : a;
      }
      double nearest = Math.rint(a * STEPS);
      double x = (a - nearest / STEPS) * LN_2;
      double series = 1 + x * (1 + x * (0.5 + x * (1 / 6.0 + x * (1 / 24.0 + x * (1 / 120.0)))));
      int steps = (int) nearest;
      return FloatArithmetic.scale(TABLE[steps & (STEPS - 1)] * series, steps >> 5);
    }
  }

  /** The 1,201 bits of 2/pi that hardware keeps for reducing large angles. */
  private static final class TwoOverPi {
    private static final int BITS = 1201;
    private static final int WORKING_BITS = BITS + 64;
    private static final int DIGITS = 53;

    // Machin's formula gives pi/2.
    private static final BigInteger FRACTION =
        BigInteger.ONE
            .shiftLeft(WORKING_BITS + BITS)
            .divide(arcCotangent(5).shiftLeft(3).subtract(arcCotangent(239).shiftLeft(1)));

    private static BigInteger arcCotangent(int x) {
      BigInteger sum = BigInteger.ZERO;
      BigInteger power = BigInteger.ONE.shiftLeft(WORKING_BITS).divide(BigInteger.valueOf(x));
      for (int n = 1; power.signum() != 0; n += 2) {
        sum = sum.add(power.divide(BigInteger.valueOf(n)));
        power = power.divide(BigInteger.valueOf(-(long) x * x));
      }
      return sum;
    }

    /** 53 bits, after those whose product with the angle is whole turns. */
    static double part(double angle, int index) {
      int exponent = Math.getExponent(angle) + Double.MAX_EXPONENT;
      int skipped = index * DIGITS + Math.max(exponent - 1077, 0);
      long digits = FRACTION.shiftRight(BITS - skipped - DIGITS).longValue() & ((1L << DIGITS) - 1);
      return Math.scalb((double) digits, -DIGITS - skipped + (exponent >= 1968 ? 128 : 0));
    }
  }
}

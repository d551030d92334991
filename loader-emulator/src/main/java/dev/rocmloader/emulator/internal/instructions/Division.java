package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Nans.settled;
import static dev.rocmloader.emulator.internal.operands.Type.F32;
import static dev.rocmloader.emulator.internal.operands.Type.F64;
import static dev.rocmloader.emulator.internal.operands.Type.real;

import dev.rocmloader.emulator.internal.forms.LaneFunction;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Float3;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.LaneMeaning;
import dev.rocmloader.emulator.internal.forms.Meaning;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.Subnormals;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.Function;

/**
 * The steps around the Newton iteration that makes a correctly rounded quotient. Extreme operands
 * are first scaled into the normal range, and the last step undoes that with a single rounding.
 */
final class Division {
  /**
   * A type's thresholds.
   *
   * @param step the power of two by which an operand is scaled
   * @param huge a difference of exponents from which the quotient may leave the normal range
   * @param digits how far above the least normal number a numerator counts as tiny
   */
  private record Limits(Type type, int step, int huge, int digits) {
    static Limits of(Type type) {
      return type == F64 ? new Limits(type, 128, 768, 53) : new Limits(type, 64, 96, 24);
    }

    /** The exponent's field, which is 0 for a subnormal. */
    int exponent(double a) {
      int least = Math.getExponent(type.leastNormal);
      return Math.max(Math.min(Math.getExponent(a), 2 - least) - least + 1, 0);
    }

    /** Whether the reciprocal may be subnormal. */
    boolean isHuge(double a) {
      return Math.abs(a) >= 1 / type.leastNormal;
    }
  }

  /** The powers of two by which the operands are scaled. Cards judge by the exponents' fields. */
  private enum Scaling {
    NONE(0, 0),
    BOTH_UP(1, 1),
    BOTH_DOWN(-1, -1),
    NUMERATOR_UP(1, 0),
    DENOMINATOR_UP(0, 1),
    DENOMINATOR_DOWN(0, -1);

    final int numerator;
    final int denominator;

    Scaling(int numerator, int denominator) {
      this.numerator = numerator;
      this.denominator = denominator;
    }

    static Scaling of(Limits limits, double denominator, double numerator) {
      return isModerate(denominator) && isModerate(numerator)
          ? NONE
          : ofExtremes(limits, denominator, numerator);
    }

    private static boolean isModerate(double a) {
      return Math.abs(a) > 0x1p-45 && Math.abs(a) < 0x1p45;
    }

    private static Scaling ofExtremes(Limits limits, double denominator, double numerator) {
      int difference = limits.exponent(numerator) - limits.exponent(denominator);
      if (difference >= limits.huge) {
        return DENOMINATOR_UP;
      }
      if (limits.exponent(denominator) == 0) {
        return BOTH_UP;
      }
      boolean tinyQuotient = difference <= -limits.huge;
      if (limits.isHuge(denominator)) {
        // AMD's manual scales up in the first case, which would overflow the denominator.
        return tinyQuotient ? DENOMINATOR_DOWN : BOTH_DOWN;
      }
      if (tinyQuotient) {
        return NUMERATOR_UP;
      }
      return limits.exponent(numerator) <= limits.digits ? BOTH_UP : NONE;
    }
  }

  private Division() {}

  static void define(Table t) {
    t.typed("v_div_scale_{f32,f64}", 3, type -> scale(Limits.of(type)))
        .flags(type -> changesQuotient(Limits.of(type)));
    Meaning plain = fusedStep(FloatArithmetic::fused);
    Meaning scaled = fusedStep(type -> lastStep(Limits.of(type)));
    t.define(
        "v_div_fmas_{f32,f64}",
        syntax -> {
          Instruction usual = plain.translate(syntax.untaken());
          Instruction rare = scaled.translate(syntax);
          return wave -> ((wave.mask(Wave.VCC) & wave.exec()) == 0 ? usual : rare).execute(wave);
        });
    // AMD's manuals pass on the numerator's NaN before the denominator's, and never the quotient's.
    t.integer(
        "v_div_fixup_{f16,legacy_f16,f32,f64}",
        (quotient, d, n) -> settled(fixUp(real(quotient), real(d), real(n)), n, d, d));
  }

  private static Meaning fusedStep(Function<Type, LaneFunction> function) {
    return new LaneMeaning(3, function).subnormals(Subnormals.KEPT, Subnormals.BY_MODE).rounds();
  }

  private static Float3 scale(Limits limits) {
    return (either, denominator, numerator) -> {
      if (denominator == 0 || numerator == 0) {
        return Double.NaN;
      }
      Scaling scaling = Scaling.of(limits, denominator, numerator);
      return scaling == Scaling.NONE
          ? either
          : FloatArithmetic.scale(
              either,
              limits.step * (either == denominator ? scaling.denominator : scaling.numerator));
    };
  }

  private static Int3 changesQuotient(Limits limits) {
    return (either, denominator, numerator) -> {
      Scaling scaling = Scaling.of(limits, real(denominator), real(numerator));
      return scaling != Scaling.NONE && scaling.numerator != scaling.denominator ? 1 : 0;
    };
  }

  private static LaneFunction lastStep(Limits limits) {
    Float3 fused = FloatArithmetic.fused(limits.type);
    return (wave, a, b, c, out, count) -> {
      fused.run(wave, a, b, c, out, count);
      for (long left = wave.mask(Wave.VCC) & wave.exec(); left != 0; left &= left - 1) {
        int i = Long.numberOfTrailingZeros(left);
        out[i] = settled(unscaled(limits, real(a[i]), real(b[i]), real(c[i])), a[i], b[i], c[i]);
      }
    };
  }

  /** Gives a * b + quotient, scaled back. Only a huge or a tiny quotient was scaled. */
  private static double unscaled(Limits limits, double a, double b, double quotient) {
    double factor = Math.scalb(1.0, Math.abs(quotient) >= 2 ? limits.step : -limits.step);
    if (limits.type == F32) {
      return FloatArithmetic.sumToOdd(a * b, quotient) * factor;
    }
    double rounded = Math.fma(a, b, quotient);
    if (!Double.isFinite(rounded)
        || rounded == 0
        || Math.abs(rounded * factor) > Double.MIN_NORMAL) {
      return rounded * factor;
    }
    // A subnormal has fewer digits, so it must be rounded from the exact sum.
    BigDecimal exact = new BigDecimal(a).multiply(new BigDecimal(b)).add(new BigDecimal(quotient));
    BigDecimal steps =
        exact
            .multiply(new BigDecimal(factor))
            .divide(new BigDecimal(Double.MIN_VALUE), 0, RoundingMode.HALF_EVEN);
    return Math.copySign(steps.doubleValue() * Double.MIN_VALUE, rounded);
  }

  private static double fixUp(double quotient, double denominator, double numerator) {
    boolean special =
        denominator == 0
            || numerator == 0
            || !Double.isFinite(denominator)
            || !Double.isFinite(numerator);
    if (special) {
      return numerator / denominator;
    }
    // The iteration breaks down only where the quotient is far out of range, on either side.
    double beyond = Math.abs(numerator) < Math.abs(denominator) ? 0 : Double.POSITIVE_INFINITY;
    return Math.copySign(Double.isFinite(quotient) ? quotient : beyond, numerator * denominator);
  }
}

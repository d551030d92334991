package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Nans.settled;
import static dev.rocmloader.emulator.internal.operands.Subnormals.FLUSHED;
import static dev.rocmloader.emulator.internal.operands.Type.F32;
import static dev.rocmloader.emulator.internal.operands.Type.F64;
import static dev.rocmloader.emulator.internal.operands.Type.I16;
import static dev.rocmloader.emulator.internal.operands.Type.I32;
import static dev.rocmloader.emulator.internal.operands.Type.real;
import static dev.rocmloader.emulator.internal.operands.Type.value;

import dev.rocmloader.emulator.internal.forms.Directed;
import dev.rocmloader.emulator.internal.forms.Directed.Sum;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Float1;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Float2;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Float3;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int2;
import dev.rocmloader.emulator.internal.forms.LaneMeaning;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.Type;

/**
 * Floats of all sizes, in both units. They are computed as doubles: a double has more than twice a
 * float's digits, so rounding its sum, product or root again gives the correctly rounded result.
 */
final class FloatArithmetic {
  private static final String TYPES = "_{f16,f32,f64}";

  static final Directed FUSED = (a, b, c) -> Sum.of(real(a), real(b), real(c));
  private static final Directed PRODUCT = (a, b, c) -> Sum.of(real(a), real(b));

  private FloatArithmetic() {}

  static void define(Table t) {
    arithmetic(t, "{v,s}_add", Double::sum, (a, b) -> (float) a + (float) b)
        .rounds((a, b, c) -> Sum.of(real(a), 1, real(b)));
    arithmetic(t, "{v,s}_sub", (a, b) -> a - b, (a, b) -> (float) a - (float) b)
        .rounds((a, b, c) -> Sum.of(real(a), 1, -real(b)));
    t.floating("v_subrev" + TYPES, (a, b) -> b - a)
        .rounds((a, b, c) -> Sum.of(real(b), 1, -real(a)));
    arithmetic(t, "{v,s}_mul", (a, b) -> a * b, (a, b) -> (float) a * (float) b).rounds(PRODUCT);

    t.floating("v_mul_{legacy,dx9_zero}_f32", (a, b) -> a == 0 || b == 0 ? 0 : a * b)
        .rounds(PRODUCT);
    t.typed("{v,s}_{fma,fmaak,fmamk}" + TYPES + " v_fma_legacy_f16", 3, FloatArithmetic::fused)
        .rounds(FUSED);
    t.typed("{v,s}_fmac" + TYPES, 3, FloatArithmetic::fused).rounds(FUSED).accumulates();
    t.typed("v_{mad,madak,madmk}_{f16,f32} v_mad_legacy_f16", 3, FloatArithmetic::unfused)
        .rounds()
        .subnormals(FLUSHED, FLUSHED);
    t.typed("v_mac_{f16,f32}", 3, FloatArithmetic::unfused)
        .rounds()
        .subnormals(FLUSHED, FLUSHED)
        .accumulates();

    t.floating("v_fma_{legacy,dx9_zero}_f32", zeroWins(fused(Type.F32))).rounds(FUSED);
    t.floating("v_fmac_{legacy,dx9_zero}_f32", zeroWins(fused(Type.F32)))
        .rounds(FUSED)
        .accumulates();
    t.floating("v_mad_legacy_f32", zeroWins(unfused(Type.F32)))
        .rounds()
        .subnormals(FLUSHED, FLUSHED);
    t.floating("v_mac_legacy_f32", zeroWins(unfused(Type.F32)))
        .rounds()
        .subnormals(FLUSHED, FLUSHED)
        .accumulates();
    t.floating("{v,s}_floor" + TYPES, Math::floor);
    t.floating("{v,s}_ceil" + TYPES, Math::ceil);
    t.floating("{v,s}_rndne" + TYPES, Math::rint);
    t.floating("{v,s}_trunc" + TYPES, a -> a < 0 ? Math.ceil(a) : Math.floor(a));
    t.typed("v_fract" + TYPES, 1, FloatArithmetic::fraction);

    Int2 scale = (a, exponent) -> settled(scale(real(a), (int) exponent), a, a, a);
    t.integer("v_ldexp_{f32,f64}", scale).source(1, I32).rounds(FloatArithmetic::scaled);
    t.integer("v_ldexp_f16", scale).source(1, I16).rounds();
    t.floating("v_frexp_mant" + TYPES, a -> scale(a, -exponent(a)));
    t.integer("v_frexp_exp_{i16_f16,i32_f32,i32_f64}", a -> exponent(real(a)));
    orders(t);
  }

  /** Floats give the same either way, in half the time if they are never widened. */
  private static LaneMeaning arithmetic(Table t, String name, Float2 wide, Float2 single) {
    return t.typed(name + TYPES, 2, type -> type == Type.F32 ? single : wide);
  }

  private static void orders(Table t) {
    String types = "{,_num}" + TYPES;
    t.floating("{v,s}_min" + types, FloatArithmetic::min);
    t.floating("{v,s}_max" + types, FloatArithmetic::max);
    t.floating("v_min3" + types, (a, b, c) -> min(min(a, b), c));
    t.floating("v_max3" + types, (a, b, c) -> max(max(a, b), c));
    t.floating("v_minmax" + types, (a, b, c) -> max(min(a, b), c));
    t.floating("v_maxmin" + types, (a, b, c) -> min(max(a, b), c));
    t.floating("v_med3" + types, FloatArithmetic::median);
    // These give NaN if any source is NaN, as Java's do.
    t.floating("{v,s}_minimum" + TYPES, (a, b) -> Math.min(a, b));
    t.floating("{v,s}_maximum" + TYPES, (a, b) -> Math.max(a, b));
    t.floating("v_minimum3" + TYPES, (a, b, c) -> Math.min(Math.min(a, b), c));
    t.floating("v_maximum3" + TYPES, (a, b, c) -> Math.max(Math.max(a, b), c));
    t.floating("v_minimummaximum" + TYPES, (a, b, c) -> Math.max(Math.min(a, b), c));
    t.floating("v_maximumminimum" + TYPES, (a, b, c) -> Math.min(Math.max(a, b), c));
  }

  static Float3 fused(Type type) {
    return switch (type) {
      case F64 -> Math::fma;
      case F32 -> (a, b, c) -> Math.fma((float) a, (float) b, (float) c);
      default -> (a, b, c) -> sumToOdd(a * b, c);
    };
  }

  /** Direct3D 9's rule that zero times anything is zero. */
  private static Float3 zeroWins(Float3 multiplyAdd) {
    return (a, b, c) -> a == 0 || b == 0 ? c : multiplyAdd.apply(a, b, c);
  }

  /** As Math.scalb, which is slow. */
  static double scale(double a, int exponent) {
    return exponent >= Double.MIN_EXPONENT && exponent <= Double.MAX_EXPONENT
        ? a * real((exponent + 1023L) << 52)
        : Math.scalb(a, exponent);
  }

  /** Where a power is beyond a double's range, the number takes the rest of it. */
  private static Sum scaled(long a, long exponent, long none) {
    int part = (int) Math.max(-1074, Math.min(exponent, 1023));
    double size = Math.scalb(Math.abs(real(a)), (int) exponent - part);
    boolean plain = real(a) == 0 || !Double.isFinite(real(a));
    size = plain ? size : Math.max(Double.MIN_VALUE, Math.min(size, Double.MAX_VALUE));
    return Sum.of(Math.copySign(size, real(a)), Math.scalb(1.0, part));
  }

  static Float3 unfused(Type type) {
    return (a, b, c) -> {
      double product = real(type.decode(type.encode(value(a * b))));
      return (Math.abs(product) < type.leastNormal ? 0 * product : product) + c;
    };
  }

  /** An inexact sum gets an odd last bit, so that rounding it to fewer digits is still right. */
  static double sumToOdd(double a, double b) {
    double sum = a + b;
    double ofB = sum - a;
    double error = (a - (sum - ofB)) + (b - ofB);
    if (error == 0 || !Double.isFinite(sum) || (value(sum) & 1) != 0) {
      return sum;
    }
    return error > 0 ? Math.nextUp(sum) : Math.nextDown(sum);
  }

  private static Float1 fraction(Type type) {
    double belowOne = real(type.decode(type.encode(value(1)) - 1));
    return a -> Math.min(a - Math.floor(a), belowOne);
  }

  /** As C's frexp gives it. */
  private static int exponent(double a) {
    if (a == 0 || !Double.isFinite(a)) {
      return 0;
    }
    return Math.abs(a) < Double.MIN_NORMAL ? exponent(a * 0x1p64) - 64 : Math.getExponent(a) + 1;
  }

  static double min(double a, double b) {
    return Double.isNaN(a) ? b : Double.isNaN(b) ? a : Math.min(a, b);
  }

  static double max(double a, double b) {
    return Double.isNaN(a) ? b : Double.isNaN(b) ? a : Math.max(a, b);
  }

  private static double median(double a, double b, double c) {
    if (Double.isNaN(a) || Double.isNaN(b) || Double.isNaN(c)) {
      return min(min(a, b), c);
    }
    return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
  }
}

package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.operands.SmallFloat;
import dev.rocmloader.emulator.internal.operands.Type;
import java.util.Arrays;
import java.util.function.LongToDoubleFunction;

/**
 * How the elements of a matrix or of a vector are stored.
 *
 * @param leastNormal 0 for integers
 */
record Coding(int bits, double leastNormal, LongToDoubleFunction decoder) {
  private static final long INFINITY = 0x7ffL << 52;
  private static final long BIAS = 1023;

  /** By the name that a mnemonic has for it. {@code iu} integers are unsigned here. */
  static Coding named(String name, Generation generation) {
    int bits = Integer.parseInt(name.replaceAll("\\D", ""));
    if (TinyFloat.NAMES.contains(name)) {
      TinyFloat format = TinyFloat.named(name, generation);
      double[] values = new double[1 << bits];
      Arrays.setAll(values, format::value);
      return new Coding(bits, format.leastNormal(), raw -> values[(int) raw]);
    }
    int unused = Long.SIZE - bits;
    return switch (name) {
      case "f64" -> new Coding(bits, Double.MIN_NORMAL, Double::longBitsToDouble);
      case "f32" -> new Coding(bits, Float.MIN_NORMAL, raw -> Float.intBitsToFloat((int) raw));
      case "xf32" ->
          new Coding(bits, Float.MIN_NORMAL, raw -> Float.intBitsToFloat((int) raw & -(1 << 13)));
      case "f16" -> new Coding(bits, Type.F16.leastNormal, SmallFloat::valueOfHalf);
      case "bf16" ->
          new Coding(bits, Float.MIN_NORMAL, raw -> Float.intBitsToFloat((int) raw << 16));
      case "iu4", "iu8" -> new Coding(bits, 0, raw -> (double) raw);
      default -> new Coding(bits, 0, raw -> (double) (raw << unused >> unused));
    };
  }

  /** As a factor of a dot or matrix product. Some chips flush subnormals there in any mode. */
  static Coding ofFactor(String name, Generation generation) {
    Coding plain = named(name, generation);
    boolean flushes =
        generation == Generation.CDNA2
            ? plain.bits == 16
            : generation == Generation.RDNA3 && name.equals("bf16");
    return !flushes
        ? plain
        : new Coding(
            plain.bits,
            plain.leastNormal,
            raw -> {
              double value = plain.value(raw);
              return Math.abs(value) < plain.leastNormal ? 0 * value : value;
            });
  }

  /** Takes the bits with zeros above them. */
  double value(long raw) {
    return decoder.applyAsDouble(raw);
  }

  /**
   * The fourth power of a value's {@link #unit}, if it has a float's range. A sum of up to eight
   * products of these still shows the largest, and is found faster than that.
   */
  double weight(double value) {
    long exponent = Math.max(Type.value(value) & INFINITY, Type.value(leastNormal)) >> 52;
    return value == 0 ? 0 : Type.real(Math.min(4 * exponent - 3 * BIAS, INFINITY >> 52) << 52);
  }

  /**
   * The largest product of units, from the sum of the products of their weights. It is 2^-256 if
   * all are zeros, and 2^256 if one is not finite. No product of floats has either.
   */
  static double topOf(double weights) {
    return Type.real(((Type.value(weights) << 1 >>> 53) + 3 * BIAS) >> 2 << 52);
  }

  /** The power of two that a value's exponent field stands for, or 0 for a zero. */
  double unit(double value) {
    double leading = Summation.leadingBit(value);
    return value == 0 ? 0 : leading > leastNormal ? leading : leastNormal;
  }
}

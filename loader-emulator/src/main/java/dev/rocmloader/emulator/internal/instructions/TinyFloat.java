package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.wave.Mode;
import java.util.List;

/**
 * The floats of 8, 6 and 4 bits. gfx942 has formats of its own, with one NaN in the place of -0.
 * Those under 8 bits have only numbers.
 */
enum TinyFloat {
  E4M3(8, 3, 7, 0x7e),
  E5M2(8, 2, 15, 0x7b),
  E2M3(6, 3, 1, 0x1f),
  E3M2(6, 2, 3, 0x1f),
  E2M1(4, 1, 1, 0x7),
  E4M3_FNUZ(8, 3, 8, 0x7f),
  E5M2_FNUZ(8, 2, 16, 0x7f);

  /** In the order of the numbers by which an instruction picks one. */
  static final List<String> NAMES = List.of("fp8", "bf8", "fp6", "bf6", "fp4");

  private final int fractionBits;
  private final int minExponent;
  private final int largest;
  private final int sign;

  TinyFloat(int size, int fractionBits, int bias, int largest) {
    this.fractionBits = fractionBits;
    this.largest = largest;
    minExponent = 1 - bias;
    sign = 1 << (size - 1);
  }

  /** The format that a mnemonic has one of {@link #NAMES} for. */
  static TinyFloat named(String name, Generation generation) {
    return values()[NAMES.indexOf(name) + (generation == Generation.CDNA3 ? NAMES.size() : 0)];
  }

  private boolean lacksNegativeZero() {
    return largest == 0x7f;
  }

  double leastNormal() {
    return Math.scalb(1.0, minExponent);
  }

  /** The value of the low bits. */
  double value(long bits) {
    int magnitude = (int) bits & (sign - 1);
    boolean negative = (bits & sign) != 0;
    int above = Math.max((magnitude >> fractionBits) - 1, 0);
    double value =
        Math.scalb(
            (double) (magnitude - (above << fractionBits)), minExponent + above - fractionBits);
    if (magnitude > largest) {
      value = this == E5M2 && magnitude == largest + 1 ? Double.POSITIVE_INFINITY : Double.NaN;
    } else if (lacksNegativeZero() && negative && magnitude == 0) {
      value = Double.NaN;
    }
    return negative ? -value : value;
  }

  /** Rounds to nearest. What is too large becomes infinite or NaN, unless the mode saturates. */
  int bits(double value, int mode) {
    return encode(value, Math.rint(steps(value)), mode);
  }

  /** Rounds away from zero if the fraction that is cut off, plus these 32 bits, makes a whole. */
  int bits(double value, int mode, long random) {
    return encode(value, Math.floor(steps(value) + random * 0x1p-32), mode);
  }

  private int exponent(double value) {
    return Math.max(Math.getExponent(value), minExponent);
  }

  private double steps(double value) {
    return Math.scalb(Math.abs(value), fractionBits - exponent(value));
  }

  private int encode(double value, double steps, int mode) {
    int negative = Double.doubleToRawLongBits(value) < 0 ? sign : 0;
    long magnitude = ((long) (exponent(value) - minExponent) << fractionBits) + (int) steps;
    if (sign < 0x80 || ((mode & Mode.SATURATES) != 0 && Double.isFinite(value))) {
      magnitude = Math.min(magnitude, largest);
    }
    if (lacksNegativeZero()) {
      return magnitude > largest ? sign : magnitude == 0 ? 0 : negative | (int) magnitude;
    }
    return negative | (Double.isNaN(value) ? sign - 1 : (int) Math.min(magnitude, largest + 1));
  }
}

package dev.rocmloader.hip;

import dev.rocmloader.target.internal.types.SourceType;

/**
 * The floating-point formats of 16 bits, whose values Java holds in a {@code short}. Encoding
 * rounds to the nearest value, and to the even one in a tie, as a GPU does.
 *
 * @see HostData#of(float[], ShortFloat)
 */
public enum ShortFloat {
  /** IEEE 754's binary16: {@code _Float16} or {@code __half}. */
  HALF(SourceType.Kind.FLOAT, "half"),

  /** The upper half of a {@code float}: {@code __bf16}. */
  BFLOAT16(SourceType.Kind.BFLOAT, "bfloat16");

  private static final int SIGN = 0x8000;
  private static final int HALF_INFINITY = 0x7c00;
  private static final int DROPPED_BY_HALF = 13;
  private static final int BIAS_DIFFERENCE = (127 - 15) << 23;

  @SuppressWarnings("ImmutableEnumChecker") // A number's type never changes.
  final SourceType type;

  ShortFloat(SourceType.Kind kind, String name) {
    type = new SourceType(kind, name, Short.BYTES);
  }

  /** Returns the bits of the nearest value. */
  public short encode(float value) {
    int bits = Float.floatToRawIntBits(value);
    if (this == BFLOAT16) {
      return (short) (Float.isNaN(value) ? bits >> 16 | 0x40 : round(bits, 16));
    }
    return (short) ((bits >> 16 & SIGN) | halfOf(Math.abs(value)));
  }

  /** Returns the value of these bits, which a {@code float} holds exactly. */
  public float decode(short bits) {
    if (this == BFLOAT16) {
      return Float.intBitsToFloat(bits << 16);
    }
    int magnitude = bits & (SIGN - 1);
    float value =
        magnitude < 0x400
            ? magnitude * 0x1p-24f
            : Float.intBitsToFloat(
                (magnitude << DROPPED_BY_HALF)
                    + (magnitude >= HALF_INFINITY ? 2 : 1) * BIAS_DIFFERENCE);
    return bits < 0 ? -value : value;
  }

  /** Encodes each value. */
  public short[] encode(float[] values) {
    short[] bits = new short[values.length];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = encode(values[i]);
    }
    return bits;
  }

  /** Decodes each value. */
  public float[] decode(short[] bits) {
    float[] values = new float[bits.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = decode(bits[i]);
    }
    return values;
  }

  /** The JDK has this conversion only from release 20. */
  private static int halfOf(float magnitude) {
    if (Float.isNaN(magnitude)) {
      return HALF_INFINITY | 0x200;
    } else if (magnitude < 0x1p-14f) {
      return (int) Math.rint(magnitude * 0x1p24);
    }
    int rebased = Float.floatToRawIntBits(magnitude) - BIAS_DIFFERENCE;
    return Math.min(round(rebased, DROPPED_BY_HALF), HALF_INFINITY);
  }

  private static int round(int bits, int dropped) {
    return (bits + (1 << (dropped - 1)) - 1 + (bits >>> dropped & 1)) >>> dropped;
  }
}

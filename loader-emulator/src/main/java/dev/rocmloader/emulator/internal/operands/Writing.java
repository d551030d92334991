package dev.rocmloader.emulator.internal.operands;

import dev.rocmloader.emulator.internal.operands.Result.Rest;
import dev.rocmloader.emulator.internal.wave.Mode;

/** How one lane's value becomes the bits of a result. It is the counterpart of {@link Reading}. */
public interface Writing {
  /**
   * The bits of the result's register, or of its pair. Any above those do not count.
   *
   * @param old the register before the instruction
   */
  long bits(long value, int[] old, int lane, int mode);

  /** The common cases. */
  enum Plain implements Writing {
    SAME {
      @Override
      public long bits(long value, int[] old, int lane, int mode) {
        return value;
      }
    },
    FLOAT {
      @Override
      public long bits(long value, int[] old, int lane, int mode) {
        return Float.floatToRawIntBits((float) Type.real(value));
      }
    }
  }

  /** Any type, with any modifiers. */
  record Modified(
      Type type, Field field, Rest rest, double scale, boolean clamped, Subnormals subnormals)
      implements Writing {

    @Override
    public long bits(long value, int[] old, int lane, int mode) {
      long bits = encode(value, mode);
      if (field.isWhole()) {
        return bits;
      }
      int placed = field.place(bits, rest == Rest.SIGN_EXTENDED);
      return rest == Rest.KEPT ? placed | (old[lane] & ~field.mask()) : placed;
    }

    long encode(long value, int mode) {
      long adjusted = scale == 1 && !clamped ? value : adjust(value, mode);
      long bits =
          type == Type.F16 ? SmallFloat.half(Type.real(adjusted), mode) : type.encode(adjusted);
      return flushes(mode) ? type.flush(bits) : bits;
    }

    private long adjust(long value, int mode) {
      if (!type.isFloat()) {
        return type.saturate(value);
      }
      double real = Type.real(value);
      if (scale != 1 && (mode & Mode.IEEE) == 0 && flushes(mode)) {
        // A card ignores the factor in any other mode. It takes the rounded result, and drops -0.
        double rounded = Type.real(type.decode(type.flush(type.encode(value))));
        real = rounded * scale + 0.0;
      }
      if (clamped && (!Double.isNaN(real) || (mode & Mode.CLAMPS_NAN) != 0)) {
        real = real > 0 ? Math.min(real, 1) : 0;
      }
      return Type.value(real);
    }

    /** The cheapest writing that gives the same bits in this mode. */
    Writing simplified(int mode) {
      if (!field.isWhole() || scale != 1 || clamped || flushes(mode)) {
        return this;
      }
      return switch (type) {
        case U32, I32, U64, I64, F64, MASK -> Plain.SAME;
        case F32 -> Plain.FLOAT;
        default -> this;
      };
    }

    private boolean flushes(int mode) {
      return subnormals.flushes(type, Subnormals.OUTPUT, mode);
    }
  }
}

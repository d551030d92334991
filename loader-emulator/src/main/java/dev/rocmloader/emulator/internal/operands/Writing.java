package dev.rocmloader.emulator.internal.operands;

import dev.rocmloader.emulator.internal.operands.Result.Rest;
import dev.rocmloader.emulator.internal.wave.Mode;

/** How one lane's value becomes the bits of a result. It is the counterpart of {@link Reading}. */
public interface Writing {
  /**
   * The bits of the result's register, or of its pair. Any above those do not count.
   *
   * @param old the lane before the instruction
   */
  long bits(long value, int old, int mode);

  /** Whether any of the old bits stay. */
  default boolean keepsBits() {
    return false;
  }

  /** The common cases. */
  enum Plain implements Writing {
    SAME {
      @Override
      public long bits(long value, int old, int mode) {
        return value;
      }
    },
    FLOAT {
      @Override
      public long bits(long value, int old, int mode) {
        return Float.floatToRawIntBits((float) Type.real(value));
      }
    }
  }

  // The next four call next to nothing, so the JIT is sure to inline all of them.

  /** An integer that wraps, in the bits of a mask. Those of another mask are kept. */
  record Wrapped(int shift, int mask, int kept) implements Writing {
    @Override
    public boolean keepsBits() {
      return kept != 0;
    }

    @Override
    public long bits(long value, int old, int mode) {
      return (value << shift & mask) | (old & kept);
    }
  }

  /** An integer of 32 bits that is limited to a range. */
  record Saturated(long least, long most) implements Writing {
    @Override
    public long bits(long value, int old, int mode) {
      return value < least ? least : value > most ? most : value;
    }
  }

  /** A float whose subnormals become zeros. */
  record Flushed() implements Writing {
    @Override
    public long bits(long value, int old, int mode) {
      int bits = Float.floatToRawIntBits((float) Type.real(value));
      return (bits & 0x7f80_0000) == 0 ? bits & 1 << 31 : bits;
    }
  }

  /** A half that is rounded to nearest, and whose subnormals are kept. */
  record NearestHalf(int shift, int kept) implements Writing {
    @Override
    public boolean keepsBits() {
      return kept != 0;
    }

    @Override
    public long bits(long value, int old, int mode) {
      double size = Math.abs(Type.real(value));
      long raw = Type.value(size);
      int bits = (int) (value >>> 48) & 0x8000;
      if (size >= 0x1p-14 && size <= 65_504) {
        bits |= (int) ((raw + (1L << 41) - 1 + (raw >> 42 & 1)) >> 42) - (1008 << 10);
      } else if (raw != 0) {
        bits = SmallFloat.half(Type.real(value), mode);
      }
      return (long) bits << shift | (old & kept);
    }
  }

  /** Any type, with any modifiers. */
  record Modified(
      Type type, Field field, Rest rest, double scale, boolean clamped, Subnormals subnormals)
      implements Writing {
    @Override
    public boolean keepsBits() {
      return rest == Rest.KEPT && !field.isWhole();
    }

    @Override
    public long bits(long value, int old, int mode) {
      long bits = encode(value, mode);
      if (field.isWhole()) {
        return bits;
      }
      int placed = field.place(bits, rest == Rest.SIGN_EXTENDED);
      return rest == Rest.KEPT ? placed | (old & ~field.mask()) : placed;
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

    /** As {@link #simplified}, with more kinds, which it has to allocate. */
    Writing specialized(int mode) {
      Writing simplest = simplified(mode);
      int kept = rest == Rest.KEPT ? ~field.mask() : 0;
      if (simplest instanceof Plain || type.isWide() || scale != 1 || rest == Rest.SIGN_EXTENDED) {
        return simplest;
      } else if (clamped) {
        return type.isFloat() || type.bits != Integer.SIZE || !field.isWhole()
            ? this
            : new Saturated(type.saturate(Long.MIN_VALUE), type.saturate(Long.MAX_VALUE));
      } else if (!type.isFloat()) {
        return new Wrapped(
            field.shift(), (int) type.encode(-1) << field.shift() & field.mask(), kept);
      } else if (type == Type.F32 && field.isWhole()) {
        return new Flushed();
      }
      boolean nearest = (mode >> Type.F16.modeShift() & 3) == SmallFloat.NEAREST;
      return type == Type.F16 && field.bits() >= 16 && nearest && !flushes(mode)
          ? new NearestHalf(field.shift(), kept)
          : this;
    }

    private boolean flushes(int mode) {
      return subnormals.flushes(type, Subnormals.OUTPUT, mode);
    }
  }
}

package dev.rocmloader.emulator.internal.operands;

import dev.rocmloader.emulator.internal.wave.Wave;

/**
 * How one lane of a source becomes a value, whichever registers it is in. Each kind is an enum or a
 * record, so a JIT that knows the instance reduces a call to a few machine instructions.
 */
public interface Reading {
  /** How many registers it reads. */
  default int words() {
    return 1;
  }

  /** Whether lanes may get different values from the same bits. */
  default boolean dependsOnLane() {
    return false;
  }

  /**
   * The value of a lane.
   *
   * @param raw the bits of its registers. Any above those do not count.
   * @param mode the {@link Wave#mode}
   */
  long value(long raw, int lane, int mode);

  /** The common cases, in methods so short that even the JVM's first compiler inlines them. */
  enum Plain implements Reading {
    /** The lane's number, whatever the operand is. */
    LANE(1) {
      @Override
      public long value(long raw, int lane, int mode) {
        return lane;
      }
    },

    MASK_BIT(2) {
      @Override
      public long value(long raw, int lane, int mode) {
        return -(raw & LANE_BITS[lane]) >>> 63;
      }
    },
    UNSIGNED(1) {
      @Override
      public long value(long raw, int lane, int mode) {
        return raw & 0xffff_ffffL;
      }
    },
    SIGNED(1) {
      @Override
      public long value(long raw, int lane, int mode) {
        return (int) raw;
      }
    },
    FLOAT(1) {
      @Override
      public long value(long raw, int lane, int mode) {
        return Type.value(Float.intBitsToFloat((int) raw));
      }
    },
    PAIR(2) {
      @Override
      public long value(long raw, int lane, int mode) {
        return raw;
      }
    };

    private static final long[] LANE_BITS = laneBits();

    private final int words;

    Plain(int words) {
      this.words = words;
    }

    /** The JIT makes vector instructions of a look in this table, but not of a shift by a lane. */
    public static long[] laneBits() {
      long[] bits = new long[Long.SIZE];
      for (int lane = 0; lane < bits.length; lane++) {
        bits[lane] = 1L << lane;
      }
      return bits;
    }

    @Override
    public int words() {
      return words;
    }

    @Override
    public boolean dependsOnLane() {
      return this == LANE || this == MASK_BIT;
    }
  }

  // The next three call next to nothing, so the JIT is sure to inline all of them.

  /** An integer in a part of a register, above which are {@code left} bits. */
  record Narrow(int left, int bits, boolean signed) implements Reading {
    @Override
    public long value(long raw, int lane, int mode) {
      return signed ? (int) raw << left >> -bits : (int) raw << left >>> -bits;
    }
  }

  /** A float with modifiers. */
  record Single(int cleared, int flipped, boolean flushes) implements Reading {
    @Override
    public long value(long raw, int lane, int mode) {
      int bits = ((int) raw & ~cleared) ^ flipped;
      return Type.value(
          Float.intBitsToFloat(flushes && (bits & 0x7f80_0000) == 0 ? bits & 1 << 31 : bits));
    }
  }

  /** A half with modifiers, whose subnormals are kept. */
  record Half(int shift, int cleared, int flipped) implements Reading {
    @Override
    public long value(long raw, int lane, int mode) {
      return Type.value(SmallFloat.valueOfHalf(((int) raw >> shift & ~cleared) ^ flipped));
    }
  }

  /**
   * Any type, with any modifiers.
   *
   * @param cleared the sign bit if the absolute value is taken, or else 0
   * @param flipped the sign bit if it is negated, or else 0
   */
  record Modified(
      Type type,
      Field field,
      boolean signExtended,
      long cleared,
      long flipped,
      Subnormals subnormals)
      implements Reading {

    @Override
    public int words() {
      return type.isWide() ? 2 : 1;
    }

    @Override
    public long value(long raw, int lane, int mode) {
      long own = type.isWide() ? raw : raw & 0xffff_ffffL;

      long part = field.isWhole() ? own : field.extract(own, signExtended);
      long bits = (part & ~cleared) ^ flipped;
      return type.decode(flushes(mode) ? type.flush(bits) : bits);
    }

    /** The cheapest reading that gives the same values in this mode. */
    Reading simplified(int mode) {
      if (!field.isWhole() || (cleared | flipped) != 0 || flushes(mode)) {
        return this;
      }
      return switch (type) {
        case U32 -> Plain.UNSIGNED;
        case I32 -> Plain.SIGNED;
        case F32 -> Plain.FLOAT;
        case U64, I64, F64 -> Plain.PAIR;
        default -> this;
      };
    }

    /** As {@link #simplified}, with more kinds, which it has to allocate. */
    Reading specialized(int mode) {
      Reading simplest = simplified(mode);
      int bits = Math.min(type.bits, field.bits());
      boolean widened = type.bits > field.bits();
      if (simplest instanceof Plain || type.isWide()) {
        return simplest;
      } else if (type == Type.F32 && field.isWhole()) {
        return new Single((int) cleared, (int) flipped, flushes(mode));
      } else if (type == Type.F16 && !widened && !flushes(mode)) {
        return new Half(field.shift(), (int) cleared, (int) flipped);
      } else if (type.isFloat()
          || (cleared | flipped) != 0
          || (widened && signExtended && !type.signed)) {
        return this;
      }
      return new Narrow(
          Integer.SIZE - field.shift() - bits, bits, widened ? signExtended : type.signed);
    }

    private boolean flushes(int mode) {
      return subnormals.flushes(type, Subnormals.INPUT, mode);
    }
  }
}

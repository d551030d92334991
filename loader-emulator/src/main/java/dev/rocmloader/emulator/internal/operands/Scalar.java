package dev.rocmloader.emulator.internal.operands;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Operand.Kind;
import dev.rocmloader.emulator.internal.wave.Wave;

/** An operand that is the same in every lane: a scalar register or a constant. */
public record Scalar(Form form, int register, Type type, long constant) {
  /** 1/(2 pi), the one inline constant whose double the disassembler's digits do not settle. */
  private static final long INVERSE_OF_TWO_PI = 0x3fc45f306dc9c882L;

  public static final Scalar NONE = new Scalar(Operand.of(Kind.NONE, 0), Type.U32);

  /**
   * How it is read and written, whichever register or constant it is.
   *
   * @param widerThan it takes two registers in a wave of more lanes than this
   * @param unused the bits of a long that are above its value
   */
  public record Form(Kind kind, int widerThan, int unused, boolean signed) {
    long raw(Wave wave, Scalar of) {
      if (kind != Kind.SCALAR) {
        return kind == Kind.SCC && wave.scc ? 1 : of.constant;
      }
      int[] scalars = wave.scalars;
      long low = scalars[of.register] & 0xffff_ffffL;
      return isWide(wave) ? low | (long) scalars[of.register + 1] << 32 : low;
    }

    /** Of an integer. */
    public long value(Wave wave, Scalar of) {
      long top = raw(wave, of) << unused;
      return signed ? top >> unused : top >>> unused;
    }

    public void write(Wave wave, Scalar to, long raw) {
      if (kind == Kind.SCALAR) {
        wave.scalars[to.register] = (int) raw;
        if (isWide(wave)) {
          wave.scalars[to.register + 1] = (int) (raw >> 32);
        }
      }
    }

    private boolean isWide(Wave wave) {
      return widerThan == 0 || (widerThan < Wave.MOST_LANES && wave.size > widerThan);
    }
  }

  public Scalar(Operand operand, Type type) {
    this(form(operand, type), operand.register(), type, bits(operand, type));
  }

  private static Form form(Operand operand, Type type) {
    if (operand.isVector()) {
      throw KernelFault.unknown("a vector register in place of a scalar");
    }
    int widerThan = type.bits == Long.SIZE ? 0 : type == Type.MASK ? Integer.SIZE : Wave.MOST_LANES;
    return new Form(operand.kind(), widerThan, Long.SIZE - type.bits, type.signed);
  }

  private static long bits(Operand operand, Type type) {
    long bits = constant(operand, type);
    return type.bits == Long.SIZE || type == Type.MASK ? bits : bits & 0xffff_ffffL;
  }

  private static long constant(Operand operand, Type type) {
    long number = operand.number();
    if (operand.kind() == Kind.REAL) {
      long value = Math.abs(Type.real(number)) < 0.5 ? INVERSE_OF_TWO_PI : number;
      return (type.isFloat() ? type : type.bits == Long.SIZE ? Type.F64 : Type.F32).encode(value);
    }
    if (operand.kind() == Kind.LITERAL && number >>> 32 == 0) {
      return type == Type.F64 ? number << 32 : type == Type.I64 ? (int) number : number;
    }
    return number;
  }

  boolean isNone() {
    return form.kind == Kind.NONE;
  }

  /** The 32 or 64 bits as they are. */
  public long raw(Wave wave) {
    return form.raw(wave, this);
  }

  public long value(Wave wave) {
    return type.decode(raw(wave));
  }

  /** Sets a register's 32 or 64 bits. */
  public void write(Wave wave, long raw) {
    form.write(wave, this, raw);
  }
}

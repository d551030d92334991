package dev.rocmloader.emulator.internal.operands;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Operand.Kind;
import dev.rocmloader.emulator.internal.wave.Wave;

/** An operand that is the same in every lane: a scalar register or a constant. */
public final class Scalar {
  /** 1/(2 pi), the one inline constant whose double the disassembler's digits do not settle. */
  private static final long INVERSE_OF_TWO_PI = 0x3fc45f306dc9c882L;

  private final Kind kind;
  private final int register;
  private final Type type;
  private final long constant;

  /** It takes two registers in a wave of more lanes than this. */
  private final int widerThan;

  public Scalar(Operand operand, Type type) {
    if (operand.isVector()) {
      throw KernelFault.unknown("a vector register in place of a scalar");
    }
    this.type = type;
    kind = operand.kind();
    register = operand.register();
    widerThan = type.bits == Long.SIZE ? 0 : type == Type.MASK ? Integer.SIZE : Wave.MOST_LANES;
    long bits = constant(operand, type);
    constant = type.bits == Long.SIZE || type == Type.MASK ? bits : bits & 0xffff_ffffL;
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

  /** The 32 or 64 bits as they are. */
  public long raw(Wave wave) {
    if (kind != Kind.SCALAR) {
      return kind == Kind.SCC && wave.scc ? 1 : constant;
    }
    return wave.size > widerThan
        ? wave.pair(register)
        : Integer.toUnsignedLong(wave.scalars[register]);
  }

  public long value(Wave wave) {
    return type.decode(raw(wave));
  }

  /** Sets a register's 32 or 64 bits. */
  public void write(Wave wave, long raw) {
    if (kind != Kind.SCALAR) {
      return;
    }
    if (wave.size > widerThan) {
      wave.setPair(register, raw);
    } else {
      wave.scalars[register] = (int) raw;
    }
  }
}

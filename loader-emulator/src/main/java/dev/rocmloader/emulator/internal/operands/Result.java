package dev.rocmloader.emulator.internal.operands;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.operands.Writing.Modified;
import dev.rocmloader.emulator.internal.operands.Writing.Plain;
import dev.rocmloader.emulator.internal.wave.Wave;
import org.jspecify.annotations.Nullable;

/** Writes the result of a vector instruction, with its modifiers, to the active lanes. */
public final class Result {
  /** What becomes of the bits of a register that a narrow result leaves over. */
  public enum Rest {
    ZEROED,
    SIGN_EXTENDED,
    KEPT
  }

  /** Where a result goes. */
  public enum Place {
    VECTOR,
    VECTOR_PAIR,
    /** A bit for each lane, in a scalar. */
    MASK,
    SCALAR
  }

  private static final int RESULT = 3;

  public final int register;
  private final Type type;
  private final Place place;
  private final @Nullable Scalar scalar;
  private Field field = Field.WHOLE;
  private Rest rest = Rest.ZEROED;
  private double scale = 1;
  private boolean clamped;
  private Subnormals subnormals = Subnormals.BY_MODE;
  private Modified writing;

  public Result(Operand operand, Type type) {
    this.type = type;
    register = operand.register();
    if (operand.isVector()) {
      scalar = null;
      place = type.isWide() ? Place.VECTOR_PAIR : Place.VECTOR;
    } else {
      scalar = new Scalar(operand, type);
      place = type == Type.MASK ? Place.MASK : Place.SCALAR;
    }
    writing = new Modified(type, field, rest, scale, clamped, subnormals);
  }

  public void select(Field part, Rest others) {
    field = part;
    rest = others;
    modify();
  }

  public void scale(double factor) {
    scale = factor;
    modify();
  }

  /** Limits a float to the range from 0 to 1, or an integer to that of its type. */
  public void clamp() {
    if (type == Type.MASK || type == Type.I64 || type == Type.U64) {
      throw KernelFault.unknown("the modifier clamp");
    }
    clamped = true;
    modify();
  }

  public void treat(Subnormals policy) {
    subnormals = policy;
    modify();
  }

  private void modify() {
    writing = new Modified(type, field, rest, scale, clamped, subnormals);
  }

  /** Whether the operand is {@code null}. */
  public boolean isDropped() {
    return scalar != null && scalar.isNone();
  }

  public Place place() {
    return place;
  }

  /** How a lane is written while the MODE register is as given. */
  public Writing writing(int mode) {
    return writing.specialized(mode);
  }

  /** The lanes to compute: the active ones, or only the first for a scalar result. */
  public long lanes(Wave wave) {
    return place == Place.SCALAR ? 1 : wave.exec();
  }

  /** Whether writing it may change what a source reads, while no register is indexed. */
  public boolean overwrites(Source source) {
    int written = rest == Rest.KEPT ? field.mask() : -1;
    return scalar != null
        || (source.bitsReadOf(register) & written) != 0
        || (place == Place.VECTOR_PAIR && source.bitsReadOf(register + 1) != 0);
  }

  /** The lanes of a vector's first or second register. */
  private int[] word(Wave wave, int which) {
    return wave.vector(register + which + wave.indexOf(RESULT));
  }

  /** Sets a mask, or the bits of a scalar. */
  public void writeScalar(Wave wave, long bits) {
    if (scalar != null) {
      scalar.write(wave, bits);
    }
  }

  /** Writes the values of these lanes, and spoils the array. */
  public void write(Wave wave, long[] values, long lanes) {
    if (place == Place.SCALAR) {
      writeScalar(wave, writing.encode(values[0], wave.mode));
    } else if (place == Place.MASK) {
      long mask = 0;
      for (int i = 0, count = Wave.span(lanes); i < count; i++) {
        mask |= values[i] << i;
      }
      writeScalar(wave, mask & lanes);
    } else {
      int[] low = word(wave, 0);
      encode(values, low, Wave.span(lanes), wave.mode);
      store(low, values, 0, lanes);
      if (place == Place.VECTOR_PAIR) {
        store(word(wave, 1), values, Integer.SIZE, lanes);
      }
    }
  }

  private void encode(long[] values, int[] old, int count, int mode) {
    Writing simplest = writing.simplified(mode);
    if (simplest == Plain.FLOAT) {
      for (int i = 0; i < count; i++) {
        values[i] = Plain.FLOAT.bits(values[i], old[i], mode);
      }
    } else if (simplest != Plain.SAME) {
      for (int i = 0; i < count; i++) {
        values[i] = writing.bits(values[i], old[i], mode);
      }
    }
  }

  /** Puts 32 bits of each value, from a shift on, into these lanes of a register. */
  public static void store(int[] register, long[] values, int shift, long lanes) {
    if (Wave.hasNoGaps(lanes)) {
      for (int i = 0, count = Wave.span(lanes); i < count; i++) {
        register[i] = (int) (values[i] >> shift);
      }
    } else {
      for (int i = 0, count = Wave.span(lanes); i < count; i++) {
        register[i] ^= (register[i] ^ (int) (values[i] >> shift)) & -((int) (lanes >>> i) & 1);
      }
    }
  }
}

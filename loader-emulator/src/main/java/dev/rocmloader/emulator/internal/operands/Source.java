package dev.rocmloader.emulator.internal.operands;

import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.operands.Reading.Modified;
import dev.rocmloader.emulator.internal.operands.Reading.Plain;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads an operand of a vector instruction, with its modifiers, as a value for each lane. */
public final class Source {
  private final Operand operand;

  /** Its register, or -1. */
  public final int register;

  private final Type type;
  private final int position;
  private final @Nullable Scalar scalar;
  private Modified reading;
  private @Nullable Dpp dpp;
  private @Nullable Reading byLane;

  /** The source at a position from 0 to 2, each of which has room of its own. */
  public Source(Operand operand, Type type, int position) {
    this(operand, type, position, type);
  }

  /** A source whose constants are those of another type, as when a float is read as bits. */
  public Source(Operand operand, Type type, int position, Type constants) {
    this.operand = operand;
    this.type = type;
    this.position = position;
    register =
        operand.isVector() || operand.kind() == Operand.Kind.SCALAR ? operand.register() : -1;
    scalar = operand.isVector() ? null : new Scalar(operand, constants);
    byLane = scalar != null && type == Type.MASK ? Plain.MASK_BIT : null;
    Field field = operand.high() ? Field.HIGH : Field.WHOLE;
    reading = modified(field, operand.negated(), Subnormals.BY_MODE);
  }

  /** One that gives each lane its number. */
  public static Source laneNumbers(int position) {
    Source source = new Source(Operand.of(Operand.Kind.NONE, 0), Type.U32, position);
    source.byLane = Plain.LANE;
    return source;
  }

  public void select(Field part) {
    reading = modified(part, reading.flipped() != 0, reading.subnormals());
  }

  public void negate() {
    reading = modified(reading.field(), reading.flipped() == 0, reading.subnormals());
  }

  public void treat(Subnormals policy) {
    reading = modified(reading.field(), reading.flipped() != 0, policy);
  }

  private Modified modified(Field field, boolean negated, Subnormals policy) {
    long sign = 1L << (type.bits - 1);
    long cleared = operand.absolute() ? sign : 0;
    return new Modified(type, field, operand.signExtended(), cleared, negated ? sign : 0, policy);
  }

  public void permute(Dpp permutation) {
    dpp = permutation;
  }

  /** How a lane is read while the MODE register is as given. */
  public Reading reading(int mode) {
    return byLane != null ? byLane : reading.specialized(mode);
  }

  public boolean isVector() {
    return scalar == null;
  }

  /**
   * Whether its bits are the {@link #constant}, or those of as many registers as its reading has.
   */
  public boolean isPlain() {
    return operand.kind() != Operand.Kind.SCC && (type != Type.MASK || register <= Wave.EXEC);
  }

  /** Its bits, if it has no register. */
  public long constant() {
    return scalar == null ? 0 : scalar.constant();
  }

  /** What all lanes share: the value of a scalar, or the bits of a mask. */
  public long uniform(Wave wave) {
    if (scalar == null) {
      return 0;
    }
    long raw = scalar.raw(wave);
    return type == Type.MASK ? raw : reading.value(raw, 0, wave.mode);
  }

  /** The lanes of a vector's first or second register, not to be changed. */
  public int[] word(Wave wave, int which) {
    int[] lanes = wave.read(register + which + wave.indexOf(position));
    return dpp == null ? lanes : dpp.permute(wave, lanes, wave.temporaries.permuted[which]);
  }

  /** The values of the first lanes. They last until this position is read again. */
  public long[] read(Wave wave, int count) {
    long[] values = wave.temporaries.sources[position];
    if (scalar == null) {
      readVector(wave, values, count);
    } else if (byLane != null) {
      long mask = uniform(wave);
      for (int i = 0; i < count; i++) {
        values[i] = byLane.value(mask, i, 0);
      }
    } else {
      Arrays.fill(values, 0, count, uniform(wave));
    }
    return values;
  }

  /** A loop for each common reading, as a shared one would make a virtual call for each lane. */
  private void readVector(Wave wave, long[] values, int count) {
    int[] low = word(wave, 0);
    int[] high = type.isWide() ? word(wave, 1) : low;
    int mode = wave.mode;
    Reading simplest = reading.simplified(mode);
    if (simplest == Plain.UNSIGNED) {
      for (int i = 0; i < count; i++) {
        values[i] = Plain.UNSIGNED.value(low[i], i, mode);
      }
    } else if (simplest == Plain.SIGNED) {
      for (int i = 0; i < count; i++) {
        values[i] = Plain.SIGNED.value(low[i], i, mode);
      }
    } else if (simplest == Plain.FLOAT) {
      for (int i = 0; i < count; i++) {
        values[i] = Plain.FLOAT.value(low[i], i, mode);
      }
    } else if (simplest == Plain.PAIR) {
      for (int i = 0; i < count; i++) {
        values[i] = (low[i] & 0xffff_ffffL) | (long) high[i] << 32;
      }
    } else {
      for (int i = 0; i < count; i++) {
        values[i] = reading.value((low[i] & 0xffff_ffffL) | (long) high[i] << 32, i, mode);
      }
    }
  }

  /** The bits of a vector register that its value depends on. */
  int bitsReadOf(int index) {
    if (scalar != null || index < register || index >= register + reading.words()) {
      return 0;
    }
    return reading.field().isWhole() && type.bits == 16 ? Field.LOW.mask() : reading.field().mask();
  }
}

package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import org.jspecify.annotations.Nullable;

/** An operand as a string of bits in each lane, for those that span many registers. */
final class LaneBits {
  /** Gives one element of a lane's result. */
  interface Element {
    long of(Wave wave, int lane, int index);
  }

  private final int register;
  private final @Nullable Scalar scalar;

  /** The type is that of a scalar or a constant in its place. */
  LaneBits(Operand operand, Type type) {
    register = operand.register();
    scalar = operand.isVector() ? null : new Scalar(operand, type);
  }

  /** Up to 32 bits. */
  long get(Wave wave, int lane, int start, int bits) {
    if (scalar != null) {
      return start < Long.SIZE ? scalar.raw(wave) >>> start & ((1L << bits) - 1) : 0;
    }
    return of(wave, register, lane, start, bits);
  }

  static long of(Wave wave, int register, int lane, int start, int bits) {
    long word = Integer.toUnsignedLong(wave.vector(register + start / 32)[lane]);
    if (start % 32 + bits > 32) {
      word |= (long) wave.vector(register + start / 32 + 1)[lane] << 32;
    }
    return word >>> (start % 32) & (-1L >>> (Long.SIZE - bits));
  }

  /** Computes elements side by side from a bit on, and keeps the rest of their registers. */
  static Instruction writing(int register, int start, int bits, int count, Element element) {
    return wave -> {
      long exec = wave.exec();
      long[] all = new long[wave.size * count];
      for (int at = 0; at < all.length; at++) {
        all[at] = Wave.has(exec, at / count) ? element.of(wave, at / count, at % count) : 0;
      }
      for (int at = 0; at < all.length; at++) {
        if (Wave.has(exec, at / count)) {
          put(wave, register, at / count, start + at % count * bits, bits, all[at]);
        }
      }
    };
  }

  private static void put(Wave wave, int register, int lane, int start, int bits, long value) {
    long mask = ((1L << bits) - 1) << (start % 32);
    long placed = value << (start % 32) & mask;
    for (int next = register + start / 32; mask != 0; mask >>>= 32, placed >>>= 32) {
      int[] lanes = wave.vector(next++);
      lanes[lane] = (lanes[lane] & ~(int) mask) | (int) placed;
    }
  }
}

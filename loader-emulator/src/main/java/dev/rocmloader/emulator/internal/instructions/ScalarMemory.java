package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Type.I32;
import static dev.rocmloader.emulator.internal.operands.Type.U32;

import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Operand.Kind;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Meaning;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Accesses by a whole wave, to and from scalar registers. */
final class ScalarMemory {
  private static final Pattern WRITING =
      Pattern.compile("s_(buffer_)?(store_dword(?:x[24])?|atomic_\\w+)");
  private static final int ADDRESS = Wave.FIRST_SPARE;
  private static final int DATA = Wave.FIRST_SPARE + 4;

  /** A pointer or a buffer's descriptor, and an offset from a register and a constant. */
  private record Place(int base, boolean buffer, Scalar register, long constant) {
    static Place take(Syntax syntax) {
      Operand second = syntax.operand(2);
      Scalar register = new Scalar(second, second.kind() == Kind.SCALAR ? U32 : I32);
      return new Place(
          syntax.operand(1).register(),
          syntax.name().startsWith("s_buffer"),
          register,
          syntax.number("offset", 0));
    }

    /** Hardware ignores the bits that would misalign it. */
    long address(Wave wave, int size) {
      long start = wave.pair(base);
      return ((buffer ? start & 0xffff_ffff_ffffL : start) + register.value(wave) + constant)
          & -size;
    }

    /** How many of these bytes are in range. */
    int room(Wave wave, int bytes) {
      if (!buffer) {
        return bytes;
      }
      long stride = Math.max(wave.pair(base) >>> 48 & 0x3fff, 1);
      long left =
          stride * Integer.toUnsignedLong(wave.scalars[base + 2]) - register.value(wave) - constant;
      return (int) Math.max(0, Math.min(left, bytes));
    }
  }

  private ScalarMemory() {}

  static void define(Table t) {
    for (int count : new int[] {1, 2, 3, 4, 8, 16}) {
      String size = "{dword" + (count == 1 ? "" : "x" + count) + ",b" + 32 * count + "}";
      t.define("s{,_buffer}_load_" + size, syntax -> load(syntax, count, U32));
    }
    t.define(
        "s{,_buffer}_load_{u8,i8,u16,i16}",
        syntax -> load(syntax, 1, Type.in(syntax.name()).get(0)));
  }

  /** The meaning of a name, or null if it is no scalar store or atomic. */
  static @Nullable Meaning find(String name) {
    Matcher match = WRITING.matcher(name);
    return match.matches() ? syntax -> asFirstLane(syntax, match.group(2)) : null;
  }

  private static Instruction load(Syntax syntax, int count, Type type) {
    int target = syntax.operand(0).register();
    Place place = Place.take(syntax);
    int size = type.bits / 8;
    int extension = LoadsAndStores.extension(type);
    Addressing.takeCachePolicy(syntax);
    return wave -> {
      int inRange = place.room(wave, count * size) >> Integer.numberOfTrailingZeros(size);
      if (inRange > 0) {
        wave.global.loadScalars(place.address(wave, size), inRange * size, wave.scalars, target);
      }
      if (inRange < count) {
        Arrays.fill(wave.scalars, target + inRange, target + count, 0);
      }
      wave.scalars[target] = wave.scalars[target] << extension >> extension;
    };
  }

  /** One lane runs the global instruction of the same name. */
  private static Instruction asFirstLane(Syntax syntax, String what) {
    int data = syntax.operand(0).register();
    Place place = Place.take(syntax);
    boolean atomic = what.startsWith("atomic");
    boolean returns = atomic && syntax.has("glc");
    Addressing.takeCachePolicy(syntax);
    int size = Buffers.sizeOf(atomic ? "atomic" : "store", what.substring(what.indexOf('_') + 1));
    String operands = (returns ? " v" + DATA + "," : "") + " v" + ADDRESS + ", v" + DATA + ", off";
    Instruction access =
        InstructionSet.translate("global_" + what + operands, 0, syntax.generation());
    return wave -> {
      long exec = wave.exec();
      long address = place.address(wave, Integer.BYTES);
      boolean inRange = place.room(wave, size) == size;
      wave.vector(ADDRESS)[0] = (int) address;
      wave.vector(ADDRESS + 1)[0] = (int) (address >> 32);
      for (int i = 0; i < 4; i++) {
        wave.vector(DATA + i)[0] = wave.scalars[data + i];
      }
      wave.setMask(Wave.EXEC, inRange ? 1 : 0);
      try {
        access.execute(wave);
      } finally {
        wave.setMask(Wave.EXEC, exec);
      }
      for (int i = 0; returns && i < size / Integer.BYTES; i++) {
        wave.scalars[data + i] = inRange ? wave.vector(DATA + i)[0] : 0;
      }
    };
  }
}

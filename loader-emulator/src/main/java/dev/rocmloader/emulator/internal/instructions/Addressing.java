package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Type.U32;
import static dev.rocmloader.emulator.internal.operands.Type.U64;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.checks.Reach;
import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Operand.Kind;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.jit.Apart;
import dev.rocmloader.emulator.internal.lanes.VectorRegister;
import dev.rocmloader.emulator.internal.memory.AddressSpace;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;

/**
 * Where a memory instruction's lanes go: a base, plus a vector register, plus a constant.
 *
 * @param register the vector register, or -1 if all lanes have the same offset
 * @param wide whether that is a pair
 */
record Addressing(Space space, ToLongFunction<Wave> base, int register, boolean wide, long offset) {
  /** The kinds of memory. */
  enum Space {
    GLOBAL,
    FLAT,
    LDS,
    SCRATCH
  }

  /** A load or a store, with the data as {@link AddressSpace} lays it out. */
  interface Access {
    void run(Wave wave, int[][] words);
  }

  /** A load from global memory. */
  record GlobalLoad(Addressing from, int size) {
    /** The words hold until the next access. */
    int[][] run(Wave wave) {
      Apart.call(GlobalLoad::load, this, wave);
      return wave.global.loaded();
    }

    private void load(Wave wave) {
      wave.global.load(from.reach(wave, size));
    }
  }

  /** In a buffer's descriptor: each lane's id is added, as only scratch memory has it. */
  private static final int ADDS_LANE_ID = 1 << 23;

  /**
   * Takes the operands that form the address.
   *
   * @param vector the operand with each lane's part
   * @param last the operand after the data, where a scalar part is
   */
  static Addressing take(Syntax syntax, int vector, int last) {
    Operand lanes = syntax.operand(vector);
    int register = lanes.isVector() ? lanes.register() : -1;
    long offset = syntax.number("offset", 0);
    String name = syntax.name();
    switch (name.substring(0, name.indexOf('_'))) {
      case "ds" -> {
        return new Addressing(Space.LDS, wave -> 0, register, false, offset);
      }
      case "flat" -> {
        return new Addressing(Space.FLAT, wave -> 0, register, true, offset);
      }
      case "scratch" -> {
        Scalar base = new Scalar(syntax.operand(last), U32);
        return new Addressing(Space.SCRATCH, base::raw, register, false, offset);
      }
      case "global" -> {
        Operand base = syntax.operand(last);
        return new Addressing(
            Space.GLOBAL, new Scalar(base, U64)::raw, register, base.kind() == Kind.NONE, offset);
      }
      default -> {
        syntax.take("offen");
        return new Addressing(Space.SCRATCH, stackPointer(syntax, last), register, false, offset);
      }
    }
  }

  /**
   * Older chips reach scratch through a buffer, whose scalar offsets count a whole wave's bytes.
   */
  private static ToLongFunction<Wave> stackPointer(Syntax syntax, int index) {
    int descriptor = syntax.operand(index).register();
    Scalar offset = new Scalar(syntax.operand(index + 1), U32);
    return wave -> {
      int bytes = wave.scalars[descriptor] + (int) offset.raw(wave);
      if ((wave.scalars[descriptor + 3] & ADDS_LANE_ID) == 0 || bytes % (4 * wave.size) != 0) {
        throw KernelFault.unknown("a buffer other than its scratch memory");
      }
      return bytes / wave.size;
    };
  }

  /** Takes the hints for caches. True if they ask for what other waves wrote. */
  static boolean takeCachePolicy(Syntax syntax) {
    for (String hint : List.of("slc", "dlc", "nt", "scc", "th", "nv")) {
      syntax.take(hint);
    }
    boolean coherent = false;
    for (String scope : List.of("glc", "sc0", "sc1", "scope")) {
      coherent |= syntax.flag(scope);
    }
    return coherent;
  }

  AddressSpace space(Wave wave) {
    return switch (space) {
      case GLOBAL -> wave.global;
      case FLAT -> wave.flat;
      case LDS -> wave.lds;
      case SCRATCH -> wave.scratch;
    };
  }

  /** Each kind of memory has a class of its own, which keeps the JIT's methods small. */
  Access loading(int size) {
    return switch (space) {
      case LDS ->
          (wave, words) ->
              wave.lds.load(wave.register(register), (int) offset, wave.exec(), size, words);
      case GLOBAL -> {
        GlobalLoad load = new GlobalLoad(this, size);
        yield (wave, words) -> {
          int[][] loaded = load.run(wave);
          for (int i = 0; 4 * i < size; i++) {
            VectorRegister.copy(loaded[i], words[i], wave.exec());
          }
        };
      }

      default -> (wave, words) -> space(wave).load(compute(wave), wave.exec(), size, words);
    };
  }

  Access storing(int size) {
    return switch (space) {
      case LDS ->
          (wave, words) ->
              wave.lds.store(wave.register(register), (int) offset, wave.exec(), size, words);
      case GLOBAL -> {
        BiConsumer<Wave, int[][]> store =
            (wave, words) -> wave.global.store(reach(wave, size), words);
        yield (wave, words) -> Apart.call(store, wave, words);
      }
      default -> (wave, words) -> space(wave).store(compute(wave), wave.exec(), size, words);
    };
  }

  private Reach reach(Wave wave, int size) {
    Reach reach = wave.global.reach;
    long exec = wave.exec();
    if (register >= 0 && exec != 0 && wave.knows(register, wide, exec)) {
      long start = base.applyAsLong(wave) + offset + wave.firstOf(register, wide);
      return reach.set(
          start, wave.register(register).pattern(), exec, size, wave.temporaries.addresses);
    }
    return reach.set(compute(wave), exec, size);
  }

  /** The address of each lane. */
  long[] compute(Wave wave) {
    long[] addresses = wave.temporaries.addresses;
    int count = Wave.span(wave.exec());
    long start = (space == Space.LDS ? 0 : base.applyAsLong(wave)) + offset;
    if (register < 0) {
      Arrays.fill(addresses, 0, count, start);
      return addresses;
    }
    int[] low = wave.read(register);
    if (wide) {
      int[] high = wave.read(register + 1);
      for (int i = 0; i < count; i++) {
        addresses[i] = start + (Integer.toUnsignedLong(low[i]) | (long) high[i] << 32);
      }
    } else {
      for (int i = 0; i < count; i++) {
        addresses[i] = start + Integer.toUnsignedLong(low[i]);
      }
    }
    return addresses;
  }
}

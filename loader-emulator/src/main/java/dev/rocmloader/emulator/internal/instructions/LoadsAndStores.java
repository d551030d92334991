package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Type.I16;
import static dev.rocmloader.emulator.internal.operands.Type.I8;
import static dev.rocmloader.emulator.internal.operands.Type.U16;
import static dev.rocmloader.emulator.internal.operands.Type.U64;
import static dev.rocmloader.emulator.internal.operands.Type.U8;

import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Operand.Kind;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.instructions.Addressing.Access;
import dev.rocmloader.emulator.internal.lanes.VectorRegister;
import dev.rocmloader.emulator.internal.memory.AddressSpace;
import dev.rocmloader.emulator.internal.memory.Operation;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.List;

/** Reads and writes of every kind of memory. */
final class LoadsAndStores {
  private static final String SPACES = "{global,flat,scratch,buffer}";

  private LoadsAndStores() {}

  static void define(Table t) {
    words(t, 1, "{dword,b32}");
    words(t, 2, "{dwordx2,b64}");
    words(t, 3, "{dwordx3,b96}");
    words(t, 4, "{dwordx4,b128}");

    t.define("{global,scratch}_{load,store}_block", LoadsAndStores::block);
    t.define(
        "ds_{read,load,write,store}_addtid_b32 global_{load,store}_{addtid_b32,dword_addtid}",
        LoadsAndStores::byLane);
    partLoads(t, U8, "ubyte", "u8");
    partLoads(t, I8, "sbyte", "i8");
    partLoads(t, U16, "{ushort,short}", "{u16,b16}");
    partLoads(t, I16, "sshort", "i16");
    partStores(t, U8, "byte", "b8");
    partStores(t, U16, "short", "b16");

    t.define(
        "ds_{read2,read2st64,load_2addr,load_2addr_stride64}_{b32,b64}",
        syntax -> twice(syntax, Operation.READ));
    t.define(
        "ds_{write2,write2st64,store_2addr,store_2addr_stride64}_{b32,b64}",
        syntax -> twice(syntax, Operation.WRITE));
  }

  private static String loads(String what) {
    return SPACES + "_load_" + what + " ds_{read,load}_" + what;
  }

  private static String stores(String what) {
    return SPACES + "_store_" + what + " ds_{write,store}_" + what;
  }

  private static void words(Table t, int count, String size) {
    t.define(loads(size), syntax -> load(syntax, count));
    t.define(stores(size), syntax -> store(syntax, count));
  }

  /** The d16 forms fill half a register. gfx11 puts that word before the type. */
  private static void partLoads(Table t, Type type, String older, String newer) {
    for (String name : List.of(older, newer)) {
      t.define(loads(name), syntax -> partLoad(syntax, type, 0, -1));
      t.define(
          loads(name + "_d16") + " " + loads("d16_" + name),
          syntax -> partLoad(syntax, type, 0, 0xffff));
      t.define(
          loads(name + "_d16_hi") + " " + loads("d16_hi_" + name),
          syntax -> partLoad(syntax, type, 16, 0xffff_0000));
    }
  }

  private static void partStores(Table t, Type type, String older, String newer) {
    for (String name : List.of(older, newer)) {
      t.define(stores(name), syntax -> partStore(syntax, type, 0));
      t.define(
          stores(name + "_d16_hi") + " " + stores("d16_hi_" + name),
          syntax -> partStore(syntax, type, 16));
    }
  }

  /** Consecutive registers, for a load to change. */
  static int[][] registers(Wave wave, int first, int count) {
    int[][] words = new int[count][];
    for (int i = 0; i < count; i++) {
      words[i] = wave.vector(first + i);
    }
    return words;
  }

  /** Consecutive registers, as the data of a store. */
  private static int[][] data(Wave wave, int first, int count) {
    int[][] words = new int[count][];
    for (int i = 0; i < count; i++) {
      words[i] = wave.read(first + i);
    }
    return words;
  }

  private static Instruction load(Syntax syntax, int count) {
    int first = syntax.vector(0);
    Addressing at = Addressing.take(syntax, 1, 2);
    if (at.space() == Addressing.Space.GLOBAL) {
      Addressing.GlobalLoad load = new Addressing.GlobalLoad(at, 4 * count);
      return polling(syntax, wave -> assign(wave, first, count, load.run(wave)));
    }
    Access from = at.loading(4 * count);
    return polling(syntax, wave -> from.run(wave, registers(wave, first, count)));
  }

  private static void assign(Wave wave, int first, int count, int[][] loaded) {
    for (int i = 0; i < count; i++) {
      wave.register(first + i).assign(loaded[i], wave.exec());
    }
  }

  private static Instruction partLoad(Syntax syntax, Type type, int shift, int mask) {
    int register = syntax.vector(0);
    Access from = Addressing.take(syntax, 1, 2).loading(type.bits / 8);
    int extension = extension(type);
    int kept = syntax.generation().keepsOtherHalfInLoads() ? ~mask : 0;
    return polling(
        syntax,
        wave -> {
          long exec = wave.exec();
          from.run(wave, wave.temporaries.part);
          insert(
              wave.temporaries.part[0], extension, shift, mask, kept, wave.vector(register), exec);
        });
  }

  // These loops stand apart. In their callers, they would have the JIT compile all of an access at
  // once, which takes it seconds.

  private static void insert(
      int[] loaded, int extension, int shift, int mask, int kept, int[] lanes, long exec) {
    if (Wave.hasNoGaps(exec) && extension == 0 && mask == -1) {
      System.arraycopy(loaded, 0, lanes, 0, Wave.span(exec));
      return;
    }
    if (Wave.hasNoGaps(exec)) {
      for (int lane = 0, count = Wave.span(exec); lane < count; lane++) {
        lanes[lane] =
            (lanes[lane] & kept) | (loaded[lane] << extension >> extension << shift & mask);
      }
      return;
    }
    for (long left = exec; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      lanes[lane] = (lanes[lane] & kept) | (loaded[lane] << extension >> extension << shift & mask);
    }
  }

  private static void extract(int[] lanes, int shift, int[] part) {
    for (int i = 0; i < lanes.length; i++) {
      part[i] = lanes[i] >> shift;
    }
  }

  /** How many bits copy the sign of a loaded value. */
  static int extension(Type type) {
    return type == I8 || type == I16 ? Integer.SIZE - type.bits : 0;
  }

  private static Instruction polling(Syntax syntax, Instruction load) {
    if (!Addressing.takeCachePolicy(syntax)) {
      return load;
    }
    return wave -> {
      load.execute(wave);
      wave.polled();
    };
  }

  private static Instruction store(Syntax syntax, int count) {
    int first = syntax.vector(dataOf(syntax));
    Access to = destination(syntax).storing(4 * count);
    return wave -> to.run(wave, data(wave, first, count));
  }

  private static Instruction partStore(Syntax syntax, Type type, int shift) {
    int register = syntax.vector(dataOf(syntax));
    Access to = destination(syntax).storing(type.bits / 8);
    return wave -> {
      extract(wave.read(register), shift, wave.temporaries.part[0]);
      to.run(wave, wave.temporaries.part);
    };
  }

  /** A store names its address first, unless it goes through a buffer. */
  private static int dataOf(Syntax syntax) {
    return syntax.name().startsWith("buffer_") ? 0 : 1;
  }

  private static Addressing destination(Syntax syntax) {
    Addressing.takeCachePolicy(syntax);
    return Addressing.take(syntax, 1 - dataOf(syntax), 2);
  }

  /** Up to 32 registers, of which M0 has a bit for each. They keep their places in memory. */
  private static Instruction block(Syntax syntax) {
    boolean loads = syntax.name().contains("_load_");
    int first = syntax.vector(loads ? 0 : 1);
    Addressing.takeCachePolicy(syntax);
    Addressing at = Addressing.take(syntax, loads ? 1 : 0, 2);
    return wave -> {
      long[] starts = at.compute(wave).clone();
      for (int left = wave.scalars[Wave.M0]; left != 0; left &= left - 1) {
        int word = Integer.numberOfTrailingZeros(left);
        long[] addresses = Arrays.stream(starts).map(start -> start + 4L * word).toArray();
        if (loads) {
          at.space(wave).load(addresses, wave.exec(), 4, registers(wave, first + word, 1));
        } else {
          at.space(wave).store(addresses, wave.exec(), 4, registers(wave, first + word, 1));
        }
      }
    };
  }

  /** Each lane has the word after its neighbour's, from a scalar base or from M0. */
  private static Instruction byLane(Syntax syntax) {
    boolean lds = syntax.name().startsWith("ds_");
    boolean loads = syntax.name().matches(".*_(read|load)_.*");
    int register = syntax.vector(0);
    Scalar base =
        lds
            ? new Scalar(Operand.of(Kind.SCALAR, Wave.M0), U16)
            : new Scalar(syntax.operand(1), U64);
    int offset = syntax.number("offset", 0);
    Addressing.takeCachePolicy(syntax);
    return wave -> {
      long[] addresses = wave.temporaries.addresses;
      Arrays.setAll(addresses, lane -> base.value(wave) + offset + 4L * lane);
      AddressSpace space = lds ? wave.lds : wave.global;
      if (loads) {
        space.load(addresses, wave.exec(), 4, registers(wave, register, 1));
      } else {
        space.store(addresses, wave.exec(), 4, registers(wave, register, 1));
      }
    };
  }

  /** Two places in LDS, whose offsets count elements, or 64 of them. */
  private static Instruction twice(Syntax syntax, Operation access) {
    int count = Type.in(syntax.name()).get(0).bits / 32;
    int size = 4 * count;
    int stride = size * (syntax.name().matches(".*(st|stride)64.*") ? 64 : 1);
    int firstOffset = stride * syntax.number("offset0", 0);
    int secondOffset = stride * syntax.number("offset1", 0);
    if (access == Operation.READ) {
      int from = syntax.vector(1);
      int target = syntax.vector(0);
      return wave -> {
        int[][] words = registers(wave, target, 2 * count);
        wave.lds.loadTwo(wave.register(from), firstOffset, secondOffset, wave.exec(), size, words);
      };
    }
    int to = syntax.vector(0);
    int first = syntax.vector(1);
    int second = syntax.vector(2);
    return wave -> {
      VectorRegister addresses = wave.register(to);
      wave.lds.store(addresses, firstOffset, wave.exec(), size, data(wave, first, count));
      wave.lds.store(addresses, secondOffset, wave.exec(), size, data(wave, second, count));
    };
  }
}

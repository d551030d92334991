package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;

/** Loads after which neighbouring lanes trade elements, so that rows in memory become columns. */
final class TransposedLoads {
  private static final int DATA = LoadsToLds.DATA;

  private TransposedLoads() {}

  static void define(Table t) {
    t.define("ds_read_b64_tr_{b4,b8,b16} ds_read_b96_tr_b6", TransposedLoads::ofLds);
    t.define("global_load_tr_{b64,b128}", TransposedLoads::ofGlobal);
  }

  /** Each 16 lanes read rows of 16 elements, and each of them gets one column. */
  private static Instruction ofLds(Syntax syntax) {
    String name = syntax.name();
    int bits = Integer.parseInt(name.substring(name.lastIndexOf('b') + 1));
    int size = bits == 6 ? 96 : 64;
    int count = size / bits;
    Instruction load = load(syntax, "ds_read_b" + size, 1);
    Instruction trade =
        LaneBits.writing(
            syntax.vector(0),
            0,
            bits,
            count,
            (wave, lane, row) ->
                LaneBits.of(
                    wave,
                    DATA,
                    (lane & -16) + (16 * row + lane % 16) / count,
                    lane % count * bits,
                    bits));
    return wave -> {
      runWith(wave, wave.allLanes(), load);
      trade.execute(wave);
    };
  }

  /** Each 8 lanes read rows of 8. In a wave of 64, the upper lanes get half of each column. */
  private static Instruction ofGlobal(Syntax syntax) {
    int bits = syntax.name().endsWith("128") ? 16 : 8;
    int target = syntax.vector(0);
    Instruction load = load(syntax, "global_load_b" + 8 * bits, 2);
    LaneBits.Element element =
        (wave, lane, row) ->
            LaneBits.of(wave, DATA, (lane & 24) + lane / 32 * 4 + row, lane % 8 * bits, bits);
    Instruction narrow = LaneBits.writing(target, 0, bits, 8, element);
    Instruction wide = LaneBits.writing(target, 0, bits, 4, element);
    return wave -> {
      runWith(wave, 0xffff_ffffL, load);
      (wave.size == Wave.MOST_LANES ? wide : narrow).execute(wave);
    };
  }

  private static Instruction load(Syntax syntax, String name, int addressOperands) {
    StringBuilder text = new StringBuilder(name + " v" + DATA);
    for (int i = 1; i <= addressOperands; i++) {
      text.append(", ").append(syntax.operandText(i));
    }
    return InstructionSet.translate(text + syntax.takeModifiers(), 0, syntax.generation());
  }

  private static void runWith(Wave wave, long lanes, Instruction load) {
    long exec = wave.exec();
    if (exec != 0 && exec != wave.allLanes()) {
      throw new KernelFault(
          "made a transposing load with inactive lanes, which AMD leaves undefined");
    }
    wave.setMask(Wave.EXEC, exec & lanes);
    try {
      load.execute(wave);
    } finally {
      wave.setMask(Wave.EXEC, exec);
    }
  }
}

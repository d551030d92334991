package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Meaning;
import dev.rocmloader.emulator.internal.jit.Apart;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Accesses through a buffer's descriptor. Lanes outside its range read 0 and write nothing. The
 * others run the global instruction of the same name, and so get the same checks.
 */
final class Buffers implements Instruction {
  private static final Pattern NAME = Pattern.compile("buffer_(load|store|atomic)_(.*)");
  private static final String ADDRESS = "v" + Wave.FIRST_SPARE;

  /** Some bytes of each lane's access, and what to run for the lanes inside and outside. */
  private record Part(int end, Instruction inside, Instruction outside) {}

  private final Generation generation;
  private final BufferAddressing addressing;
  private final Part whole;

  /** A load or store of several words is checked word by word. */
  private final Part[] words;

  private Buffers(Syntax syntax, String action, String what, int data, int first) {
    generation = syntax.generation();
    addressing = new BufferAddressing(syntax, first);
    // The global instruction refuses those that it does not know.
    String policy = syntax.takeModifiers();
    int size = sizeOf(action, what);
    whole = part(action, what, data, 0, size, policy);
    words = new Part[action.equals("atomic") || size <= Integer.BYTES ? 0 : size / Integer.BYTES];
    for (int i = 0; i < words.length; i++) {
      words[i] = part(action, "b32", data + i, Integer.BYTES * i, Integer.BYTES, policy);
    }
  }

  /**
   * The meaning of a name, or null if it is no access through a buffer.
   *
   * @param ofScratch what it means with the descriptor of the wave's scratch memory
   */
  static @Nullable Meaning find(String name, @Nullable Meaning ofScratch) {
    Matcher match = NAME.matcher(name);
    if (!match.matches()) {
      return null;
    }
    return syntax -> {
      if (syntax.flag("lds")) {
        return toLds(syntax, match.group(2));
      }
      boolean mayBeScratch = syntax.generation().hasScratchBuffer() && !syntax.has("idxen");
      Buffers general = new Buffers(syntax, match.group(1), match.group(2), syntax.vector(0), 1);
      if (!mayBeScratch || ofScratch == null) {
        return general;
      }
      Instruction scratch = ofScratch.translate(syntax.untaken());
      return wave -> (general.addressing.isScratch(wave) ? scratch : general).execute(wave);
    };
  }

  /** Older disassemblers print a register for the data, which is not used. */
  private static Instruction toLds(Syntax syntax, String what) {
    int first = syntax.operandCount() - 3;
    syntax.operand(0);
    Buffers load = new Buffers(syntax, "load", what, LoadsToLds.DATA, first);
    return LoadsToLds.of(load, load.whole.end, load.addressing.offset, syntax.generation());
  }

  /** The bytes that a load, store or atomic of this name reaches. */
  static int sizeOf(String action, String what) {
    if (what.matches(".*(x2|64)")) {
      return 8;
    } else if (action.equals("atomic")) {
      return 4;
    }
    return switch (what.replaceAll("_?d16(_hi)?_?", "")) {
      case "byte", "ubyte", "sbyte", "b8", "u8", "i8" -> 1;
      case "short", "ushort", "sshort", "b16", "u16", "i16" -> 2;
      case "dwordx3", "b96" -> 12;
      case "dwordx4", "b128" -> 16;
      default -> 4;
    };
  }

  private Part part(String action, String what, int data, int start, int size, String policy) {
    boolean returns =
        action.equals("load")
            || (action.equals("atomic") && policy.matches(".*(glc|sc0|_RETURN).*"));
    String operands =
        (returns ? "v" + data + ", " : "") + ADDRESS + (action.equals("load") ? "" : ", v" + data);
    Instruction inside =
        instruction(
            "global_" + action + "_" + what + " " + operands + ", off offset:" + start + policy);
    int kept =
        !what.contains("d16") || !generation.keepsOtherHalfInLoads()
            ? 0
            : what.contains("_hi") ? 0xffff : 0xffff_0000;
    Instruction[] zeroes = new Instruction[returns ? (size + 3) / Integer.BYTES : 0];
    for (int i = 0; i < zeroes.length; i++) {
      String register = "v" + (data + i);
      zeroes[i] =
          instruction(
              kept == 0
                  ? "v_mov_b32 " + register + ", 0"
                  : "v_and_b32 " + register + ", 0x" + Integer.toHexString(kept) + ", " + register);
    }
    return new Part(
        start + size,
        inside,
        wave -> {
          for (Instruction zero : zeroes) {
            zero.execute(wave);
          }
        });
  }

  private Instruction instruction(String text) {
    return InstructionSet.translate(text, 0, generation);
  }

  @Override
  public void execute(Wave wave) {
    long exec = wave.exec();
    if (exec != 0 && addressing.locateAtOnce(wave, exec, whole.end)) {
      whole.inside.execute(wave);
    } else {
      Apart.run(() -> runInParts(wave, exec));
    }
  }

  private void runInParts(Wave wave, long exec) {
    int[] room = addressing.locate(wave, exec);
    long inside = BufferAddressing.lanesWith(room, whole.end, exec);
    long partly =
        words.length == 0 ? 0 : BufferAddressing.lanesWith(room, Integer.BYTES, exec & ~inside);
    // A load that is stopped halfway is run again, and may have overwritten its own address.
    int[][] before = partly == 0 ? null : copyOfAddress(wave);
    try {
      run(wave, whole.inside, inside);
      run(wave, whole.outside, exec & ~inside & ~partly);
      for (int i = 0; partly != 0 && i < words.length; i++) {
        long some = BufferAddressing.lanesWith(room, words[i].end, partly);
        run(wave, words[i].inside, some);
        run(wave, words[i].outside, partly & ~some);
      }
    } catch (RuntimeException e) {
      for (int i = 0; before != null && i < before.length; i++) {
        System.arraycopy(before[i], 0, wave.vector(addressing.firstRegister + i), 0, wave.size);
      }
      throw e;
    } finally {
      wave.setMask(Wave.EXEC, exec);
    }
  }

  private int[][] copyOfAddress(Wave wave) {
    return new int[][] {
      wave.vector(addressing.firstRegister).clone(),
      wave.vector(addressing.firstRegister + 1).clone()
    };
  }

  private static void run(Wave wave, Instruction instruction, long lanes) {
    if (lanes != 0) {
      wave.setMask(Wave.EXEC, lanes);
      instruction.execute(wave);
    }
  }
}

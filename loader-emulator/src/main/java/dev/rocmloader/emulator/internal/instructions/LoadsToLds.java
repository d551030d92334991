package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Meaning;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Loads that go straight to LDS, where the lanes' values lie side by side from M0 on. */
final class LoadsToLds {
  /** The registers through which they pass here. */
  static final int DATA = Wave.FIRST_SPARE + 4;

  private static final int ADDRESS = Wave.FIRST_SPARE + 3;
  private static final Pattern NAME =
      Pattern.compile("(?:global|scratch)_load_(?:lds_)?([us]byte|[us]short|dword(?:x[34])?)");

  private LoadsToLds() {}

  /**
   * The meaning of a name, or null if it is no load that can go to LDS.
   *
   * @param plain what it means without the modifier {@code lds}, which later chips have in the name
   */
  static @Nullable Meaning find(String name, @Nullable Meaning plain) {
    Matcher match = NAME.matcher(name);
    if (!match.matches()) {
      return null;
    }
    return syntax ->
        plain == null || syntax.flag("lds")
            ? global(syntax, match.group(1))
            : plain.translate(syntax);
  }

  /** Older disassemblers print a register for the data, which is not used. */
  private static Instruction global(Syntax syntax, String what) {
    int first = Math.max(syntax.operandCount() - 2, 0);
    syntax.operand(0);
    int offset = syntax.number("offset", 0);
    String operands = syntax.operandText(first) + ", " + syntax.operandText(first + 1);
    String load =
        syntax.name().replace("_lds_", "_") + " v" + DATA + ", " + operands + " offset:" + offset;
    return of(
        InstructionSet.translate(load + syntax.takeModifiers(), 0, syntax.generation()),
        Buffers.sizeOf("load", what),
        offset,
        syntax.generation());
  }

  /** Takes the load into {@link #DATA}. Its offset counts in LDS too. */
  static Instruction of(Instruction load, int size, int offset, Generation generation) {
    int bits = 8 * Math.max(size, Integer.BYTES);
    int stride = size > Integer.BYTES ? 16 : Integer.BYTES;
    Instruction store =
        InstructionSet.translate(
            "ds_write_b" + bits + " v" + ADDRESS + ", v" + DATA, 0, generation);
    return wave -> {
      load.execute(wave);
      int[] addresses = wave.vector(ADDRESS);
      for (int lane = 0; lane < wave.size; lane++) {
        addresses[lane] = (wave.scalars[Wave.M0] & 0x3ffff) + offset + stride * lane;
      }
      store.execute(wave);
    };
  }
}

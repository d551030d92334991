package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.InstructionKind;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.emulator.internal.decode.Disassembler;
import dev.rocmloader.emulator.internal.decode.Disassembler.Line;
import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.instructions.InstructionSet;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.wave.Instruction;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A chip's instructions by their bytes. A page of them is also kept by its address, but is compared
 * with memory in each dispatch, so a module that is loaded over another can never run stale code.
 */
public final class Decoder {
  static final int LONGEST = 16;

  private static final int MOST_KEPT = 200_000;
  private static final int MOST_PAGES = 1024;

  private final EmulatedChip chip;
  private final Disassembler disassembler;
  private final Map<Encoding, Line> lines = new ConcurrentHashMap<>();
  private final Map<Encoding, Decoded> decoded = new ConcurrentHashMap<>();
  private final Map<Long, CodePage> pages = new ConcurrentHashMap<>();

  /** An instruction. One that cannot be translated faults when it runs. */
  record Decoded(int size, String text, Instruction instruction, Effects effects) {
    boolean touchesMemory() {
      return effects.kind == InstructionKind.MEMORY || effects.kind == InstructionKind.LDS;
    }
  }

  /** An instruction's bytes. A buffer would do, but its hash makes too many of them collide. */
  private record Encoding(long low, long high, int size) {
    static Encoding of(byte[] code, int offset, int size) {
      long[] halves = new long[2];
      for (int i = 0; i < size; i++) {
        halves[i >> 3] |= (code[offset + i] & 0xffL) << (8 * i);
      }
      return new Encoding(halves[0], halves[1], size);
    }

    @Override
    public int hashCode() {
      return Long.hashCode((low + 31 * high) * 0x9e37_79b9_7f4a_7c15L);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Encoding that
          && low == that.low
          && high == that.high
          && size == that.size;
    }
  }

  public Decoder(EmulatedChip chip, Disassembler disassembler) {
    this.chip = chip;
    this.disassembler = disassembler;
  }

  EmulatedChip chip() {
    return chip;
  }

  /** The page that is at an address now. */
  CodePage page(GlobalMemory memory, long address) {
    if (pages.size() > MOST_PAGES) {
      pages.clear();
    }
    Long number = address / CodePage.SIZE;
    CodePage page = CodePage.around(memory, address, pages.get(number));
    pages.put(number, page);
    return page;
  }

  /** The one that was last found there. */
  @Nullable CodePage knownPage(long address) {
    return pages.get(address / CodePage.SIZE);
  }

  /** Fills in an instruction of a page. */
  Decoded decode(CodePage page, int slot) {
    Decoded instruction = decode(page.bytes, slot * Integer.BYTES);
    page.instructions[slot] = instruction;
    return instruction;
  }

  private Decoded decode(byte[] code, int offset) {
    // No encoding is the start of a longer one.
    int most = Math.min(LONGEST, code.length - offset);
    for (int size = Integer.BYTES; size <= most; size += Integer.BYTES) {
      Encoding key = Encoding.of(code, offset, size);
      Decoded known = decoded.get(key);
      if (known != null) {
        return known;
      }
      Line line = lines.get(key);
      if (line != null) {
        return translate(line, code, offset);
      }
    }
    return translate(disassemble(Arrays.copyOfRange(code, offset, code.length)), code, offset);
  }

  /** Gives the first line, and keeps those after it, which are about to be needed. */
  private Line disassemble(byte[] code) {
    List<Line> found = disassembler.disassemble(chip, code);
    if (found.isEmpty()) {
      throw new KernelFault(
          "reached the bytes "
              + HexFormat.ofDelimiter(" ").formatHex(code, 0, Math.min(code.length, Long.BYTES))
              + ", which this ROCm's disassembler does not read as an instruction");
    }
    if (lines.size() + decoded.size() > MOST_KEPT) {
      lines.clear();
      decoded.clear();
    }
    int offset = 0;
    for (Line line : found) {
      if (line.size() <= LONGEST) {
        lines.put(Encoding.of(code, offset, line.size()), line);
      }
      offset += line.size();
    }
    return found.get(0);
  }

  private Decoded translate(Line line, byte[] code, int offset) {
    Decoded result = translate(line, (int) Encoding.of(code, offset, Integer.BYTES).low);
    if (line.size() <= LONGEST) {
      decoded.put(Encoding.of(code, offset, line.size()), result);
    }
    return result;
  }

  private Decoded translate(Line line, int word) {
    Instruction instruction;
    Effects effects = Effects.UNKNOWN;
    try {
      instruction = InstructionSet.translate(line.text(), word, chip.generation());
      effects = new Effects(line.text(), chip.generation());
    } catch (KernelFault unknown) {
      instruction =
          wave -> {
            throw unknown;
          };
    }
    return new Decoded(line.size(), line.text(), instruction, effects);
  }
}

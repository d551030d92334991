package dev.rocmloader.emulator.internal.decode;

import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import java.util.List;

/** Turns machine code into text. */
public interface Disassembler {
  /** One instruction, and how many bytes it takes. */
  record Line(int size, String text) {}

  /**
   * Gives the instructions at the start of the code, as far as they are sure to follow each other.
   * There are none if its first bytes are no instruction.
   */
  List<Line> disassemble(EmulatedChip chip, byte[] code);
}

package dev.rocmloader.emulator.internal.coverage;

import dev.rocmloader.emulator.internal.chips.Generation;

/**
 * Guesses where an instruction ends, so that one that was seen before need not be disassembled
 * again. The disassembler confirms each guess, and a wrong one only costs time.
 */
final class Lengths {
  private static final int LITERAL = 255;

  private Lengths() {}

  /** In bytes, from the first two words. */
  static int of(int first, int second, Generation generation) {
    if (first >= 0) {
      return hasExtraVectorWord(first, generation) ? 8 : 4;
    } else if (first >>> 30 == 0b10) {
      return hasScalarLiteral(first, generation) ? 8 : 4;
    } else if (generation.isCdna()) {
      return 8;
    }
    boolean longer =
        switch (first >>> 26) {
          case 0b110101, 0b110011 -> // VOP3 and VOP3P
              addsWord(second) || isLiteral(second >> 9) || isLiteral(second >> 18);
          case 0b110010 -> // A dual instruction
              isLiteral(first)
                  || isLiteral(second)
                  || isOneOf(first >> 22 & 0xf, 1, 2)
                  || isOneOf(first >> 17 & 0x1f, 1, 2);
          case 0b111011, 0b110001 -> generation == Generation.RDNA4; // Memory
          default -> false;
        };
    return longer ? 12 : 8;
  }

  /** Multiply-adds with a constant always have one. */
  private static boolean hasExtraVectorWord(int word, Generation generation) {
    int opcode = word >>> 25;
    return addsWord(word)
        || (generation.isCdna()
            ? isOneOf(opcode, 0x17, 0x18) || isOneOf(opcode, 0x24, 0x25)
            : isOneOf(opcode, 0x2c, 0x2d) || isOneOf(opcode, 0x37, 0x38));
  }

  private static boolean hasScalarLiteral(int word, Generation generation) {
    int opcode = word >>> 23 & 0x7f;
    boolean left = (word & 0xff) == LITERAL;
    if (opcode == 0x7d) {
      return left;
    } else if (opcode >= 0x60 && opcode != 0x7e) {
      // s_setreg_imm32_b32
      return opcode == (generation.isCdna() ? 0x74 : generation == Generation.RDNA2 ? 0x75 : 0x73);
    }
    return left || (word >> 8 & 0xff) == LITERAL || isOneOf(opcode, 0x45, 0x46);
  }

  /** A literal, DPP or SDWA. */
  private static boolean addsWord(int source) {
    return isLiteral(source)
        || isOneOf(source & 0x1ff, 0xe9, 0xea)
        || isOneOf(source & 0x1ff, 0xf9, 0xfa);
  }

  private static boolean isLiteral(int source) {
    return (source & 0x1ff) == LITERAL;
  }

  private static boolean isOneOf(int value, int one, int other) {
    return value == one || value == other;
  }
}

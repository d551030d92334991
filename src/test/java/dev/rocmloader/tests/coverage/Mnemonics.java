package dev.rocmloader.tests.coverage;

import dev.rocmloader.core.internal.disassembly.WorkerDisassembler;
import dev.rocmloader.core.internal.disassembly.WorkerDisassembler.Extent;
import dev.rocmloader.core.internal.disassembly.WorkerDisassembler.Line;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds every mnemonic that the disassembler knows, by trying each opcode of each encoding. */
final class Mnemonics {
  /** An instruction's text, and the first word of its encoding. */
  record Sample(String text, int word) {}

  /** The fixed bits, the opcode's place and its width, for the encodings of all generations. */
  private static final int[][] ENCODINGS = {
    {0x00000100, 25, 6},
    {0x7c000100, 17, 8},
    {0x7e000100, 9, 8},
    {0x7e000000, 9, 8}, // vector
    {0x80000000, 23, 7},
    {0xbe800000, 8, 8},
    {0xbf000000, 16, 8}, // scalar
    {0xc0020000, 18, 8},
    {0xc0000000, 18, 8},
    {0xf4000000, 18, 8},
    {0xf4000000, 13, 8}, // scalar memory
    {0xd0000000, 16, 10},
    {0xd4000000, 16, 10},
    {0xd400007e, 16, 8},
    {0xcc000000, 16, 10}, // long
    {0xd3804000, 16, 7},
    {0xcc004000, 16, 7},
    {0xc8000100, 17, 9}, // packed and dual
    {0xd8000000, 17, 9},
    {0xd8020000, 18, 8},
    {0xd8010000, 17, 8}, // LDS and GDS
    {0xdc000000, 16, 9},
    {0xdc004000, 18, 7},
    {0xdc008000, 18, 7},
    {0xdc024000, 18, 7}, // flat
    {0xe0000000, 18, 8},
    {0xe0010000, 18, 8},
    {0xe8b00000, 15, 4}, // buffers
    {0xf0000100, 18, 8},
    {0xf8000000, 0, 0},
    {0xc400007c, 14, 8}, // images, exports, gfx12's buffers
    {0xec00007c, 14, 8},
    {0xed00007c, 14, 8},
    {0xee00007c, 14, 8},
    {0xee10007c, 14, 8}
  };

  /** Second words. Each instruction needs vector registers in some fields, and zeros in others. */
  private static final int[] OPERANDS = {
    0,
    0x100,
    0x20100,
    0x4020100,
    0x1c020100,
    0x1a0100,
    0x1aa0100,
    0x7c0000,
    0x7d0000,
    0x7f0000,
    0x200000,
    0x800000
  };

  private static final int SIZE = 12;
  private static final WorkerDisassembler DISASSEMBLER = new WorkerDisassembler();

  private Mnemonics() {}

  /** Some instructions for each mnemonic, which lacks the suffix of its encoding. */
  static Map<String, Set<Sample>> of(String chip) {
    Map<String, Set<Sample>> found = new TreeMap<>();
    for (int[] encoding : ENCODINGS) {
      List<int[]> words = new ArrayList<>();
      for (int opcode = 0; opcode < 1 << encoding[2]; opcode++) {
        for (int second : encoding[0] >>> 30 == 0b11 ? OPERANDS : new int[] {0}) {
          words.add(new int[] {encoding[0] | opcode << encoding[1], second});
        }
      }
      read(chip, words, found);
    }
    return found;
  }

  private static void read(String chip, List<int[]> words, Map<String, Set<Sample>> found) {
    ByteBuffer code = ByteBuffer.allocate(SIZE * words.size() + 8).order(ByteOrder.LITTLE_ENDIAN);
    words.forEach(pair -> code.putInt(pair[0]).putInt(pair[1]).putInt(0));
    List<Line> lines =
        DISASSEMBLER.lines(NativeRuntime.installation(), chip, code.array(), Extent.EVERYTHING);
    if (lines == null) {
      // It crashed on one of them.
      if (words.size() > 1) {
        read(chip, words.subList(0, words.size() / 2), found);
        read(chip, words.subList(words.size() / 2, words.size()), found);
      }
      return;
    }
    int at = 0;
    for (Line line : lines) {
      String text = line.text().strip();
      if (at % SIZE == 0 && at < SIZE * words.size() && !text.isEmpty()) {
        String name = text.split(" ", 2)[0].replaceFirst("(_e32|_e64)?(_sdwa|_dpp)?$", "");
        found
            .computeIfAbsent(name, unused -> new LinkedHashSet<>())
            .add(new Sample(text, code.getInt(at)));
      }
      at += line.size();
    }
    if (at < SIZE * words.size()) {
      read(chip, words.subList(Math.max(at / SIZE, 1), words.size()), found);
    }
  }
}

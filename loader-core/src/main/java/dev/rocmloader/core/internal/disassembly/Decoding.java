package dev.rocmloader.core.internal.disassembly;

import dev.rocmloader.core.internal.disassembly.WorkerDisassembler.Extent;
import dev.rocmloader.core.internal.disassembly.WorkerDisassembler.Line;
import dev.rocmloader.core.internal.discovery.Installation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Takes a function through the disassembler in pieces, and around the words that crash it. */
public final class Decoding {
  private static final WorkerDisassembler DISASSEMBLER = new WorkerDisassembler();
  private static final int PIECE = 32 << 10;

  /** No instruction is longer. */
  private static final int LONGEST = 32;

  /** Each costs a new worker. */
  private static final int MOST_CRASHES = 8;

  private Decoding() {}

  /** Returns lines whose sizes add up to the code's. A word that is no instruction has no text. */
  public static List<Line> lines(
      Installation installation, String processor, String name, byte[] code) {
    List<Line> all = new ArrayList<>();
    int crashes = 0;
    // After a crash, instructions go one at a time until the one that caused it is found.
    int singlyUntil = 0;
    for (int at = 0; at < code.length; ) {
      boolean singly = at < singlyUntil;
      int end = at + Math.min(code.length - at, singly ? LONGEST : PIECE);
      byte[] piece = Arrays.copyOfRange(code, at, end);
      List<Line> lines =
          DISASSEMBLER.lines(
              installation, processor, piece, singly ? Extent.ONE_INSTRUCTION : Extent.EVERYTHING);
      if (lines == null && !singly) {
        singlyUntil = end;
        continue;
      } else if (lines == null) {
        if (++crashes > MOST_CRASHES) {
          throw new IllegalArgumentException(
              ("Cannot disassemble %s: more than %s of its words crash the disassembler, so it is"
                      + " damaged or is not code for %s.")
                  .formatted(name, MOST_CRASHES, processor));
        }
        lines = List.of(new Line(Math.min(Integer.BYTES, piece.length), ""));
        singlyUntil = 0;
      }
      for (Line line : lines) {
        if (!singly && end < code.length && end - at < LONGEST) {
          break; // It may go on in the next piece.
        }
        all.add(line);
        at += line.size();
      }
    }
    return all;
  }
}

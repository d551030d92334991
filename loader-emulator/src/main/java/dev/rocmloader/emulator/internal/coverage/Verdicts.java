package dev.rocmloader.emulator.internal.coverage;

import dev.rocmloader.core.internal.disassembly.Decoding;
import dev.rocmloader.core.internal.disassembly.WorkerDisassembler;
import dev.rocmloader.core.internal.disassembly.WorkerDisassembler.Extent;
import dev.rocmloader.core.internal.disassembly.WorkerDisassembler.Line;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.emulator.internal.instructions.InstructionSet;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the emulator says to each instruction of a chip. It is asked once for each encoding. */
final class Verdicts {
  /**
   * The answer for an instruction.
   *
   * @param lacks what the emulator says of it, or nothing if it runs
   */
  record Verdict(String lacks, String text) {}

  static final Verdict RUNS = new Verdict("", "");

  /** It runs, and leads to another function. */
  static final Verdict CALLS = new Verdict("", "s_swappc_b64");

  /** Up to three words, with zeros after them. No encoding is the start of a longer one. */
  private record Encoding(int size, int first, int second, int third) {
    @Override
    public int hashCode() {
      return (first * 0x9e3779b1 + second) * 0x85ebca6b + third;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Encoding that
          && first == that.first
          && second == that.second
          && third == that.third;
    }
  }

  private static final WorkerDisassembler DISASSEMBLER = new WorkerDisassembler();
  private static final int AT_ONCE = 4096;

  private final EmulatedChip chip;
  private final Map<Encoding, Verdict> known = new HashMap<>();

  Verdicts(EmulatedChip chip) {
    this.chip = chip;
  }

  int distinct() {
    return known.size();
  }

  /** The verdicts on a function's instructions, other than {@link #RUNS}. */
  Set<Verdict> on(String name, byte[] code) {
    ByteBuffer words = littleEndian(Arrays.copyOf(code, code.length + 12));
    Set<Verdict> found = new LinkedHashSet<>();
    Set<Encoding> fresh = new LinkedHashSet<>();
    for (int at = 0; at < code.length; ) {
      int first = words.getInt(at);
      int second = words.getInt(at + 4);
      int size = Lengths.of(first, second, chip.generation());
      Encoding encoding =
          new Encoding(size, first, size > 4 ? second : 0, size > 8 ? words.getInt(at + 8) : 0);
      Verdict verdict = known.get(encoding);
      if (verdict == null) {
        fresh.add(encoding);
      } else if (!verdict.text.isEmpty()) {
        found.add(verdict);
      }
      at += size;
    }
    List<Encoding> all = new ArrayList<>(fresh);
    for (int i = 0; i < all.size(); i += AT_ONCE) {
      if (!learn(all.subList(i, Math.min(all.size(), i + AT_ONCE)))) {
        return onEach(name, code);
      }
    }
    all.forEach(encoding -> found.add(known.get(encoding)));
    found.remove(RUNS);
    return found;
  }

  /** False if the disassembler does not read the encodings as they were guessed. */
  private boolean learn(List<Encoding> encodings) {
    byte[] bytes = new byte[12 * encodings.size()];
    ByteBuffer code = littleEndian(bytes);
    for (Encoding each : encodings) {
      int at = code.position();
      code.putInt(each.first).putInt(each.second).putInt(each.third).position(at + each.size);
    }
    for (int done = 0, at = 0; done < encodings.size(); ) {
      byte[] rest = Arrays.copyOfRange(bytes, at, code.position());
      List<Line> lines =
          DISASSEMBLER.lines(NativeRuntime.installation(), chip.name(), rest, Extent.EVERYTHING);
      if (lines == null) {
        return false;
      }
      for (Line line : lines) {
        Encoding encoding = encodings.get(done++);
        if (line.size() != encoding.size) {
          return false;
        }
        known.put(encoding, judge(line, encoding.first));
        at += line.size();
      }
    }
    return true;
  }

  /** The slow way, which needs no guess. */
  private Set<Verdict> onEach(String name, byte[] code) {
    ByteBuffer words = littleEndian(Arrays.copyOf(code, code.length + 4));
    Set<Verdict> found = new LinkedHashSet<>();
    int at = 0;
    for (Line line : Decoding.lines(NativeRuntime.installation(), chip.name(), name, code)) {
      found.add(judge(line, words.getInt(at)));
      at += line.size();
    }
    found.remove(RUNS);
    return found;
  }

  private Verdict judge(Line line, int word) {
    String text = line.text().strip();
    if (text.isEmpty()) {
      return new Verdict("has bytes that are no instruction", ".long 0x%08x".formatted(word));
    } else if (text.equals("s_code_end")) {
      return RUNS; // Padding, which is never reached.
    }
    try {
      InstructionSet.translate(text, word, chip.generation());
      return text.startsWith("s_swappc") || text.startsWith("s_setpc") ? CALLS : RUNS;
    } catch (KernelFault unknown) {
      return new Verdict(String.valueOf(unknown.getMessage()), text);
    }
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}

package dev.rocmloader.hip;

import dev.rocmloader.core.internal.disassembly.Decoding;
import dev.rocmloader.core.internal.disassembly.WorkerDisassembler.Line;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.internal.loading.MachineCode;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/**
 * The instructions of one kernel or device function, as {@code llvm-objdump} prints them. The
 * installed ROCm decodes them in a worker process, and needs no GPU.
 */
public final class Disassembly {
  /**
   * One instruction.
   *
   * @param address in the code object; in one that is not linked, the offset in its section
   * @param encoding its 32-bit words in hexadecimal, with spaces between them
   * @param text in assembly. A word that is no instruction is a {@code .long}.
   */
  public record Instruction(long address, String encoding, String text) {
    @Override
    public String toString() {
      String padding = " ".repeat(Math.max(1, TEXT_WIDTH - text.length()));
      return text + padding + "// " + UPPER.toHexDigits(address, 12) + ": " + encoding;
    }
  }

  private static final int TEXT_WIDTH = 59;
  private static final HexFormat UPPER = HexFormat.of().withUpperCase();

  private final String processor;
  private final MachineCode code;

  private Disassembly(String processor, MachineCode code) {
    this.processor = processor;
    this.code = code;
  }

  /**
   * Returns an image's functions, in the order of their addresses. Code without a symbol has a name
   * such as {@code .text+0x100}. They can be used after the image's binary is closed.
   *
   * @throws IllegalArgumentException if the image is damaged, or is not AMD machine code
   */
  public static List<Disassembly> of(Image image) {
    Image.Format format = image.format();
    if (format != Image.Format.CODE_OBJECT && format != Image.Format.RELOCATABLE) {
      throw new IllegalArgumentException(
          "Cannot disassemble "
              + image
              + ": it is not AMD machine code."
              + switch (format) {
                case CUBIN -> " Use nvdisasm for a cubin.";
                case BITCODE -> " Use llvm-dis for bitcode.";
                default -> "";
              });
    }
    String processor = image.target().processor();
    return MachineCode.of(image.toString(), image.bytes()).stream()
        .map(function -> new Disassembly(processor, function))
        .toList();
  }

  /**
   * Finds a kernel or function by its symbol, or by a name expression that it was compiled with.
   *
   * @throws IllegalArgumentException also if the image has no such function
   */
  public static Disassembly of(Image image, String name) {
    String symbol = image.loweredNames().getOrDefault(name, name);
    List<Disassembly> all = of(image);
    for (Disassembly function : all) {
      if (function.name().equals(symbol)) {
        return function;
      }
    }
    throw new IllegalArgumentException(
        "There is no function \"%s\" in %s. It has %s%s"
            .formatted(
                name,
                image,
                all.stream().limit(20).map(Disassembly::name).toList(),
                all.size() > 20 ? " and more." : "."));
  }

  /** Returns the function's symbol. */
  public String name() {
    return code.name();
  }

  /** Returns the address of the first instruction. */
  public long address() {
    return code.address();
  }

  /**
   * Decodes the function, anew on each call.
   *
   * @throws IllegalArgumentException if the installed ROCm does not know the chip, or the function
   *     has more than 8 words that crash its disassembler
   * @throws dev.rocmloader.core.UnavailableException if there is no ROCm, or no worker can start
   */
  public List<Instruction> instructions() {
    byte[] bytes = code.bytes();
    List<Instruction> instructions = new ArrayList<>();
    int at = 0;
    for (Line line : Decoding.lines(NativeRuntime.installation(), processor, code.name(), bytes)) {
      String text = line.text().isEmpty() ? data(bytes, at, line.size()) : line.text().strip();
      instructions.add(new Instruction(code.address() + at, words(bytes, at, line.size()), text));
      at += line.size();
    }
    return List.copyOf(instructions);
  }

  private static String data(byte[] bytes, int at, int size) {
    return size == Integer.BYTES
        ? ".long 0x" + words(bytes, at, size).toLowerCase(Locale.ROOT)
        : ".byte " + HexFormat.ofDelimiter(", ").withPrefix("0x").formatHex(bytes, at, at + size);
  }

  private static String words(byte[] bytes, int start, int size) {
    StringBuilder words = new StringBuilder();
    for (int word = start; word < start + size; word += Integer.BYTES) {
      words.append(word == start ? "" : " ");
      for (int at = Math.min(word + Integer.BYTES, start + size) - 1; at >= word; at--) {
        UPPER.toHexDigits(words, bytes[at]);
      }
    }
    return words.toString();
  }

  @Override
  public String toString() {
    return HexFormat.of().toHexDigits(code.address()) + " <" + code.name() + '>';
  }
}

package dev.rocmloader.emulator.internal.decode;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.memory.FlatMemory;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An operand as the disassembler prints it, such as {@code -|v3.h|} or {@code s[4:5]}.
 *
 * @param number a register's index, an integer, or the bits of a double
 * @param high whether it is a register's upper 16 bits
 */
public record Operand(
    Kind kind, long number, boolean high, boolean negated, boolean absolute, boolean signExtended) {

  /** What an operand is. */
  public enum Kind {
    VECTOR,
    SCALAR,
    /** A constant that has this value at any width. */
    INTEGER,
    /** A constant whose bits depend on the operand's type. */
    REAL,
    /** 32 bits that follow the instruction. */
    LITERAL,
    SCC,
    /** {@code null} or {@code off}: it reads as 0, and a write is dropped. */
    NONE
  }

  private static final Pattern REGISTER =
      Pattern.compile("(v|a|s|ttmp)(?:(\\d{1,3})(\\.[lh])?|\\[(\\d{1,3}):\\d+])");
  private static final Pattern WRAPPED = Pattern.compile("(neg|abs|sext|lit)\\((.*)\\)");
  private static final Pattern NUMBER = Pattern.compile("-?(0x\\p{XDigit}+|\\d+(\\.\\d+)?)");

  private static final Map<String, Integer> NAMED =
      Map.of(
          "flat_scratch",
          Wave.FLAT_SCRATCH,
          "xnack_mask",
          104,
          "vcc",
          Wave.VCC,
          "m0",
          Wave.M0,
          "exec",
          Wave.EXEC);

  private static final Map<String, Long> APERTURES =
      Map.of(
          "src_shared_base",
          FlatMemory.LDS_APERTURE,
          "src_shared_limit",
          FlatMemory.LDS_APERTURE + 0xffff_ffffL,
          "src_private_base",
          FlatMemory.SCRATCH_APERTURE,
          "src_private_limit",
          FlatMemory.SCRATCH_APERTURE + 0xffff_ffffL);

  public static Operand of(Kind kind, long number) {
    return new Operand(kind, number, false, false, false, false);
  }

  static Operand parse(String text) {
    Matcher register = REGISTER.matcher(text);
    if (register.matches()) {
      return register(register);
    }
    if (NUMBER.matcher(text).matches()) {
      return constant(text);
    }
    Matcher wrapped = WRAPPED.matcher(text);
    if (wrapped.matches()) {
      return parse(wrapped.group(2)).with(wrapped.group(1));
    }
    if (text.startsWith("-")) {
      return parse(text.substring(1)).with("neg");
    }
    if (text.length() > 2 && text.startsWith("|") && text.endsWith("|")) {
      return parse(text.substring(1, text.length() - 1)).with("abs");
    }
    return named(text);
  }

  private static Operand register(Matcher match) {
    int index = Integer.parseInt(match.group(match.group(2) != null ? 2 : 4));
    Operand whole =
        switch (match.group(1)) {
          case "v" -> of(Kind.VECTOR, index);
          case "a" -> of(Kind.VECTOR, Wave.FIRST_ACCUMULATOR + index);
          case "s" -> of(Kind.SCALAR, index);
          default -> of(Kind.SCALAR, Wave.TTMP + index);
        };
    return new Operand(whole.kind, whole.number, ".h".equals(match.group(3)), false, false, false);
  }

  private static Operand constant(String text) {
    if (text.startsWith("0x")) {
      return of(Kind.LITERAL, Syntax.integer(text));
    }
    if (!text.contains(".")) {
      return of(Kind.INTEGER, Syntax.integer(text));
    }
    return of(Kind.REAL, Double.doubleToRawLongBits(Double.parseDouble(text)));
  }

  private static Operand named(String text) {
    Integer register = NAMED.get(text.replaceFirst("_(lo|hi)$", ""));
    if (register != null) {
      return of(Kind.SCALAR, register + (text.endsWith("_hi") ? 1L : 0L));
    }
    Long aperture = APERTURES.get(text);
    if (aperture != null) {
      return of(Kind.INTEGER, aperture);
    }
    return switch (text) {
      case "null", "off" -> of(Kind.NONE, 0);
      case "src_scc", "scc" -> of(Kind.SCC, 0);
      default -> throw KernelFault.unknown("the operand " + text);
    };
  }

  private Operand with(String modifier) {
    return new Operand(
        kind,
        number,
        high,
        negated ^ modifier.equals("neg"),
        absolute || modifier.equals("abs"),
        signExtended || modifier.equals("sext"));
  }

  public int register() {
    return (int) number;
  }

  public boolean isVector() {
    return kind == Kind.VECTOR;
  }

  /** The upper register of a pair, or the upper 32 bits of a constant. */
  public Operand upperWord() {
    return switch (kind) {
      case VECTOR, SCALAR -> of(kind, number + 1);
      case INTEGER -> of(kind, number >> 32);
      default -> of(Kind.NONE, 0);
    };
  }
}

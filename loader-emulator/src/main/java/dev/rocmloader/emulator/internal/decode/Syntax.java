package dev.rocmloader.emulator.internal.decode;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.Generation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text of one instruction, taken apart. Whoever gives it a meaning takes each operand and
 * modifier that it understands, and {@link #requireAllTaken} refuses the rest.
 */
public final class Syntax {
  private static final Pattern ENCODING = Pattern.compile("(_e32|_e64)?(_sdwa|_dpp)?$");

  private final Generation generation;
  private final String text;
  private final int word;
  private final String mnemonic;
  private final String name;
  private final List<String> operands = new ArrayList<>();
  private final BitSet taken = new BitSet();
  private final Map<String, String> modifiers = new LinkedHashMap<>();

  /** Parses a line, of which {@code word} is the first 32 bits of the encoding. */
  public Syntax(String text, int word, Generation generation) {
    this.generation = generation;
    this.text = text;
    this.word = word;
    if (text.contains("/*")) {
      throw new KernelFault(
          "has an instruction with an operand that the disassembler calls invalid");
    }
    List<String> words = split(text.strip());
    mnemonic = words.get(0);
    name = ENCODING.matcher(mnemonic).replaceFirst("");
    // A few instructions have modifiers and no operands.
    boolean operand = words.size() > 1 && !words.get(1).matches("gds|offset:.*");
    for (String each : words.subList(1, words.size())) {
      if (operand) {
        operand = each.endsWith(",");
        operands.add(operand ? each.substring(0, each.length() - 1) : each);
      } else {
        String[] parts = each.split(":", 2);
        modifiers.put(parts[0], parts.length == 2 ? parts[1] : "");
      }
    }
  }

  /** Splits at the spaces that are outside brackets. */
  private static List<String> split(String text) {
    List<String> words = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
      if (depth == 0 && c == ' ') {
        if (i > start) {
          words.add(text.substring(start, i));
        }
        start = i + 1;
      }
    }
    words.add(text.substring(start));
    return words;
  }

  /** The same instruction with nothing taken, for one that has two meanings. */
  public Syntax untaken() {
    return new Syntax(text, word, generation);
  }

  public Generation generation() {
    return generation;
  }

  /** The mnemonic, without the suffix that names its encoding. */
  public String name() {
    return name;
  }

  /** Whether the instruction also exists in another encoding. */
  public boolean namesItsEncoding() {
    return !name.equals(mnemonic);
  }

  /** The first 32 bits, for the few fields that the text hides or spells in many ways. */
  public int word() {
    return word;
  }

  public int operandCount() {
    return operands.size();
  }

  public String operandText(int index) {
    if (index < 0 || index >= operands.size()) {
      throw KernelFault.unknown("a form of " + name + " with " + operands.size() + " operands");
    }
    taken.set(index);
    return operands.get(index);
  }

  public Operand operand(int index) {
    return Operand.parse(operandText(index));
  }

  /** The index of an operand that must be a vector register. */
  public int vector(int index) {
    Operand operand = operand(index);
    if (!operand.isVector() || operand.high()) {
      throw KernelFault.unknown("a form of " + name + " with " + operands.get(index));
    }
    return operand.register();
  }

  /** Takes a modifier, and gives what follows its colon, or null if it is absent. */
  public @Nullable String take(String modifier) {
    return modifiers.remove(modifier);
  }

  /** Whether a modifier is there. It is not taken. */
  public boolean has(String modifier) {
    return modifiers.containsKey(modifier);
  }

  public boolean hasModifiers() {
    return !modifiers.isEmpty();
  }

  /** Takes the modifiers that are left, and gives their text, with a space before each. */
  public String takeModifiers() {
    StringBuilder rest = new StringBuilder();
    modifiers.forEach(
        (key, value) -> rest.append(' ').append(key).append(value.isEmpty() ? "" : ":" + value));
    modifiers.clear();
    return rest.toString();
  }

  public boolean flag(String modifier) {
    return take(modifier) != null;
  }

  public int number(String modifier, int absent) {
    String value = take(modifier);
    return value == null ? absent : (int) integer(value);
  }

  /** A decimal or hexadecimal number of up to 64 bits. */
  static long integer(String text) {
    try {
      return text.startsWith("0x")
          ? Long.parseUnsignedLong(text.substring(2), 16)
          : Long.decode(text);
    } catch (NumberFormatException e) {
      throw KernelFault.unknown("the value \"" + text + '"');
    }
  }

  /** Takes a modifier such as {@code quad_perm:[1,0,3,2]}. It is empty if absent. */
  public int[] list(String modifier) {
    String value = take(modifier);
    return value == null
        ? new int[0]
        : Arrays.stream(value.replaceAll("[\\[\\]]", "").split(",", -1))
            .mapToInt(entry -> (int) integer(entry))
            .toArray();
  }

  /** Takes a list of zeros and ones, and gives its first entry as bit 0. */
  public int bits(String modifier, int absent) {
    int[] entries = list(modifier);
    int bits = 0;
    for (int i = 0; i < entries.length; i++) {
      bits |= entries[i] << i;
    }
    return entries.length == 0 ? absent : bits;
  }

  /** For an instruction that has no effect here, whatever follows it. */
  public void takeAll() {
    taken.set(0, operands.size());
    modifiers.clear();
  }

  public void requireAllTaken() {
    if (!modifiers.isEmpty()) {
      throw KernelFault.unknown("the modifier " + modifiers.keySet().iterator().next());
    }
    if (taken.cardinality() < operands.size()) {
      throw KernelFault.unknown("the operand " + operands.get(taken.nextClearBit(0)));
    }
  }
}

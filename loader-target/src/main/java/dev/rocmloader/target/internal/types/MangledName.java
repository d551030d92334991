package dev.rocmloader.target.internal.types;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.target.internal.types.Signature.Parameter;
import dev.rocmloader.target.internal.types.SourceType.Kind;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the symbol of a C++ function, by the Itanium ABI. It knows what kernels commonly have, and
 * gives up on lambdas, expressions and the like.
 */
public final class MangledName {
  private static final int LONGEST = 1 << 14;
  private static final int DEEPEST = 100;
  private static final Pattern CUDA_VECTOR = Pattern.compile("(u?int|float|double)[24]");

  /** Device code has the long of its host. */
  private static final int LONG_BYTES = File.separatorChar == '\\' ? 4 : 8;

  /** A type or a part of a name, as it is printed and what it means. */
  private record Part(String text, SourceType type, boolean isConst) {
    static Part named(String text) {
      SourceType known = KnownTypes.shortFloat(text);
      boolean cudaVector = CUDA_VECTOR.matcher(text).matches();
      SourceType otherwise =
          cudaVector ? KnownTypes.spelt(text, false) : new SourceType(Kind.UNKNOWN, text, 0);
      return new Part(text, known != null ? known : otherwise, false);
    }

    static Part number(Kind kind, String text, int size) {
      return new Part(text, new SourceType(kind, text, size), false);
    }
  }

  /** One character for each byte, since that is what the lengths count. */
  private final String symbol;

  private final List<Part> substitutions = new ArrayList<>();

  /** Those of the last template in the function's own name. */
  private List<Part> arguments = List.of();

  private boolean isTemplate;
  private int at = "_Z".length();
  private int depth;

  private MangledName(String symbol) {
    this.symbol = new String(symbol.getBytes(UTF_8), ISO_8859_1);
  }

  /** The function's name with its namespaces and template arguments, or null. */
  public static @Nullable String name(String symbol) {
    try {
      return symbol.startsWith("_Z") ? new MangledName(symbol).name(true).text : null;
    } catch (IllegalArgumentException | IndexOutOfBoundsException unknown) {
      return null;
    }
  }

  /** Null if the symbol is not mangled, or is beyond this class. */
  public static @Nullable Signature signature(String symbol) {
    try {
      return symbol.startsWith("_Z") ? new MangledName(symbol).function(symbol) : null;
    } catch (IllegalArgumentException | IndexOutOfBoundsException unknown) {
      return null;
    }
  }

  /** As much of the source's spelling as is known, or else the symbol itself. */
  public static String readable(String symbol) {
    return String.valueOf(
        Stream.of(signature(symbol), name(symbol), symbol)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow());
  }

  /** The function's name, or else the symbol itself. */
  public static String nameOrSymbol(String symbol) {
    return Objects.requireNonNullElse(name(symbol), symbol);
  }

  private Signature function(String original) {
    String name = name(true).text;
    if (isTemplate) {
      type(); // Its result.
    }
    List<Parameter> parameters = new ArrayList<>();
    do {
      Part part = type();
      if (part.type.kind != Kind.VOID) {
        parameters.add(new Parameter("", part.text, part.type));
      }
    } while (at < symbol.length() && symbol.charAt(at) != '.');
    return new Signature(original, name, parameters);
  }

  /** Each prefix of a name can be substituted later, and so can the whole name of a type. */
  private Part name(boolean ofFunction) {
    boolean nested = skip("N");
    Part name = null;
    if (skip("St")) {
      name = Part.named("std");
    } else if (symbol.charAt(at) == 'S') {
      name = substitution();
    }
    boolean more = nested || name == null || name.text.equals("std") || symbol.startsWith("I", at);
    while (more) {
      boolean template = name != null && skip("I");
      name =
          name != null && template
              ? withArguments(name, ofFunction)
              : Part.named(scope(name, identifier()));
      isTemplate = ofFunction ? template : isTemplate;
      more = nested ? !skip("E") : !template && symbol.startsWith("I", at);
      if (more || !ofFunction) {
        remember(name);
      }
    }
    return Objects.requireNonNull(name);
  }

  /** An unnamed namespace is left out, as it is where the source names the function. */
  private static String scope(@Nullable Part outer, String name) {
    String inner = name.startsWith("_GLOBAL__N") ? "" : name;
    return outer == null || outer.text.isEmpty()
        ? inner
        : outer.text + (inner.isEmpty() ? "" : "::") + inner;
  }

  private Part withArguments(Part template, boolean ofFunction) {
    List<Part> given = arguments();
    arguments = ofFunction ? given : arguments;
    String text =
        given.stream().map(Part::text).collect(Collectors.joining(", ", template.text + "<", ">"));
    if (template.text.equals("HIP_vector_type")
        && given.size() == 2
        && given.get(1).text.matches("[124]")) {
      SourceType lane = given.get(0).type;
      long count = Long.parseLong(given.get(1).text);
      return new Part(
          lane.name + count,
          KnownTypes.vector(lane.name + count, lane, count, count * lane.size),
          false);
    }
    return Part.named(text);
  }

  private List<Part> arguments() {
    List<Part> all = new ArrayList<>();
    while (!skip("E")) {
      if (skip("J")) {
        require(++depth < DEEPEST);
        all.add(Part.named(arguments().stream().map(Part::text).collect(Collectors.joining(", "))));
        depth--;
      } else if (skip("L")) {
        boolean truth = type().type.kind == Kind.BOOLEAN;
        int end = symbol.indexOf('E', at);
        String value = symbol.substring(at, end).replace('n', '-');
        at = end + 1;
        all.add(Part.named(truth ? String.valueOf(value.equals("1")) : value));
      } else {
        all.add(type());
      }
    }
    return all;
  }

  private Part type() {
    require(++depth < DEEPEST);
    Part type = builtIn();
    if (type == null) {
      char first = symbol.charAt(at);
      type =
          first == 'N' || first == 'S' || Character.isDigit(first)
              ? name(false)
              : remember(compound());
    }
    depth--;
    return type;
  }

  private Part compound() {
    if (skip("P") || skip("R")) {
      String sign = symbol.charAt(at - 1) == 'P' ? "*" : "&";
      Part to = type();
      return new Part(to.text + sign, SourceType.pointer(to.type, to.isConst), false);
    } else if (skip("T")) {
      Part argument = arguments.get(index(10));
      if (!skip("I")) {
        return argument;
      }
      return withArguments(remember(argument), false);
    } else if (skip("A") || skip("Dv")) {
      boolean vector = symbol.charAt(at - 1) == 'v';
      long count = index(10) - 1L;
      Part lane = type();
      SourceType array = SourceType.array(lane.type, vector && count == 3 ? 4 : count);
      return new Part(lane.text + "[" + count + "]", array, lane.isConst);
    }
    int start = at;
    skip("r");
    skip("V");
    boolean isConst = skip("K");
    require(at > start);
    Part plain = type();
    boolean shown = isConst && !plain.isConst && !plain.type.isPointer();
    return new Part((shown ? "const " : "") + plain.text, plain.type, isConst || plain.isConst);
  }

  private @Nullable Part builtIn() {
    if (skip("DF16_") || skip("Dh")) {
      return Part.named("_Float16");
    } else if (skip("DF16b") || skip("u6__bf16")) {
      return Part.named("__bf16");
    }
    Part type =
        switch (symbol.charAt(at)) {
          case 'v' -> new Part("void", SourceType.VOID, false);
          case 'b' -> Part.number(Kind.BOOLEAN, "bool", 1);
          case 'c' -> Part.number(Kind.INTEGER, "char", 1);
          case 'a' -> Part.number(Kind.INTEGER, "signed char", 1);
          case 'h' -> Part.number(Kind.INTEGER, "unsigned char", 1);
          case 's' -> Part.number(Kind.INTEGER, "short", 2);
          case 't' -> Part.number(Kind.INTEGER, "unsigned short", 2);
          case 'i' -> Part.number(Kind.INTEGER, "int", 4);
          case 'j' -> Part.number(Kind.INTEGER, "unsigned int", 4);
          case 'l' -> Part.number(Kind.INTEGER, "long", LONG_BYTES);
          case 'm' -> Part.number(Kind.INTEGER, "unsigned long", LONG_BYTES);
          case 'x' -> Part.number(Kind.INTEGER, "long long", 8);
          case 'y' -> Part.number(Kind.INTEGER, "unsigned long long", 8);
          case 'f' -> Part.number(Kind.FLOAT, "float", 4);
          case 'd' -> Part.number(Kind.FLOAT, "double", 8);
          default -> null;
        };
    at += type == null ? 0 : 1;
    return type;
  }

  private Part substitution() {
    at++;
    return substitutions.get(index(36));
  }

  /** Reads a number that an underscore ends. None at all is 0, and the others count from 1. */
  private int index(int radix) {
    int start = at;
    at = symbol.indexOf('_', at) + 1;
    String digits = symbol.substring(start, at - 1);
    require(digits.chars().noneMatch(Character::isLowerCase));
    return digits.isEmpty() ? 0 : Integer.parseInt(digits, radix) + 1;
  }

  private String identifier() {
    skip("L"); // It is static.
    int start = at;
    while (Character.isDigit(symbol.charAt(at))) {
      at++;
    }
    int length = Integer.parseInt(symbol, start, at, 10);
    at += length;
    return new String(symbol.substring(at - length, at).getBytes(ISO_8859_1), UTF_8);
  }

  private Part remember(Part part) {
    require(part.text.length() < LONGEST); // Substitutions can double the length with each use.
    substitutions.add(part);
    return part;
  }

  private boolean skip(String code) {
    boolean found = symbol.startsWith(code, at);
    at += found ? code.length() : 0;
    return found;
  }

  private static void require(boolean known) {
    if (!known) {
      throw new IllegalArgumentException();
    }
  }
}

package dev.rocmloader.cli.generate;

import static java.util.stream.Collectors.joining;

import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.elf.Elf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A kernel as its source declares it. That is read from the debug information of a second compile,
 * so macros, typedefs and templates mean what they mean to the compiler.
 */
record KernelDeclaration(String symbol, DebugEntry function) {
  /** A cubin has such a section for each kernel's arguments. */
  private static final String CUBIN_ARGUMENTS = ".nv.constant0.";

  private static final Pattern NESTED_NAME = Pattern.compile("L?(\\d{1,4})");

  /** The options that give code which {@link #read} takes. */
  static String[] options(TargetId target) {
    // Without the second, clang leaves out the members of a struct that has a constructor.
    return target.isNvidia() ? new String[] {"-G"} : new String[] {"-g", "-fstandalone-debug"};
  }

  /** Returns the kernels in the order of their symbols. */
  static List<KernelDeclaration> read(Image code) {
    Elf elf = Elf.of(code.toString(), code.bytes());
    Map<String, DebugEntry> functions = new HashMap<>();
    for (DebugEntry entry : DebugInfo.read(elf)) {
      if (entry.tag == DebugEntry.FUNCTION
          && (entry.has(DebugEntry.LOW_ADDRESS) || entry.has(DebugEntry.RANGES))) {
        String mangled = entry.text(DebugEntry.SYMBOL) + entry.text(DebugEntry.OLD_SYMBOL);
        functions.put(mangled.isEmpty() ? entry.name() : mangled, entry);
      }
    }
    List<String> symbols =
        code.target().isNvidia()
            ? cubinKernels(elf)
            : code.kernels().stream().map(KernelInfo::name).toList();
    return symbols.stream().sorted().map(symbol -> of(symbol, functions)).toList();
  }

  private static KernelDeclaration of(String symbol, Map<String, DebugEntry> functions) {
    DebugEntry function = functions.get(symbol);
    if (function == null) {
      throw new IllegalArgumentException(
          "The compiler does not describe the kernel "
              + symbol
              + ". Remove its nodebug attribute, or the option that changes debug information.");
    }
    return new KernelDeclaration(symbol, function);
  }

  private static List<String> cubinKernels(Elf elf) {
    ByteRange names = elf.contents(elf.section(elf.get(Elf.Field.NAMES_SECTION)));
    return elf.sections().stream()
        .map(section -> names.text(section.name(), 1 << 16, "a section's name"))
        .filter(name -> name.startsWith(CUBIN_ARGUMENTS))
        .map(name -> name.substring(CUBIN_ARGUMENTS.length()))
        .toList();
  }

  /** The scopes come from the symbol, since NVRTC describes none. */
  String qualifiedName() {
    List<String> names = new ArrayList<>();
    Matcher length = NESTED_NAME.matcher(symbol);
    int at = symbol.startsWith("_ZN") ? "_ZN".length() : symbol.length();
    while (at < symbol.length() && length.region(at, symbol.length()).lookingAt()) {
      // Lengths count bytes, so the rest of a symbol that is not ASCII may be too short.
      at = Math.min(symbol.length(), length.end() + Integer.parseInt(length.group(1)));
      names.add(symbol.substring(length.end(), at));
    }
    String described = function.qualifiedName();
    if (names.size() < 2 || !described.equals(function.name())) {
      return described;
    }
    names.set(names.size() - 1, described);
    names.removeIf(name -> name.startsWith("_GLOBAL__N"));
    return String.join("::", names);
  }

  List<DebugEntry> parameters() {
    return function.children(DebugEntry.PARAMETER);
  }

  @Override
  public String toString() {
    return parameters().stream()
        .map(parameter -> (DebugEntry.spell(parameter.type()) + " " + parameter.name()).strip())
        .collect(joining(", ", qualifiedName() + "(", ")"));
  }
}

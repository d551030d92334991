package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.target.internal.types.MangledName;
import dev.rocmloader.target.internal.types.Signature;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the symbols of C++ kernels say. */
final class KernelNames {
  private static final Pattern LENGTH = Pattern.compile("\\d{1,4}");

  /** What clang puts in the name of something static, or in an unnamed namespace. */
  private static final Pattern INTERNAL = Pattern.compile("_GLOBAL__N_|^_ZL|\\$_\\d");

  private KernelNames() {}

  /** Whether several source files that define this kernel must all mean the same by it. */
  static boolean isSharedByItsDefiners(String symbol) {
    if (!symbol.startsWith("_Z") || INTERNAL.matcher(symbol).find()) {
      return false;
    }
    // Each namespace is a length and a name. After the last, L marks a static function.
    int at = "_ZN".length();
    Matcher length = LENGTH.matcher(symbol);
    while (symbol.startsWith("_ZN")
        && at < symbol.length()
        && length.region(at, symbol.length()).lookingAt()) {
      at = length.end() + Integer.parseInt(length.group());
    }
    return !symbol.startsWith("_ZN") || !symbol.startsWith("L", at);
  }

  /** Those that a name means. It may have template arguments, and the parameters' types. */
  static List<String> called(String name, List<String> symbols) {
    String plain = Signature.unqualified(name.replaceFirst("(?s)[<(].*", "")).strip();
    String wanted = compact(name);
    return symbols.stream()
        .filter(symbol -> symbol.startsWith("_Z") && symbol.contains(plain))
        .filter(
            symbol -> {
              String known = MangledName.name(symbol);
              return known == null
                  ? symbol.startsWith("_Z" + name.length() + name)
                  : List.of(
                          compact(known),
                          compact(known.replaceFirst("<.*", "")),
                          compact(MangledName.readable(symbol)))
                      .contains(wanted);
            })
        .toList();
  }

  private static String compact(String name) {
    return name.replaceAll("\\s", "");
  }
}

package dev.rocmloader.hsa.internal.launch;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A module's kernels by symbol, and by what their source calls them. */
public record KernelNames(List<String> symbols, Map<String, String> loweredNames) {
  private static final Pattern MANGLED = Pattern.compile("_Z(\\d{1,4})(.*)");

  private static final Pattern LENGTH = Pattern.compile("\\d{1,4}");

  /** What clang puts in the name of something static, or in an unnamed namespace. */
  private static final Pattern INTERNAL = Pattern.compile("_GLOBAL__N_|^_ZL|\\$_\\d");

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

  /** The symbols of the C++ functions of that name outside any namespace, templates too. */
  public List<String> mangledAs(String name) {
    String start = "_Z" + name.length() + name;
    return symbols.stream().filter(symbol -> symbol.startsWith(start)).toList();
  }

  /** A name that means this kernel and no other in C++, if one is known. */
  public @Nullable String inSource(String symbol) {
    for (Map.Entry<String, String> lowered : loweredNames.entrySet()) {
      if (lowered.getValue().equals(symbol)) {
        return lowered.getKey();
      }
    }
    if (!symbol.startsWith("_Z")) {
      return symbol.matches("\\w+") ? symbol : null;
    }
    Matcher parts = MANGLED.matcher(symbol);
    int length = parts.matches() ? Integer.parseInt(parts.group(1)) : symbol.length();
    if (length >= symbol.length() || length >= parts.group(2).length()) {
      return null;
    }
    String name = parts.group(2).substring(0, length);
    boolean template = parts.group(2).charAt(length) == 'I';
    return !template && mangledAs(name).size() == 1 ? name : null;
  }
}

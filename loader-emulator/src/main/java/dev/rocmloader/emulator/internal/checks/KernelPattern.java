package dev.rocmloader.emulator.internal.checks;

import dev.rocmloader.target.internal.types.MangledName;
import java.util.regex.Pattern;

/** A kernel's name in a setting, in which {@code *} stands for any text. Case does not count. */
public final class KernelPattern {
  private KernelPattern() {}

  /** It may fit the symbol, or the C++ name with or without its namespaces. */
  public static boolean matches(String pattern, String symbol) {
    String regex = "(?is)" + Pattern.quote(pattern).replace("*", "\\E.*\\Q");
    return symbol.matches(regex)
        || MangledName.nameOrSymbol(symbol).matches("(.*::)?" + regex + "(<.*)?");
  }
}

package dev.rocmloader.hip.internal.compile;

import java.util.regex.Pattern;

/** The part of a source that the compiler sees whatever its macros are. */
final class UnconditionalText {
  private static final Pattern SPLICE = Pattern.compile("\\\\\\r?\\n");
  private static final Pattern NOT_CODE =
      Pattern.compile("(?s)/\\*.*?\\*/|//[^\\n]*+|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'\\\\?\"'");

  /** What could make a declaration mean something else than it seems to. */
  private static final Pattern DOUBT =
      Pattern.compile("\\bR\"|#\\s*+define\\s++(const|__global__)\\b|\\bnamespace[\\w\\s:]*+\\{");

  private UnconditionalText() {}

  /** Leaves out comments, strings, directives and all that is under an #if. Empty if in doubt. */
  static String of(String source) {
    String joined = SPLICE.matcher(source).replaceAll("");
    if (DOUBT.matcher(joined).find()) {
      return "";
    }
    StringBuilder kept = new StringBuilder();
    int depth = 0;
    for (String line : NOT_CODE.matcher(joined).replaceAll(" ").lines().toList()) {
      String text = line.strip();
      if (text.startsWith("#")) {
        String directive = text.substring(1).strip();
        depth += directive.startsWith("if") ? 1 : directive.startsWith("endif") ? -1 : 0;
        kept.append(";\n");
      } else if (depth == 0) {
        kept.append(line).append('\n');
      }
    }
    return kept.toString();
  }
}

package dev.rocmloader.hip.internal.porting;

import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words of some C++ that may be names in CUDA or HIP. */
public final class SourceWords {
  private static final Pattern COMMENT_OR_TEXT =
      Pattern.compile("//[^\\n]*+|/\\*(?s:.*?)(\\*/|\\z)|\"(\\\\.|[^\"\\\\\\n]++)*+\"");
  private static final Pattern WORD =
      Pattern.compile(
          "\\b(?:cu|CU|hip|HIP|make_|__nv_|__NV_|__hip_|__HIP_|__builtin_amdgcn|__ockl|__ocml)\\w*+");

  private SourceWords() {}

  /** Without its comments and strings. */
  public static String code(String text) {
    return COMMENT_OR_TEXT.matcher(text).replaceAll(" ");
  }

  public static Set<String> of(Collection<String> texts) {
    Set<String> words = new TreeSet<>();
    for (String text : texts) {
      // Most sources have none, and need not be parsed.
      for (Matcher word = WORD.matcher(WORD.matcher(text).find() ? code(text) : "");
          word.find(); ) {
        words.add(word.group());
      }
    }
    return words;
  }
}

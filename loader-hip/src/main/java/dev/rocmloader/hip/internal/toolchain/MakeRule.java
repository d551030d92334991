package dev.rocmloader.hip.internal.toolchain;

import java.util.List;
import java.util.regex.Pattern;

/** The rule of a Makefile, in which a compiler lists the files that it read. */
public final class MakeRule {
  private MakeRule() {}

  public static List<String> prerequisites(String rule) {
    return Pattern.compile("(?<!\\\\)\\s+")
        .splitAsStream(rule.replaceAll("\\\\\r?\n", " ").strip())
        .skip(1)
        .filter(word -> !word.equals(":"))
        .map(word -> word.replace("\\ ", " ").replace("\\#", "#").replace("$$", "$"))
        .toList();
  }
}

package dev.rocmloader.hip.internal.nvidia;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rocmloader.target.internal.linking.LinkSymbol;
import dev.rocmloader.target.internal.types.PtxTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that a module of PTX shares with others. */
final class PtxSymbols {
  private static final Pattern COMMENT_OR_TEXT =
      Pattern.compile("//[^\\n]*+|/\\*(?s:.*?)\\*/|\"[^\"\\n]*+\"");

  /** Between the linkage and the name stand directives, numbers and lists in parentheses. */
  private static final Pattern DECLARATION =
      Pattern.compile(
          "\\.(visible|extern|weak|common)\\s++\\.(entry|func|global|const|shared)\\b"
              + "(?:\\s++|\\.\\w++|\\d++|\\((?:[^()]++|\\([^()]*+\\))*+\\))*+"
              + "([A-Za-z_$%][\\w$]*+)[^;{]*+([;{])");

  private PtxSymbols() {}

  static List<LinkSymbol> read(byte[] ptx) {
    String text = COMMENT_OR_TEXT.matcher(new String(ptx, ISO_8859_1)).replaceAll(" ");
    List<LinkSymbol> symbols = new ArrayList<>();
    for (Matcher found = DECLARATION.matcher(text); found.find(); ) {
      String linkage = found.group(1);
      boolean function = found.group(2).equals("entry") || found.group(2).equals("func");
      boolean external = linkage.equals("extern");
      boolean dynamicShared = external && found.group(2).equals("shared");
      boolean onlyAnnounced = function && !external && found.group(4).equals(";");
      if (!dynamicShared && !onlyAnnounced) {
        boolean weak = linkage.equals("weak") || linkage.equals("common");
        LinkSymbol symbol = LinkSymbol.of(found.group(3), !external, weak, function);
        // The driver itself compares functions, whose parameters have only sizes.
        symbols.add(function ? symbol : symbol.with(List.of(PtxTypes.of(found.group()))));
      }
    }
    return symbols;
  }
}

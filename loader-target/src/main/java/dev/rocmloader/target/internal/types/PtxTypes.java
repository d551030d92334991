package dev.rocmloader.target.internal.types;

import dev.rocmloader.target.internal.types.SourceType.Kind;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What PTX says of types: whether a number is an integer or floating, unless it is plain bits. */
public final class PtxTypes {
  private static final Pattern ENTRY =
      Pattern.compile("\\.entry\\s++([\\w$%]++)\\s*+\\(([^()]*+)\\)");
  private static final Pattern TYPE =
      Pattern.compile("\\.([busf])(8|16|32|64)\\b[^\\[]*+(?:\\[(\\d{0,15})])?");

  private PtxTypes() {}

  public static Map<String, Signature> kernels(byte[] ptx) {
    String text = new String(ptx, StandardCharsets.ISO_8859_1).replaceAll("//[^\\n]*+", "");
    Map<String, Signature> all = new TreeMap<>();
    for (Matcher entry = ENTRY.matcher(text); entry.find(); ) {
      List<SourceType> types =
          Stream.of(entry.group(2).split(",", 0))
              .filter(each -> !each.isBlank())
              .map(PtxTypes::of)
              .toList();
      all.put(entry.group(1), KernelTypes.ofIr(entry.group(1), types));
    }
    return all;
  }

  /** The type in the declaration of a parameter or a variable. */
  public static SourceType of(String declaration) {
    Matcher type = TYPE.matcher(declaration);
    if (!type.find()) {
      return SourceType.UNKNOWN;
    }
    String letter = type.group(1);
    Kind kind = letter.equals("f") ? Kind.FLOAT : letter.equals("b") ? Kind.UNKNOWN : Kind.INTEGER;
    SourceType one =
        new SourceType(kind, "." + letter + type.group(2), Integer.parseInt(type.group(2)) / 8);
    return type.group(3) == null ? one : SourceType.array(one, Long.parseLong("0" + type.group(3)));
  }
}

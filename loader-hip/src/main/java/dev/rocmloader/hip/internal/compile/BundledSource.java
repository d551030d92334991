package dev.rocmloader.hip.internal.compile;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * The source that {@code rocm-loader generate} packed beside its code. It is a zip file of {@code
 * source}, {@code options} with a NUL between them, any name expressions likewise in {@code names},
 * and the folder {@code headers}.
 */
public record BundledSource(
    SourceText text,
    Map<String, SourceText> headers,
    List<String> options,
    List<String> nameExpressions) {
  private static final String HEADERS = "headers/";

  public static BundledSource read(byte[] archive) throws IOException {
    Map<String, SourceText> entries = new TreeMap<>();
    Map<String, SourceText> headers = new TreeMap<>();
    try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(archive))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        String name = entry.getName();
        SourceText text = SourceText.of(zip.readAllBytes());
        if (name.startsWith(HEADERS)) {
          headers.put(name.substring(HEADERS.length()), text);
        } else {
          entries.put(name, text);
        }
      }
    }
    // The build preferred our built-in headers to files of the same names, so this must too.
    headers.keySet().removeAll(HeaderFolder.BUILT_IN.keySet());
    SourceText text = entries.get("source");
    SourceText options = entries.get("options");
    if (text == null || options == null) {
      throw new IOException("It is damaged.");
    }
    return new BundledSource(
        text, headers, words(options), words(entries.getOrDefault("names", SourceText.of(""))));
  }

  private static List<String> words(SourceText list) {
    String words = list.decode();
    return words.isEmpty() ? List.of() : List.of(words.split("\0", -1));
  }
}

package dev.rocmloader.target.internal.loading;

import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Trailer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The symbols of an image's name expressions, saved as each expression and then its symbol. */
public final class SavedNames {
  private SavedNames() {}

  public static byte[] append(byte[] image, Map<String, String> names) {
    List<String> words = new ArrayList<>();
    new TreeMap<>(names).forEach((name, symbol) -> words.addAll(List.of(name, symbol)));
    return Trailer.NAMES.append(image, words);
  }

  public static Map<String, String> read(byte[] image) {
    return read(ByteRange.of("the binary", image));
  }

  public static Map<String, String> read(ByteRange image) {
    List<String> words = Trailer.NAMES.read(image);
    Map<String, String> names = new TreeMap<>();
    for (int i = 0; i + 1 < words.size(); i += 2) {
      names.put(words.get(i), words.get(i + 1));
    }
    return Collections.unmodifiableMap(names);
  }
}

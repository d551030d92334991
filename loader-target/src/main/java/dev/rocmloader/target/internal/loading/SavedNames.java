package dev.rocmloader.target.internal.loading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Magic;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;

/**
 * The symbols of an image's name expressions, in a line after the image's end. No loader reads that
 * far in an ELF file, PTX takes the line for a comment, and every container keeps it.
 *
 * <p>The line is {@code // DATA LENGTH CHECKSUM rocm-loader-names}. DATA is the Base64 of each
 * expression and its symbol, each ended by a NUL. Its length and CRC-32 have 8 hexadecimal digits.
 */
public final class SavedNames {
  private static final String START = "\n// ";
  private static final String END = " rocm-loader-names\n";
  private static final int FOOTER = " 01234567 01234567".length() + END.length();

  private SavedNames() {}

  /** Returns the image itself if there are no names, or if it is nothing that a device loads. */
  public static byte[] append(byte[] image, Map<String, String> names) {
    if (names.isEmpty()
        || (Magic.of(ByteRange.of("the binary", image)) != Magic.ELF && !NvidiaCode.isPtx(image))) {
      return image;
    }
    StringBuilder pairs = new StringBuilder();
    new TreeMap<>(names)
        .forEach((name, symbol) -> pairs.append(name).append('\0').append(symbol).append('\0'));
    byte[] data = Base64.getEncoder().encode(pairs.toString().getBytes(UTF_8));
    byte[] line = (START + new String(data, ISO_8859_1) + footer(data)).getBytes(ISO_8859_1);
    byte[] both = Arrays.copyOf(image, image.length + line.length);
    System.arraycopy(line, 0, both, image.length, line.length);
    return both;
  }

  public static Map<String, String> read(byte[] image) {
    return read(ByteRange.of("the binary", image));
  }

  public static Map<String, String> read(ByteRange image) {
    long end = image.size() - FOOTER;
    String what = "the name expressions";
    String footer = end < 0 ? "" : new String(image.read(end, FOOTER, what).array(), ISO_8859_1);
    if (!footer.endsWith(END)) {
      return Map.of();
    }
    try {
      long length = HexFormat.fromHexDigitsToLong(footer, 1, 9);
      byte[] data = image.read(end - length, length, what).array();
      String[] words = new String(Base64.getDecoder().decode(data), UTF_8).split("\0", -1);
      if (footer.equals(footer(data))) {
        Map<String, String> names = new TreeMap<>();
        for (int i = 0; i + 1 < words.length; i += 2) {
          names.put(words[i], words[i + 1]);
        }
        return Collections.unmodifiableMap(names);
      }
    } catch (IllegalArgumentException e) {
      throw image.fault(end, what + " after the code are damaged");
    }
    throw image.fault(end, what + " after the code do not match their checksum");
  }

  private static String footer(byte[] data) {
    CRC32 checksum = new CRC32();
    checksum.update(data);
    HexFormat hex = HexFormat.of();
    return ' '
        + hex.toHexDigits(data.length)
        + ' '
        + hex.toHexDigits((int) checksum.getValue())
        + END;
  }
}

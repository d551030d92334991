package dev.rocmloader.target.internal.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.target.BinaryFormatException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;

/**
 * Words in a line after an image's end. No loader reads that far in an ELF file, PTX takes the line
 * for a comment, and every container keeps it.
 *
 * <p>A line is {@code // DATA LENGTH CHECKSUM rocm-loader-KIND}. DATA is the Base64 of the words,
 * each ended by a NUL. Its length and CRC-32 have 8 hexadecimal digits. The lines are in this
 * order.
 */
public enum Trailer {
  TYPES("the kernels' types"),
  NAMES("the name expressions");

  private static final String START = "\n// ";
  private static final int FOOTER = " 01234567 01234567 rocm-loader-names\n".length();

  private final String what;
  private final String end = " rocm-loader-" + name().toLowerCase(Locale.ROOT) + "\n";

  Trailer(String what) {
    this.what = what;
  }

  /** Returns the image itself if there are no words, or if it is nothing that a device loads. */
  public byte[] append(byte[] image, List<String> words) {
    if (words.isEmpty()
        || (Magic.of(ByteRange.of("", image)) != Magic.ELF && !NvidiaCode.isPtx(image))) {
      return image;
    }
    byte[] data = Base64.getEncoder().encode((String.join("\0", words) + '\0').getBytes(UTF_8));
    byte[] line = (START + new String(data, ISO_8859_1) + footer(data)).getBytes(ISO_8859_1);
    int size = (int) start(ByteRange.of("", image), image.length);
    byte[] both = Arrays.copyOf(image, size + line.length);
    System.arraycopy(line, 0, both, size, line.length);
    return both;
  }

  /** None if the image has no such line. */
  public List<String> read(ByteRange image) {
    long last = this == NAMES ? image.size() : NAMES.start(image, image.size());
    long first = start(image, last) + START.length();
    if (first > last) {
      return List.of();
    }
    byte[] data = image.read(first, last - FOOTER - first, what).array();
    if (!footerBefore(image, last).equals(footer(data))) {
      throw image.fault(last - FOOTER, what + " after the code do not match their checksum");
    }
    try {
      String[] words = new String(Base64.getDecoder().decode(data), UTF_8).split("\0", -1);
      return List.of(words).subList(0, words.length - 1);
    } catch (IllegalArgumentException e) {
      throw damaged(image);
    }
  }

  public BinaryFormatException damaged(ByteRange image) {
    return image.fault(image.size(), what + " after the code are damaged");
  }

  /** Where the line that ends at some place starts; that place itself if there is none. */
  private long start(ByteRange image, long last) {
    String footer = footerBefore(image, last);
    if (!footer.endsWith(end)) {
      return last;
    }
    boolean digits = footer.substring(1, 9).chars().allMatch(HexFormat::isHexDigit);
    long start =
        digits ? last - FOOTER - HexFormat.fromHexDigitsToLong(footer, 1, 9) - START.length() : -1;
    if (start < 0) {
      throw damaged(image);
    }
    return start;
  }

  private String footerBefore(ByteRange image, long last) {
    return last < FOOTER
        ? ""
        : new String(image.read(last - FOOTER, FOOTER, what).array(), ISO_8859_1);
  }

  private String footer(byte[] data) {
    CRC32 checksum = new CRC32();
    checksum.update(data);
    HexFormat hex = HexFormat.of();
    return ' '
        + hex.toHexDigits(data.length)
        + ' '
        + hex.toHexDigits((int) checksum.getValue())
        + end;
  }
}

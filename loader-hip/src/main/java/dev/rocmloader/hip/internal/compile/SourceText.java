package dev.rocmloader.hip.internal.compile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The bytes of a source, which reach the compiler in whatever encoding they have.
 *
 * @param bytes one character for each byte, so that patterns can find the directives in it
 */
public record SourceText(String bytes) {
  private static final int MAX_MEBIBYTES = 256;
  private static final int COPIES = 16;
  private static final String BYTE_ORDER_MARK = of("\uFEFF").bytes;

  public static SourceText of(String text) {
    return new SourceText(new String(text.getBytes(UTF_8), ISO_8859_1));
  }

  /** No compiler reads UTF-16, so a file that is marked as that becomes UTF-8. */
  public static SourceText read(Path file) throws IOException {
    return of(readBytes(file));
  }

  static SourceText of(byte[] saved) {
    SourceText text = new SourceText(new String(saved, ISO_8859_1));
    boolean utf16 = text.bytes.startsWith("\377\376") || text.bytes.startsWith("\376\377");
    return utf16 ? of(new String(saved, UTF_16)) : text;
  }

  /** Refuses a file that the heap could not hold the copies of, also if it is an endless pipe. */
  static byte[] readBytes(Path file) throws IOException {
    int mebibytes =
        (int) Math.min(MAX_MEBIBYTES, (Runtime.getRuntime().maxMemory() / COPIES) >> 20);
    int limit = Math.max(mebibytes, 1) << 20;
    if (Files.size(file) <= limit) {
      try (InputStream in = Files.newInputStream(file)) {
        byte[] bytes = in.readNBytes(limit + 1);
        if (bytes.length <= limit) {
          return bytes;
        }
      }
    }
    throw new IllegalArgumentException(
        ("%s is larger than %s MiB. A source or header may have %s MiB, and at most 1/%s of"
                + " Java's heap (-Xmx).")
            .formatted(file, limit >> 20, MAX_MEBIBYTES, COPIES));
  }

  /** Whether the compilers read a file as this text. NVRTC takes a byte order mark for a token. */
  boolean isReadableAs(byte[] saved) {
    return Arrays.equals(toArray(), saved)
        && !bytes.startsWith(BYTE_ORDER_MARK)
        && bytes.replace("\r\n", "").indexOf('\r') < 0;
  }

  byte[] toArray() {
    return bytes.getBytes(ISO_8859_1);
  }

  /** Reads the bytes as UTF-8, as for the name of a file. */
  String decode() {
    return new String(toArray(), UTF_8);
  }

  /** Readies the text to follow other text: no byte order mark, and one kind of line end. */
  SourceText normalised(String name) {
    if (bytes.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          name
              + " contains a NUL character, so it is not source text. If it is UTF-16, save it as"
              + " UTF-8 or with a byte order mark.");
    }
    String text = bytes.substring(bytes.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0);
    return new SourceText(text.replace("\r\n", "\n").replace('\r', '\n'));
  }

  /** The text as a compiler gets it: normalised, and under its name. */
  SourceText named(String name) {
    return new SourceText(lineDirective(name).bytes + normalised(name).bytes + '\n');
  }

  /** A directive that makes messages name the user's file. */
  static SourceText lineDirective(String name) {
    String quoted = name.replace("\\", "\\\\").replace("\"", "\\\"").replaceAll("\\p{Cntrl}", "?");
    return of("#line 1 \"" + quoted + "\"\n");
  }
}

package dev.rocmloader.hip.internal.compile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Source text as editors save it, brought to one form. */
public final class SourceText {
  private SourceText() {}

  /** Reads UTF-8, or UTF-16 with a byte order mark, or else some 8-bit encoding. */
  public static String read(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
    if (mark == 0xfeff || mark == 0xfffe) {
      return new String(bytes, UTF_16);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return new String(bytes, ISO_8859_1); // In source code, these bytes are comments.
    }
  }

  static String normalise(String name, String text) {
    if (text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          name
              + " contains a NUL character, so it is not source text. If it is UTF-16, save it as"
              + " UTF-8 or with a byte order mark.");
    }
    String unmarked = text.startsWith("\uFEFF") ? text.substring(1) : text;
    return unmarked.replace("\r\n", "\n").replace('\r', '\n');
  }

  /** A directive that makes messages name the user's file. */
  static String lineDirective(String name) {
    String quoted = name.replace("\\", "\\\\").replace("\"", "\\\"").replaceAll("\\p{Cntrl}", "?");
    return "#line 1 \"" + quoted + "\"\n";
  }
}

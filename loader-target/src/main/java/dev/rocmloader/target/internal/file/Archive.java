package dev.rocmloader.target.internal.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Magic;
import org.jspecify.annotations.Nullable;

/** The members of a static archive, with GNU or BSD names. */
public final class Archive {
  private static final int HEADER_SIZE = 60;
  private static final int LONGEST_NAME = 255;

  public record Member(String name, ByteRange contents) {}

  private final ByteRange file;
  private long position = Magic.ARCHIVE.text.length();
  private @Nullable ByteRange longNames;

  public Archive(ByteRange file) {
    this.file = file;
  }

  /** Returns the next member, or null at the end. */
  public @Nullable Member next() {
    while (position < file.size()) {
      long start = position;
      byte[] bytes = file.read(start, HEADER_SIZE, "an archive member's header").array();
      String header = new String(bytes, ISO_8859_1);
      if (!header.endsWith("`\n")) {
        throw file.fault(start + 58, "an archive member's header lacks its end mark");
      }
      long size = number(header.substring(48, 58), start + 48);
      ByteRange contents = file.slice(start + HEADER_SIZE, size, "an archive member");
      position += HEADER_SIZE + size + (size & 1);

      String name = new String(bytes, 0, 16, UTF_8).strip();
      if (name.equals("//")) {
        longNames = contents;
      } else if (name.startsWith("#1/")) {
        long length = number(name.substring(3), start);
        name = contents.slice(0, length, "a member's name").text(0, LONGEST_NAME, "the name");
        return new Member(name, contents.from(length, "an archive member"));
      } else if (!name.equals("/") && !name.equals("/SYM64/")) {
        return new Member(gnuName(name, start), contents);
      }
    }
    return null;
  }

  private String gnuName(String field, long offset) {
    String name = field;
    if (field.startsWith("/") && longNames != null) {
      name = longNames.text(number(field.substring(1), offset), LONGEST_NAME, "a member's name");
      int end = name.indexOf('\n');
      name = end < 0 ? name : name.substring(0, end);
    }
    return name.endsWith("/") ? name.substring(0, name.length() - 1) : name;
  }

  private long number(String field, long offset) {
    String digits = field.strip();
    boolean valid = !digits.isEmpty();
    for (int i = 0; i < digits.length(); i++) {
      valid &= digits.charAt(i) >= '0' && digits.charAt(i) <= '9';
    }
    if (!valid) {
      throw file.fault(offset, "an archive member's header has no number where one belongs");
    }
    return Long.parseLong(digits);
  }
}

package dev.rocmloader.target.internal.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.target.BinaryFormatException;
import dev.rocmloader.target.internal.bytes.ByteRange;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads MessagePack values in order, straight from an array, without building a tree. */
final class MessagePack {
  /** A string, and where it was first seen. */
  record Word(String text, int start, int end) {}

  /** What a value is. Any other plain value is a scalar; binary data and extensions are raw. */
  enum Kind {
    MAP,
    ARRAY,
    STRING,
    SCALAR,
    RAW
  }

  private final ByteRange source;
  private final byte[] bytes;
  private int position;

  // A note repeats the same few keys for every argument, so each is decoded only once.
  private final @Nullable Word[] words = new Word[512];

  MessagePack(ByteRange source) {
    this.source = source;
    bytes = source.read("the metadata note").array();
  }

  Kind nextKind() {
    available(1);
    int tag = bytes[position] & 0xff;
    if ((tag & 0xf0) == 0x80 || tag == 0xde || tag == 0xdf) {
      return Kind.MAP;
    } else if ((tag & 0xf0) == 0x90 || tag == 0xdc || tag == 0xdd) {
      return Kind.ARRAY;
    } else if ((tag & 0xe0) == 0xa0 || (tag >= 0xd9 && tag <= 0xdb)) {
      return Kind.STRING;
    }
    return (tag >= 0xc4 && tag <= 0xc9) || (tag >= 0xd4 && tag <= 0xd8) ? Kind.RAW : Kind.SCALAR;
  }

  int mapSize() {
    return collectionSize(0x80, 0xde, "a map");
  }

  int arraySize() {
    return collectionSize(0x90, 0xdc, "an array");
  }

  private int collectionSize(int smallTag, int tag16, String expected) {
    int tag = tag();
    if ((tag & 0xf0) == smallTag) {
      return tag & 0xf;
    }
    if (tag != tag16 && tag != tag16 + 1) {
      throw unexpected(expected);
    }
    return available(unsigned(tag == tag16 ? 2 : 4));
  }

  /** Reads a size, a count or a flag. LLVM writes some flags as booleans and some as numbers. */
  int natural() {
    int tag = tag();
    if (tag < 0x80) {
      return tag;
    }
    if (tag == 0xc2 || tag == 0xc3) {
      return tag & 1;
    }
    if (tag < 0xcc || tag > 0xd3) {
      throw unexpected("a number that is not negative");
    }
    int width = 1 << (tag & 3);
    long value = unsigned(width);
    boolean negative = tag >= 0xd0 && bytes[position - width] < 0;
    if (negative || value < 0 || value > Integer.MAX_VALUE) {
      throw fault("a number is negative or over 2^31 - 1");
    }
    return (int) value;
  }

  String string() {
    int length = stringLength();
    position += length;
    return new String(bytes, position - length, length, UTF_8);
  }

  /** Reads a string that is likely to recur. */
  Word word() {
    int length = stringLength();
    int start = position;
    position += length;
    int slot =
        (length * 67 + bytes[position - 1 - length / 2] * 13 + bytes[position - 1])
            & (words.length - 1);
    Word word = words[slot];
    if (word == null || !Arrays.equals(bytes, start, position, bytes, word.start(), word.end())) {
      word = new Word(new String(bytes, start, length, UTF_8), start, position);
      words[slot] = word;
    }
    return word;
  }

  private int stringLength() {
    int tag = tag();
    if ((tag & 0xe0) == 0xa0) {
      return available(tag & 0x1f);
    }
    if (tag < 0xd9 || tag > 0xdb) {
      throw unexpected("a string");
    }
    return available(unsigned(1 << (tag - 0xd9)));
  }

  int position() {
    return position;
  }

  /** Skips the next value if it is, byte for byte, the one that was read from an earlier range. */
  boolean skipIfSame(int start, int end) {
    int length = end - start;
    if (length > bytes.length - position
        || !Arrays.equals(bytes, start, end, bytes, position, position + length)) {
      return false;
    }
    position += length;
    return true;
  }

  /** Skips a value. Counting what remains, instead of recursing, makes any depth harmless. */
  void skip() {
    for (long pending = 1; pending > 0; pending--) {
      int tag = tag();
      long length = 0;
      if (tag >= 0x80 && tag < 0xa0) {
        pending += (tag & 0xf) * (tag < 0x90 ? 2L : 1L);
      } else if (tag >= 0xa0 && tag < 0xc0) {
        length = tag & 0x1f;
      } else if (tag >= 0xdc && tag <= 0xdf) {
        pending += available(unsigned(2 << (tag & 1))) * (tag >= 0xde ? 2L : 1L);
      } else if (tag >= 0xc1 && tag < 0xdc) {
        length = scalarLength(tag);
      }
      int skipped = available(length);
      position += skipped;
    }
  }

  private long scalarLength(int tag) {
    return switch (tag) {
      case 0xc2, 0xc3 -> 0; // Booleans.
      case 0xc4, 0xc5, 0xc6 -> unsigned(1 << (tag - 0xc4)); // Binary data.
      case 0xc7, 0xc8, 0xc9 -> unsigned(1 << (tag - 0xc7)) + 1; // Extensions.
      case 0xd4, 0xd5, 0xd6, 0xd7, 0xd8 -> (1L << (tag - 0xd4)) + 1; // Fixed-size extensions.
      case 0xd9, 0xda, 0xdb -> unsigned(1 << (tag - 0xd9)); // Strings.
      case 0xc1 -> throw unexpected("a value");
      default -> 1L << (tag & 3); // Floats and integers.
    };
  }

  private int tag() {
    available(1);
    return bytes[position++] & 0xff;
  }

  private long unsigned(int width) {
    available(width);
    long value = 0;
    for (int i = 0; i < width; i++) {
      value = (value << 8) | (bytes[position++] & 0xff);
    }
    return value;
  }

  private int available(long length) {
    if (length > bytes.length - position) {
      throw fault("a value runs past its end");
    }
    return (int) length;
  }

  private BinaryFormatException unexpected(String expected) {
    position--;
    return fault(
        "expected %s, found the tag 0x%s"
            .formatted(expected, Integer.toHexString(bytes[position] & 0xff)));
  }

  BinaryFormatException fault(String cause) {
    return source.fault(position, "in the metadata note, " + cause);
  }
}

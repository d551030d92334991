package dev.rocmloader.target.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.target.BinaryFormatException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A range of a storage. Every offset and size that a file states is checked here, as an unsigned
 * number, before anything is read or allocated.
 */
public final class ByteRange {
  private static final byte[] ZEROS = new byte[1 << 16];

  private final Storage storage;
  private final long start;
  private final long size;

  public ByteRange(Storage storage) {
    this(storage, 0, storage.size());
  }

  private ByteRange(Storage storage, long start, long size) {
    this.storage = storage;
    this.start = start;
    this.size = size;
  }

  /** The name is for errors. */
  public static ByteRange of(String name, byte[] bytes) {
    return new ByteRange(new ArrayStorage(name, bytes));
  }

  public long size() {
    return size;
  }

  public ByteRange slice(long offset, long length, String what) {
    if (offset < 0 || length < 0 || offset > size || length > size - offset) {
      throw fault(
          offset < 0 || offset > size ? size : offset,
          "%s needs %s bytes from byte %s of %s, so the file is truncated or corrupt"
              .formatted(what, Long.toUnsignedString(length), Long.toUnsignedString(offset), size));
    }
    return new ByteRange(storage, start + offset, length);
  }

  public ByteRange from(long offset, String what) {
    return slice(offset, offset < 0 || offset > size ? 0 : size - offset, what);
  }

  /** A table of fixed-size entries. */
  public ByteRange table(long offset, long count, int entrySize, String what) {
    if (count < 0 || count > size) {
      throw fault(
          0,
          what + " cannot have " + Long.toUnsignedString(count) + " entries in " + size + " bytes");
    }
    return slice(offset, count * entrySize, what);
  }

  /** Reads a header or a table, little-endian. */
  public ByteBuffer read(long offset, long length, String what) {
    return slice(offset, length, what).read(what);
  }

  public ByteBuffer read(String what) {
    if (size > 4096 && size > Limits.tableBytes()) {
      throw fault(
          0,
          ("%s has %s bytes, over the limit of %s (an eighth of the heap, at most 1 GiB); if the"
                  + " file is sound, raise -Xmx")
              .formatted(what, size, Limits.tableBytes()));
    }
    return ByteBuffer.wrap(copy((int) size)).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Reads as many of the first bytes as there are. */
  public byte[] head(int most) {
    return copy((int) Math.min(most, size));
  }

  /** Reads text that ends at a NUL or the region's end, cut to a length. */
  public String text(long offset, int most, String what) {
    byte[] bytes = from(offset, what).head(most);
    int length = 0;
    while (length < bytes.length && bytes[length] != 0) {
      length++;
    }
    return new String(bytes, 0, length, UTF_8);
  }

  /** Returns the offset of the next byte that is not zero, or the size. */
  public long skipZeros(long offset) {
    // Mostly there are a few bytes of padding, so the steps start small.
    int step = 64;
    for (long at = offset; at < size; step = Math.min(4 * step, ZEROS.length)) {
      byte[] bytes = from(at, "padding").head(step);
      int zeros = Arrays.mismatch(bytes, 0, bytes.length, ZEROS, 0, bytes.length);
      at += zeros < 0 ? bytes.length : zeros;
      if (at - offset > Limits.PADDING_BYTES) {
        throw fault(
            offset,
            "the padding of zeros from here on is longer than the limit of "
                + (Limits.PADDING_BYTES >> 20)
                + " MiB; if nothing follows it, cut the file off where it starts");
      }
      if (zeros >= 0) {
        return at;
      }
    }
    return size;
  }

  public byte[] toArray() {
    if (size > Math.min(Integer.MAX_VALUE - 8, Runtime.getRuntime().maxMemory() / 4 * 3)) {
      throw tooLargeForArray();
    }
    try {
      return copy((int) size);
    } catch (OutOfMemoryError e) {
      throw tooLargeForArray(); // One allocation failed, and the heap is as it was.
    }
  }

  private BinaryFormatException tooLargeForArray() {
    return fault(
        0,
        "an image of "
            + size
            + " bytes does not fit in an array on this heap; stream it with writeTo, or raise -Xmx");
  }

  private byte[] copy(int length) {
    byte[] bytes = new byte[length];
    storage.read(start, bytes, 0, length);
    return bytes;
  }

  public InputStream stream() {
    return new InputStream() {
      private long position;

      @Override
      public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        if (position == size && length > 0) {
          return -1;
        }
        int count = (int) Math.min(length, size - position);
        storage.read(start + position, into, offset, count);
        position += count;
        return count;
      }
    };
  }

  public BinaryFormatException fault(long offset, String cause) {
    return storage.fault(start + offset, cause);
  }
}

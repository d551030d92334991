package dev.rocmloader.core.internal;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Checks a library before ld.so sees it: mapping a truncated file kills the process. */
final class ElfLibrary {
  private static final int MAGIC = 0x464c457f;
  private static final int SEGMENT_HEADER = 56;
  private static final int PT_LOAD = 1;
  private static final int PT_DYNAMIC = 2;
  private static final int DT_NEEDED = 1;
  private static final int DT_STRTAB = 5;

  private ElfLibrary() {}

  /**
   * Returns the names of the libraries that a sound file needs.
   *
   * @throws IOException saying what is wrong with the file
   */
  static List<String> check(Path library) throws IOException {
    if (Host.WINDOWS) {
      return List.of();
    }
    try (RandomAccessFile file = new RandomAccessFile(library.toFile(), "r")) {
      ByteBuffer header = read(file, 0, 64);
      if (header.getInt(0) != MAGIC) {
        throw new IOException(library + " is not an ELF library");
      }
      if (header.get(4) != 2
          || header.getShort(18) != (Host.PROCESSOR.equals("x86_64") ? 62 : 183)) {
        throw new IOException(library + " is not built for " + Host.PROCESSOR);
      }
      int count = Short.toUnsignedInt(header.getShort(56));
      ByteBuffer segments = read(file, header.getLong(32), count * (long) SEGMENT_HEADER);
      ByteBuffer dynamic = ByteBuffer.allocate(0);
      for (int at = 0; at < segments.limit(); at += SEGMENT_HEADER) {
        long offset = segments.getLong(at + 8);
        long size = segments.getLong(at + 32);
        if (segments.getInt(at) == PT_LOAD && size != 0 && offset + size > file.length()) {
          throw new EOFException();
        } else if (segments.getInt(at) == PT_DYNAMIC) {
          dynamic = read(file, offset, size);
        }
      }
      return needed(file, segments, dynamic);
    } catch (EOFException e) {
      throw new IOException(library + " is truncated", e);
    }
  }

  private static List<String> needed(RandomAccessFile file, ByteBuffer segments, ByteBuffer dynamic)
      throws IOException {
    long strings = 0;
    for (int at = 0; at + 16 <= dynamic.limit() && dynamic.getLong(at) != 0; at += 16) {
      if (dynamic.getLong(at) == DT_STRTAB) {
        strings = fileOffset(segments, dynamic.getLong(at + 8));
      }
    }
    List<String> names = new ArrayList<>();
    for (int at = 0; at + 16 <= dynamic.limit() && dynamic.getLong(at) != 0; at += 16) {
      if (dynamic.getLong(at) == DT_NEEDED) {
        long start = strings + dynamic.getLong(at + 8);
        names.add(CStrings.text(read(file, start, Math.min(256, file.length() - start)).array()));
      }
    }
    return names;
  }

  private static long fileOffset(ByteBuffer segments, long address) throws EOFException {
    for (int at = 0; at < segments.limit(); at += SEGMENT_HEADER) {
      long within = address - segments.getLong(at + 16);
      if (segments.getInt(at) == PT_LOAD && within >= 0 && within < segments.getLong(at + 32)) {
        return segments.getLong(at + 8) + within;
      }
    }
    throw new EOFException();
  }

  private static ByteBuffer read(RandomAccessFile file, long offset, long size) throws IOException {
    if (offset < 0 || size < 0 || size > 1 << 22) {
      throw new EOFException();
    }
    byte[] bytes = new byte[(int) size];
    file.seek(offset);
    file.readFully(bytes);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}

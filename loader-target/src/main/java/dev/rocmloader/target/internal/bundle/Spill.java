package dev.rocmloader.target.internal.bundle;

import dev.rocmloader.target.internal.bytes.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;

/** A file that a bundle is decompressed into. Matches read it back in small pieces, from pages. */
final class Spill implements CompressedBundle.Sink, Closeable {
  private static final int PAGE = 16 << 10;

  private final RandomAccessFile file;
  private final byte[] pages;
  private final long[] held;
  private long size;

  Spill(Path path) throws IOException {
    held = new long[(int) Math.max(1, Limits.tableBytes() / 2 / PAGE)];
    Arrays.fill(held, -1);
    pages = new byte[held.length * PAGE];
    file = new RandomAccessFile(path.toFile(), "rw");
  }

  static UncheckedIOException failure(IOException e) {
    return new UncheckedIOException(
        ("Cannot decompress a large bundle into java.io.tmpdir, %s (%s). Name a writable folder"
                + " with enough room, or raise -Xmx.")
            .formatted(System.getProperty("java.io.tmpdir"), e),
        e);
  }

  @Override
  public void write(long position, byte[] bytes, int length) {
    try {
      file.seek(position);
      file.write(bytes, 0, length);
    } catch (IOException e) {
      throw failure(e);
    }
    held[(int) (position / PAGE % held.length)] = -1; // It may have been read while it was short.
    size = position + length;
  }

  @Override
  public void read(long position, byte[] into, int start, int length) {
    for (int done = 0; done < length; ) {
      int offset = (int) ((position + done) % PAGE);
      int count = Math.min(length - done, PAGE - offset);
      System.arraycopy(pages, load((position + done) / PAGE) + offset, into, start + done, count);
      done += count;
    }
  }

  /** Gives the index of a page's bytes. */
  private int load(long page) {
    int slot = (int) (page % held.length);
    if (held[slot] != page) {
      try {
        file.seek(page * PAGE);
        file.readFully(pages, slot * PAGE, (int) Math.min(PAGE, size - page * PAGE));
      } catch (IOException e) {
        throw failure(e);
      }
      held[slot] = page;
    }
    return slot * PAGE;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}

package dev.rocmloader.target.internal.bytes;

import dev.rocmloader.target.BinaryFormatException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/**
 * Bytes in a file. It is read, not mapped: a mapping faults when the file shrinks, and a channel
 * closes for everyone when one reader is interrupted.
 */
public final class FileStorage extends Storage {
  private final String name;
  private final RandomAccessFile file;
  private final long size;
  private final Path path;
  private final Map<String, Object> opened;

  // Headers are read a few bytes at a time, mostly in order.
  private final byte[] page = new byte[4096];
  private long pageStart;
  private int pageLength;

  public FileStorage(Path path) throws IOException {
    name = path.toString();
    this.path = path;
    opened = stamp();
    file = new RandomAccessFile(path.toFile(), "r");
    size = file.length();
  }

  /** A tool may set the time of modification back, but not that of the change. */
  private Map<String, Object> stamp() throws IOException {
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    return Files.readAttributes(
        path, (unix ? "unix:ctime," : "") + "fileKey,size,lastModifiedTime");
  }

  /**
   * Throws if the file has been written to. One that was deleted or replaced is still as it was.
   */
  public void checkUnchanged() {
    Map<String, Object> now;
    try {
      now = stamp();
    } catch (IOException gone) {
      return;
    }
    if (Objects.equals(now.get("fileKey"), opened.get("fileKey")) && !now.equals(opened)) {
      throw fault(
          0,
          "the file has changed since it was opened, so this may be from another build. Open it again. To update a file that is in use, rename a new one over it");
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public synchronized void read(long position, byte[] into, int start, int length) {
    if (length >= page.length) {
      readFully(position, into, start, length);
      return;
    }
    if (position < pageStart || position + length > pageStart + pageLength) {
      int available = (int) Math.min(page.length, size - position);
      pageLength = 0;
      readFully(position, page, 0, available);
      pageStart = position;
      pageLength = available;
    }
    System.arraycopy(page, (int) (position - pageStart), into, start, length);
  }

  private void readFully(long position, byte[] into, int start, int length) {
    try {
      file.seek(position);
      for (int done = 0; done < length; ) {
        // The JDK copies through a native buffer as large as the request.
        int count = file.read(into, start + done, Math.min(length - done, 1 << 16));
        if (count < 0) {
          throw fault(position + done, "the file has been cut short since it was opened");
        }
        done += count;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + name + ": " + e.getMessage(), e);
    }
  }

  @Override
  public BinaryFormatException fault(long position, String cause) {
    return fault(name, position, cause);
  }

  public synchronized void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot close " + name + ": " + e.getMessage(), e);
    }
  }
}

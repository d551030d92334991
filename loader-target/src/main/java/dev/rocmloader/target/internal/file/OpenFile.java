package dev.rocmloader.target.internal.file;

import dev.rocmloader.target.internal.bundle.PayloadCache;
import dev.rocmloader.target.internal.bytes.ArrayStorage;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.FileStorage;
import dev.rocmloader.target.internal.bytes.Storage;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** The open file or array behind a {@code GpuBinary} and its images. */
public final class OpenFile {
  public final String name;
  final ByteRange contents;
  final PayloadCache payloads = new PayloadCache();

  /** What extracted files are named after. */
  public final String fileName;

  private final Storage storage;
  private volatile boolean closed;

  private OpenFile(String name, String fileName, Storage storage) {
    this.name = name;
    this.fileName = fileName;
    this.storage = storage;
    contents = new ByteRange(storage);
  }

  public static OpenFile of(byte[] bytes) {
    String name = "the binary";
    return new OpenFile(name, "image", new ArrayStorage(name, bytes));
  }

  public static OpenFile open(Path path) throws IOException {
    String name = path.toString();
    if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
      // A pipe cannot seek, and opening one may block for ever.
      throw new FileSystemException(name, null, "not a regular file");
    }
    Storage storage =
        path.getFileSystem().equals(FileSystems.getDefault())
            ? new FileStorage(path)
            : new ArrayStorage(name, Files.readAllBytes(path));
    return new OpenFile(name, String.valueOf(path.getFileName()), storage);
  }

  public void checkOpen() {
    if (closed) {
      throw new IllegalStateException(
          "Cannot read an image of " + name + ", which is closed. Read images before closing it.");
    }
  }

  /** After a read, whose result counts only if the file is still the one that was opened. */
  public void checkUnchanged() {
    if (storage instanceof FileStorage file) {
      file.checkUnchanged();
    }
  }

  public void close() {
    closed = true;
    payloads.clear();
    if (storage instanceof FileStorage file) {
      file.close();
    }
  }
}

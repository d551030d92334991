package dev.rocmloader.target;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** The open file or array behind a {@link GpuBinary} and its images. */
final class Source {
  final String name;
  final Region contents;
  final PayloadCache payloads = new PayloadCache();

  /** What extracted files are named after. */
  final String fileName;

  private final Storage storage;
  private volatile boolean closed;

  private Source(String name, String fileName, Storage storage) {
    this.name = name;
    this.fileName = fileName;
    this.storage = storage;
    contents = new Region(storage);
  }

  static Source of(byte[] bytes) {
    String name = "the binary";
    return new Source(name, "image", new ArrayStorage(name, bytes));
  }

  static Source open(Path path) throws IOException {
    String name = path.toString();
    if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
      // A pipe cannot seek, and opening one may block for ever.
      throw new FileSystemException(name, null, "not a regular file");
    }
    Storage storage =
        path.getFileSystem().equals(FileSystems.getDefault())
            ? new FileStorage(path)
            : new ArrayStorage(name, Files.readAllBytes(path));
    return new Source(name, String.valueOf(path.getFileName()), storage);
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException(
          "Cannot read an image of " + name + ", which is closed. Read images before closing it.");
    }
  }

  void close() {
    closed = true;
    payloads.clear();
    if (storage instanceof FileStorage file) {
      file.close();
    }
  }
}

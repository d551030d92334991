package dev.rocmloader.target.internal.bytes;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes files whole or not at all, so that a build never finds half of one. */
public final class WholeFiles {
  private WholeFiles() {}

  public static void replace(Path file, byte[] bytes) throws IOException {
    Path partial = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      Files.move(
          Files.write(partial, bytes, StandardOpenOption.CREATE_NEW),
          file,
          StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw failure(file, e);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  /** The JDK names the file if it cannot be opened, but not if the disk is full. */
  public static IOException failure(Path file, IOException cause) {
    if (cause instanceof FileSystemException) {
      return cause;
    }
    IOException named = new FileSystemException(file.toString(), null, cause.getMessage());
    named.initCause(cause);
    return named;
  }
}

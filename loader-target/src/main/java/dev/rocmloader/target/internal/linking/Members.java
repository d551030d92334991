package dev.rocmloader.target.internal.linking;

import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Magic;
import dev.rocmloader.target.internal.file.Archive;
import java.util.function.BiConsumer;

/** Tells binary inputs from text, and takes archives apart. */
public final class Members {
  private Members() {}

  /** Whether these first bytes are those of an object, a bundle, an archive or bitcode. */
  public static boolean isBinary(byte[] head) {
    return Magic.of(ByteRange.of("", head)) != Magic.OTHER;
  }

  public static boolean isArchive(byte[] file) {
    return Magic.of(ByteRange.of("", file)) == Magic.ARCHIVE;
  }

  /** Passes on each member's name and bytes. Names may repeat. */
  public static void forEach(String name, byte[] file, BiConsumer<String, byte[]> action) {
    Archive archive = new Archive(ByteRange.of(name, file));
    for (Archive.Member next = archive.next(); next != null; next = archive.next()) {
      action.accept(next.name(), next.contents().toArray());
    }
  }
}

package dev.rocmloader.cli.generate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rocmloader.target.internal.bytes.WholeFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where interfaces and their resources go. The folders may hold other files too. */
public record OutputFolders(Path java, Path resources) {
  private static final String JAVA = ".java";
  private static final String CODE = ".hipfb";
  private static final String SOURCE = ".source.zip";

  /** Returns whether anything changed. What did not keeps its time, so Java is not recompiled. */
  boolean write(KernelFile file, String text, byte[] code, byte @Nullable [] source)
      throws IOException {
    Path type = java.resolve(file.outputName() + JAVA);
    if (Files.exists(type) && !isGenerated(type)) {
      throw new IllegalArgumentException(
          "The interface of " + file.path() + " would overwrite " + type + ", which is not one.");
    }
    boolean changed = update(type, text.getBytes(ISO_8859_1));
    changed |= update(resources.resolve(file.outputName() + CODE), code);
    changed |= update(resources.resolve(file.outputName() + SOURCE), source);
    return changed;
  }

  /** Removes what was generated from sources that are gone. */
  void keepOnly(List<KernelFile> files) throws IOException {
    List<Path> current = files.stream().map(f -> java.resolve(f.outputName() + JAVA)).toList();
    try (Stream<Path> all = Files.walk(Files.createDirectories(java))) {
      for (Path type : all.filter(path -> path.toString().endsWith(JAVA)).toList()) {
        if (!current.contains(type) && isGenerated(type)) {
          String name = java.relativize(type).toString().replaceFirst("\\.java$", "");
          Files.deleteIfExists(resources.resolve(name + CODE));
          Files.deleteIfExists(resources.resolve(name + SOURCE));
          Files.delete(type);
        }
      }
    }
  }

  private static boolean isGenerated(Path type) throws IOException {
    if (!Files.isRegularFile(type)) {
      return false;
    }
    byte[] mark = InterfaceSource.MARK.getBytes(ISO_8859_1);
    try (InputStream in = Files.newInputStream(type)) {
      return Arrays.equals(in.readNBytes(mark.length), mark);
    }
  }

  private static boolean update(Path file, byte @Nullable [] bytes) throws IOException {
    if (bytes == null) {
      return Files.deleteIfExists(file);
    } else if (Files.exists(file) && Arrays.equals(Files.readAllBytes(file), bytes)) {
      return false;
    }
    Files.createDirectories(file.resolveSibling(""));
    WholeFiles.replace(file, bytes);
    return true;
  }
}

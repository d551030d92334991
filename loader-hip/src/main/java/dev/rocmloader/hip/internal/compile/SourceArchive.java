package dev.rocmloader.hip.internal.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Packs a source with its project's headers and options, as {@link BundledSource} reads them. The
 * files keep their places relative to each other, under {@link #TREE}. What an include folder would
 * find gets a header of that name, which includes the file from there.
 */
public final class SourceArchive {
  private static final String TREE = "bundled/";

  private final List<Path> folders;
  private final Map<Path, byte[]> files = new TreeMap<>();
  private final Map<String, Path> aliases = new HashMap<>();

  private SourceArchive(List<Path> folders) {
    this.folders = folders.stream().map(SourceArchive::whole).toList();
  }

  /**
   * The same inputs give the same bytes, wherever the project is.
   *
   * @param included what the compiler read, which adds the headers that a macro names
   */
  public static byte[] of(
      Path source,
      List<Path> folders,
      List<Path> included,
      List<String> options,
      List<String> nameExpressions)
      throws IOException {
    SourceArchive archive = new SourceArchive(folders);
    archive.add(whole(source));
    for (Path header : included) {
      if (archive.folders.stream().anyMatch(whole(header)::startsWith)) {
        archive.add(whole(header));
      }
    }
    Map<String, byte[]> entries = archive.entries(whole(source), options);
    if (!nameExpressions.isEmpty()) {
      entries.put("names", String.join("\0", nameExpressions).getBytes(UTF_8));
    }
    return zip(entries);
  }

  /** Follows both branches of each conditional, since another chip may take the other. */
  private void add(Path file) throws IOException {
    if (files.putIfAbsent(file, Files.readAllBytes(file)) != null) {
      return;
    }
    UserSource source =
        new UserSource(
            file.toString(), SourceText.read(file), file.resolveSibling(""), Map.of(), List.of());
    for (HeaderScan.Found header : new HeaderScan(SourceText.of(""), source, folders).files) {
      files.put(header.file(), Files.readAllBytes(header.file()));
      if (header.name().contains("\\")
          || (header.name().contains("..") && !header.besideIncluder())) {
        aliases.putIfAbsent(header.name(), header.file());
      }
    }
  }

  private Map<String, byte[]> entries(Path source, List<String> options) {
    Path root =
        Stream.iterate(source, path -> path != null, Path::getParent)
            .skip(1)
            .filter(folder -> files.keySet().stream().allMatch(file -> file.startsWith(folder)))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "Cannot bundle " + source + ": its headers are on another drive."));
    for (Path folder : folders) {
      files.keySet().stream()
          .filter(file -> file.startsWith(folder) && !file.equals(source))
          .forEach(file -> aliases.putIfAbsent(name(folder, file), file));
    }
    Map<String, byte[]> entries = new TreeMap<>();
    entries.put("options", String.join("\0", options).getBytes(UTF_8));
    entries.put("source", including(root, source));
    aliases.forEach((name, file) -> entries.put("headers/" + name, including(root, file)));
    files.forEach((file, bytes) -> entries.put("headers/" + TREE + name(root, file), bytes));
    return entries;
  }

  private static byte[] including(Path root, Path file) {
    return ("#include <" + TREE + name(root, file) + ">\n").getBytes(UTF_8);
  }

  private static String name(Path folder, Path file) {
    return folder.relativize(file).toString().replace(File.separatorChar, '/');
  }

  private static Path whole(Path path) {
    return path.toAbsolutePath().normalize();
  }

  private static byte[] zip(Map<String, byte[]> entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> file : entries.entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        zip.putNextEntry(entry);
        zip.write(file.getValue());
      }
    }
    return bytes.toByteArray();
  }
}

package dev.rocmloader.hip.internal.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.hip.internal.cache.CacheKey;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that a compile's result depends on.
 *
 * @param read those that the compiler included; their bytes count
 * @param watched where a header would hide one of those, or change the answer of a {@code
 *     __has_include}; only whether they exist counts. The compiler does not list such places.
 */
public record IncludedFiles(List<String> read, List<String> watched) {
  private static final Pattern NAMED =
      Pattern.compile("(?:include|include_next|import)\\s*\\(?\\s*[\"<]([^\">\\n]+)[\">]");
  private static final Pattern NAMED_BY_MACRO = Pattern.compile("#\\s*include\\s+[A-Za-z_]");

  /** The clock, and files that no list shows. */
  private static final Pattern UNREPEATABLE =
      Pattern.compile(
          "__(DATE|TIME|TIMESTAMP)__|\\.incbin|\\.include\\s*\\\\\"|#\\s*embed\\s*[\"<A-Z]|__has_embed"
              + "|(?<!#define )__has_include(_next)?\\s*\\(\\s*[A-Za-z_]");

  /** The included files that this JVM can name. */
  public static List<Path> paths(CompileOutput output) {
    List<String> files = output.included() == null ? List.of() : output.included();
    return files.stream().map(File::new).filter(File::isFile).map(File::toPath).toList();
  }

  /** Whether the texts that are not files let the result be cached. */
  static boolean isRepeatable(Job job) {
    return texts(job).noneMatch(text -> UNREPEATABLE.matcher(text.bytes()).find());
  }

  private static Stream<SourceText> texts(Job job) {
    return Stream.concat(
        Stream.of(job.prologue(), job.source().text()), job.source().headers().values().stream());
  }

  /** Returns null if the result depends on more than files, or one of them cannot be read. */
  static @Nullable IncludedFiles of(Job job, Collection<String> read, List<String> systemFolders) {
    Set<String> folders = new TreeSet<>(systemFolders);
    Stream.concat(Stream.ofNullable(job.sourceFolder()), job.includeFolders().stream())
        .forEach(folder -> folders.add(folder.toString()));
    Set<String> names = new TreeSet<>();
    Set<String> watched = new TreeSet<>();
    texts(job).forEach(text -> names.addAll(namesIn(text)));
    for (String file : read) {
      SourceText text;
      try {
        text = SourceText.read(Path.of(file));
      } catch (IOException | IllegalArgumentException e) {
        Log.debug("Not caching what includes " + file, e);
        return null;
      }
      if (UNREPEATABLE.matcher(text.bytes()).find()) {
        return null;
      }
      String beside = new File(file).getAbsoluteFile().getParent();
      for (String name : namesIn(text)) {
        names.add(name);
        watched.add(resolve(beside, name));
      }
      if (NAMED_BY_MACRO.matcher(text.bytes()).find()) {
        folders.add(beside);
      }
    }
    // An include that a macro names is known only by the path of the file that it found.
    for (String folder : folders) {
      String prefix = folder.endsWith("/") ? folder : folder + '/';
      read.stream()
          .filter(file -> file.startsWith(prefix))
          .forEach(file -> names.add(file.substring(prefix.length())));
    }
    folders.forEach(folder -> names.forEach(name -> watched.add(resolve(folder, name))));
    read.forEach(watched::remove);
    return new IncludedFiles(List.copyOf(new TreeSet<>(read)), List.copyOf(watched));
  }

  private static List<String> namesIn(SourceText text) {
    List<String> names = new ArrayList<>();
    for (Matcher name = NAMED.matcher(text.bytes()); name.find(); ) {
      names.add(new SourceText(name.group(1)).decode().replace('\\', '/'));
    }
    return names;
  }

  private static String resolve(String folder, String name) {
    return new File(name).isAbsolute() ? name : new File(folder, name).getPath();
  }

  /** The key of the code that a job's key gives with the files as they are; null if one is gone. */
  byte @Nullable [] keyNow(byte[] jobKey) {
    List<byte[]> hashes = new ArrayList<>(List.of(jobKey));
    MessageDigest digest = CacheKey.sha256();
    for (String file : read) {
      try (InputStream in = new DigestInputStream(Files.newInputStream(Path.of(file)), digest)) {
        in.transferTo(OutputStream.nullOutputStream());
      } catch (IOException | IllegalArgumentException e) {
        return null;
      }
      hashes.add(digest.digest());
    }
    return new CacheKey().addBytes(hashes).add(read).add(watched).add(present()).finish();
  }

  /** If one has, the compiler may have seen it otherwise than {@link #keyNow} did. */
  boolean changedSince(Instant start) {
    try {
      for (String name : Stream.concat(read.stream(), present().stream()).toList()) {
        Path file = Path.of(name);
        // Unlike the modification time, this one is not kept by a copy or a rename.
        boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
        FileTime time =
            (FileTime) Files.getAttribute(file, unix ? "unix:ctime" : "lastModifiedTime");
        if (time.toInstant().isAfter(start)) {
          return true;
        }
      }
      return false;
    } catch (IOException | IllegalArgumentException e) {
      return true;
    }
  }

  private List<String> present() {
    return watched.stream().filter(file -> new File(file).isFile()).toList();
  }

  /** As a cache entry, whose code is the paths: each after {@code r} or {@code w}, before a NUL. */
  CompileOutput toEntry() {
    String list =
        Stream.concat(read.stream().map("r"::concat), watched.stream().map("w"::concat))
            .collect(Collectors.joining("\0", "", "\0"));
    return new CompileOutput(list.getBytes(UTF_8), "", Map.of());
  }

  static IncludedFiles fromEntry(CompileOutput entry) {
    IncludedFiles result = new IncludedFiles(new ArrayList<>(), new ArrayList<>());
    for (String item : new String(entry.code(), UTF_8).split("\0", -1)) {
      if (!item.isEmpty()) {
        (item.charAt(0) == 'r' ? result.read : result.watched).add(item.substring(1));
      }
    }
    return result;
  }
}

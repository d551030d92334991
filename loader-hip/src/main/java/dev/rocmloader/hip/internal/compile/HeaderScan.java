package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.hip.internal.toolchain.CompileUnit.Substitute;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Follows a source's includes ahead of the compiler, through both branches of every conditional. It
 * finds the headers that a compiler cannot read as Windows users save or name them, and those that
 * another chip may need. What a compile did include is the compiler's to say.
 */
final class HeaderScan {
  /** Its groups are the name in quotes, or else in brackets. */
  private static final Pattern INCLUDE =
      Pattern.compile(
          "(?dm)(?:^[ \\t]*#[ \\t]*include[ \\t]*|__has_include[ \\t]*\\([ \\t]*)"
              + "(?:\"([^\"\\n]+)\"|<([^>\\n]+)>)");

  private static final Pattern READS_FILE =
      Pattern.compile("#\\s*(include|import|embed)|__has_(include|embed)");

  /** A file that an include found, and how the include spelt it. */
  record Found(Path file, String name, boolean besideIncluder) {}

  /** The bytes of the source and of each header that was found, by their names. */
  final Map<String, String> texts = new LinkedHashMap<>();

  /** The names in all includes but those that found a header of the user's. */
  final Set<String> outside = new LinkedHashSet<>();

  final Set<Found> files = new LinkedHashSet<>();
  final List<Substitute> substitutes = new ArrayList<>();
  final Set<String> ambiguousNames = new LinkedHashSet<>();

  /** The names that were left to the compiler to find. */
  final Set<String> unfound = new LinkedHashSet<>();

  /** False if some include was not followed: a system header, or one that a macro names. */
  boolean complete = true;

  private final Map<String, SourceText> given;
  private final List<Path> folders;

  /** A header is known by its real path, or by the name that it was given under. */
  private final Set<Object> reached = new HashSet<>();

  private final Map<String, Object> firstMeaning = new HashMap<>();
  private final Map<Path, SourceText> converted = new HashMap<>();

  HeaderScan(SourceText prologue, UserSource source, List<Path> folders) {
    given = source.headers();
    this.folders = folders;
    follow(Job.PROLOGUE_NAME, prologue, null);
    follow(source.name(), source.text(), source.folder());
  }

  boolean namesNoFile() {
    return complete && files.isEmpty();
  }

  private void follow(String name, SourceText saved, @Nullable Path folder) {
    SourceText text = saved.normalised(name);
    texts.merge(name, text.bytes(), String::concat);
    int followed = 0;
    for (Matcher include = INCLUDE.matcher(text.bytes()); include.find(); ) {
      boolean quoted = include.group(1) != null;
      String wanted = new SourceText(include.group(quoted ? 1 : 2)).decode();
      Object header = quoted ? beside(name, folder, wanted) : null;
      header = header != null ? header : search(wanted);
      if (header == null || (header instanceof String && !given.containsKey(header))) {
        outside.add(wanted);
      }
      if (header == null) {
        unfound.add(wanted);
      } else {
        followed++;
        firstMeaning.putIfAbsent(wanted, header);
        if (!header.equals(firstMeaning.get(wanted))) {
          ambiguousNames.add(wanted);
        }
      }
    }
    complete &= READS_FILE.matcher(text.bytes()).results().count() <= followed;
  }

  private @Nullable Object beside(String includer, @Nullable Path folder, String wanted) {
    if (folder != null) {
      return given.containsKey(wanted) ? null : file(folder, wanted, true);
    }
    String sibling = includer.substring(0, includer.lastIndexOf('/') + 1) + wanted;
    return text(sibling, given.get(sibling));
  }

  private @Nullable Object search(String wanted) {
    Object header = text(wanted, given.getOrDefault(wanted, HeaderFolder.BUILT_IN.get(wanted)));
    for (int i = 0; header == null && i < folders.size(); i++) {
      header = file(folders.get(i), wanted, false);
    }
    return header;
  }

  private @Nullable Object text(String name, @Nullable SourceText text) {
    if (text != null && reached.add(name)) {
      follow(name, text, null);
    }
    return text == null ? null : name;
  }

  private @Nullable Path file(Path folder, String wanted, boolean beside) {
    try {
      Path file = folder.resolve(wanted.replace('\\', '/'));
      if (!Files.isRegularFile(file)) {
        return null;
      }
      Path real = file.toRealPath();
      if (reached.add(real)) {
        read(file, real);
      }
      files.add(new Found(file.toAbsolutePath().normalize(), wanted, beside));
      substitute(folder.toAbsolutePath(), wanted, file.toAbsolutePath(), converted.get(real));
      return real;
    } catch (InvalidPathException e) {
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the header " + wanted + ": " + e, e);
    }
  }

  private void read(Path file, Path real) throws IOException {
    byte[] saved = SourceText.readBytes(file);
    SourceText text = SourceText.of(saved);
    String name = file.normalize().toString();
    if (!text.isReadableAs(saved)) {
      converted.put(real, text.named(name));
    }
    follow(name, text, file.resolveSibling(""));
  }

  private void substitute(Path folder, String wanted, Path file, @Nullable SourceText text) {
    boolean backslash = wanted.contains("\\") && !file.equals(folder.resolve(wanted));
    if (backslash || text != null) {
      String path = backslash ? folder + "/" + wanted : null;
      substitutes.add(new Substitute(wanted, path, HeaderFolder.including(file)));
    }
    if (text != null) {
      substitutes.add(new Substitute(file.toString(), file.toString(), text.toArray()));
    }
  }
}

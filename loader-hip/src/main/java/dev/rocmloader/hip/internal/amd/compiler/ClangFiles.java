package dev.rocmloader.hip.internal.amd.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.hip.internal.toolchain.CompileUnit;
import dev.rocmloader.hip.internal.toolchain.CompileUnit.Substitute;
import dev.rocmloader.hip.internal.toolchain.MakeRule;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells the clang inside HIPRTC where a unit's files are, and asks it which ones it read. */
final class ClangFiles {
  private static final Pattern READS_FILES = Pattern.compile("include|import|embed");

  /** These cannot be in the path of an {@code #include} or of {@code -remap-file}. */
  private static final Pattern UNSPEAKABLE = Pattern.compile("[\";\\p{Cntrl}]");

  private static final Pattern OUR_INCLUDE =
      Pattern.compile("(?m)^In file included from <rocm-loader>:1:\\R");

  final List<String> options = new ArrayList<>();
  final byte[] main;

  private final CompileUnit unit;
  private final Path dependencies;
  private final Set<String> imaginary = new HashSet<>();

  ClangFiles(CompileUnit unit) throws IOException {
    this.unit = unit;
    dependencies = unit.scratch().resolve("dependencies");
    // 7.2 ignores -MD and -MF.
    toFrontEnd("-dependency-file", dependencies.toString(), "-MT", "k", "-sys-header-deps");
    // Otherwise a symbol's name has a hash of the options, and so of the scratch folder's name.
    options.add("-cuid=" + UUID.nameUUIDFromBytes(unit.source()));
    unit.earlyMacros().forEach(macro -> options.add("-D" + macro));
    unit.includeFolders().forEach(folder -> options.add("-I" + folder));
    for (Substitute substitute : unit.substitutes()) {
      if (substitute.path() != null) {
        remap(substitute.path(), substitute.text());
      }
    }
    main = placeSource();
  }

  /** HIPRTC puts its source in a temporary folder, where nothing is beside it. */
  private byte[] placeSource() throws IOException {
    Path folder = unit.folder();
    if (folder == null || !READS_FILES.matcher(new String(unit.source(), ISO_8859_1)).find()) {
      return unit.source();
    }
    if (UNSPEAKABLE.matcher(folder.toString()).find()) {
      // -iquote is less exact: quoted includes in every header then search this folder too.
      toFrontEnd("-iquote", folder.toString());
      return unit.source();
    }
    String path = folder.resolve(".rocm-loader-source.hip").toString();
    remap(path, unit.source());
    return ("#line 1 \"<rocm-loader>\"\n#include \"" + path + "\"\n").getBytes(UTF_8);
  }

  private void remap(String path, byte[] text) throws IOException {
    Path file = Files.write(unit.scratch().resolve("remapped-" + options.size()), text);
    toFrontEnd("-remap-file", path + ';' + file);
    imaginary.add(path);
  }

  private void toFrontEnd(String... words) {
    for (String word : words) {
      options.addAll(List.of("-Xclang", word));
    }
  }

  static String withoutOurInclude(String log) {
    return OUR_INCLUDE.matcher(log).replaceAll("");
  }

  /**
   * The files that were included, without comgr's own; null if the list lacks a header that it must
   * have.
   */
  @Nullable List<String> included(String certain) throws IOException {
    if (!Files.exists(dependencies)) {
      return null;
    }
    List<String> files =
        MakeRule.prerequisites(new String(Files.readAllBytes(dependencies), UTF_8));
    int input = files.isEmpty() ? -1 : files.get(0).replace('\\', '/').lastIndexOf("/input/");
    // With comgr's cache on, a later step overwrites the list.
    if (input < 0 || files.stream().noneMatch(file -> file.endsWith(certain))) {
      return null;
    }
    String comgrs = files.get(0).substring(0, input + 1);
    return files.stream()
        .filter(file -> !file.startsWith(comgrs))
        .filter(file -> !imaginary.contains(file) || new File(file).exists())
        .toList();
  }
}

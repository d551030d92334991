package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.hip.internal.cache.CacheKey;
import dev.rocmloader.hip.internal.platform.Backends;
import dev.rocmloader.hip.internal.toolchain.CompileUnit;
import dev.rocmloader.hip.internal.toolchain.Compiler;
import dev.rocmloader.target.TargetId;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A source to compile for one target.
 *
 * @param waveSize the value of the macro {@code ROCM_LOADER_WAVE_SIZE}
 */
record Job(UserSource source, TargetId target, Options options, int waveSize) {
  static final String PROLOGUE_NAME = "<options>";

  /** The macros that precede the source. */
  SourceText prologue() {
    return SourceText.of("#define ROCM_LOADER_WAVE_SIZE " + waveSize + '\n' + options.macros);
  }

  /** What the compiler gets as its source. */
  byte[] text() {
    String macros = prologue().named(PROLOGUE_NAME).bytes();
    return new SourceText(macros.concat(source.text().named(source.name()).bytes())).toArray();
  }

  @Nullable Path sourceFolder() {
    return source.folder() == null ? null : source.folder().toAbsolutePath();
  }

  List<Path> includeFolders() {
    return options.folders.stream().map(Path::toAbsolutePath).toList();
  }

  /** All the folders that the user named, by an option or a variable. */
  List<Path> chosenFolders() {
    List<File> chosen = new ArrayList<>();
    includeFolders().forEach(folder -> chosen.add(folder.toFile()));
    Environment.variableFolders().forEach(folder -> chosen.add(new File(folder)));
    options.passed.forEach(
        word -> chosen.add(new File(word.replaceFirst("^-i(system|quote|dirafter)\\s*", ""))));
    return chosen.stream()
        .filter(File::isDirectory)
        .map(in -> in.getAbsoluteFile().toPath())
        .toList();
  }

  Compiler compiler() {
    return Backends.of(target).compiler();
  }

  /** Covers everything but the files that the source includes. */
  byte[] key(Installation installation) {
    Map<String, SourceText> headers = new TreeMap<>(HeaderFolder.givenAndBuiltIn(source()));
    return new CacheKey()
        .add(Environment.describe(installation))
        .add(List.of("with types", target().toString(), String.valueOf(sourceFolder())))
        .addBytes(List.of(text(), StandardHeaders.DIGEST))
        .add(headers.keySet())
        .addBytes(headers.values().stream().map(SourceText::toArray).toList())
        .add(includeFolders().stream().map(Path::toString).toList())
        .add(options().passed)
        .add(source().nameExpressions())
        .finish();
  }

  Job withWaveSize(int size) {
    return new Job(source, target, options, size);
  }

  String cannotCompile() {
    return CompileUnit.cannotCompile(source.name(), target, options.passed);
  }
}

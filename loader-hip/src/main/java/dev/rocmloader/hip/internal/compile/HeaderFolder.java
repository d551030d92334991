package dev.rocmloader.hip.internal.compile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.hip.internal.toolchain.CompileUnit;
import dev.rocmloader.hip.internal.toolchain.CompileUnit.Substitute;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts the headers that were given as text into a folder that the compiler searches first. */
final class HeaderFolder {
  private static final SourceText HIP_RUNTIME = SourceText.of("#define ROCM_LOADER_IS_HIP\n");

  /** Both compilers have their runtime's header built in, but sources for hipcc include it. */
  static final Map<String, SourceText> BUILT_IN =
      Map.of(
          "rocm_loader.h",
          resource("rocm_loader.h"),
          "hip/hip_runtime.h",
          HIP_RUNTIME,
          "hip_runtime.h",
          HIP_RUNTIME,
          "cuda_runtime.h",
          SourceText.of(
              "#if defined(__HIP__) && !defined(ROCM_LOADER_IS_HIP)\n#error \"This is CUDA, and not HIP.\"\n#endif\n"));

  private HeaderFolder() {}

  static Map<String, SourceText> givenAndBuiltIn(UserSource source) {
    Map<String, SourceText> all = new HashMap<>(BUILT_IN);
    all.putAll(source.headers());
    return all;
  }

  static CompileUnit stage(Job job, HeaderScan scan, Surroundings around, Path scratch)
      throws IOException {
    UserSource source = job.source();
    Path staged = Files.createDirectory(scratch.resolve("headers"));
    Path beside = job.sourceFolder();
    List<Substitute> substitutes = new ArrayList<>(scan.substitutes);
    Map<String, SourceText> headers = new HashMap<>(around.first());
    headers.putAll(source.headers());
    for (Map.Entry<String, SourceText> header : headers.entrySet()) {
      String name = header.getKey();
      byte[] text = header.getValue().named(name).toArray();
      Path file = inside(staged, name);
      if (file != null) {
        Files.createDirectories(file.resolveSibling(""));
        Files.write(file, text);
      } else {
        String path = new File(name).isAbsolute() ? name : staged + "/" + name;
        substitutes.add(new Substitute(name, path, text));
      }
      // A given header wins over a file beside the source, where the compiler would look first.
      if (beside != null
          && source.headers().containsKey(name)
          && new File(beside.toFile(), name).isFile()) {
        substitutes.add(
            new Substitute(name, beside + "/" + name, file != null ? including(file) : text));
      }
    }
    List<Path> folders = new ArrayList<>(List.of(staged));
    folders.addAll(job.includeFolders());
    if (!around.last().isEmpty()) {
      Path last = Files.createDirectory(scratch.resolve("standard"));
      for (Map.Entry<String, SourceText> header : around.last().entrySet()) {
        Path file = last.resolve(header.getKey());
        Files.createDirectories(file.resolveSibling(""));
        Files.write(file, header.getValue().toArray());
      }
      folders.add(last);
    }
    folders.addAll(around.folders());
    return new CompileUnit(
        source.name(),
        around.prelude().concat(new String(job.text(), ISO_8859_1)).getBytes(ISO_8859_1),
        around.earlyMacros(),
        beside,
        folders,
        substitutes,
        scan.ambiguousNames,
        job.options().passed,
        source.nameExpressions(),
        job.target(),
        scratch);
  }

  /** A header that only includes a file. */
  static byte[] including(Path file) {
    return ("#include \"" + file + "\"\n").getBytes(UTF_8);
  }

  /** A header's name is any text, so it becomes a file only if that is in the folder. */
  private static @Nullable Path inside(Path folder, String name) {
    try {
      Path file = folder.resolve(name);
      boolean plain = file.startsWith(folder) && !file.equals(folder) && !name.contains("..");
      return plain ? file : null;
    } catch (InvalidPathException e) {
      return null;
    }
  }

  static SourceText resource(String name) {
    try (InputStream in = HeaderFolder.class.getResourceAsStream(name)) {
      return SourceText.of(Objects.requireNonNull(in, name).readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

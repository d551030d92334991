package dev.rocmloader.hip.internal.toolchain;

import java.io.File;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** Where the files of ROCm's clang are installed. */
public final class ClangFolders {
  private ClangFolders() {}

  /**
   * The places of its resource folder for AMD, Debian, Fedora and conda-forge, by ROCm's libraries.
   */
  public static Stream<Path> resources(Path libraries, int llvm) {
    return Stream.of("llvm/lib", "../llvm/lib", "../llvm-" + llvm + "/lib", "rocm/llvm/lib", ".")
        .map(place -> libraries.resolve(place).resolve("clang").normalize().toFile())
        // Before LLVM 16, its name is the whole version.
        .map(folder -> folder.listFiles((in, name) -> name.matches(llvm + "(\\.\\d+)*")))
        .filter(Objects::nonNull)
        .flatMap(Stream::of)
        .map(File::toPath);
  }
}

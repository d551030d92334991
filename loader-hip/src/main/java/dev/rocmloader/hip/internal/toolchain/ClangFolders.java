package dev.rocmloader.hip.internal.toolchain;

import java.nio.file.Path;
import java.util.stream.Stream;

/** Where the files of ROCm's clang are installed. */
public final class ClangFolders {
  private ClangFolders() {}

  /**
   * The places of its resource folder for AMD, Debian, Fedora and conda-forge, by ROCm's libraries.
   */
  public static Stream<Path> resources(Path libraries, int llvm) {
    return Stream.of("llvm/lib", "../llvm/lib", "../llvm-" + llvm + "/lib", "rocm/llvm/lib", ".")
        .map(place -> libraries.resolve(place).resolve("clang/" + llvm).normalize());
  }
}

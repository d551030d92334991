package dev.rocmloader.tests.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.Compilation;
import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole files for NVIDIA, which needs no GPU. */
class NvccChecks {
  private static final TargetId TARGET = TargetId.parse("sm_90");

  @Test
  void aProgramInEitherDialectKeepsItsKernelsAndItsFolderStaysText(@TempDir Path temporary)
      throws IOException {
    Path folder = Files.createDirectory(temporary.resolve("a $(b) `c`"));
    Path header =
        Files.writeString(
            folder.resolve("k.h"), "template <class T> __global__ void k(T *p) { *p = 1; }");
    Path file =
        Files.writeString(
            folder.resolve("k.cu"),
            """
        #include <vector>
        #include "k.h"
        int main() { int *p; hipMalloc(&p, 4); k<<<1, 1>>>(p); return cudaFree(p); }
        """);
    Compilation compilation = Hiprtc.file(file).nameExpression("k<float>").target(TARGET);
    CompiledCode code = compilation.compile();
    assertThat(code.loweredNames(TARGET)).containsEntry("k<float>", "_Z1kIfEvPT_");
    assertThat(code.includedFiles()).contains(header);
    try (GpuBinary binary = GpuBinary.of(code.bytes())) {
      assertThat(binary.images().get(0).signatures().values())
          .containsExactly("k<float>(float* p)", "k<int>(int* p)");
    }
    Files.writeString(header, "template <class T> __global__ void k(T *p) { typo(); }");
    assertThatThrownBy(compilation::compile).hasMessageContainingAll(header + "(1)", "typo");
  }
}

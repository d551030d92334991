package dev.rocmloader.tests.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Sources with host code, on each kind of installation. */
class WholeFileTest {
  @TempDir static Path folder;

  @TestFactory
  Stream<DynamicTest> withHipsHeaders() {
    return Jvm.on(Jdk.PANAMA)
        .rocm(RealRocm.DEBIAN_7_2)
        .set("emulate", "gfx942")
        .set("cache", folder.resolve("cache"))
        .env("AMD_COMGR_CACHE", 0)
        .checks(WholeFileChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> withoutThem() {
    return Jvm.on(Jdk.JNA).rocm(RealRocm.CONDA_6_3).checks(HeaderlessChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> withNvcc() {
    return cuda("cuda-13-nvcc").checks(NvccChecks.class);
  }

  @Test
  void withoutNvccTheErrorSaysSo() throws IOException {
    Path file = Files.writeString(folder.resolve("k.cu"), "int main() { return cudaFree(0); }");
    assertThat(
            cuda("cuda-13")
                .runCli("compile", file, "--arch", "sm_90", "-o", folder.resolve("k"))
                .err())
        .contains("needs nvcc", "cuda-nvcc");
  }

  private static Jvm cuda(String name) {
    return Jvm.on(Jdk.PANAMA).set("platform", "nvidia").set("path", Needs.conda(name));
  }
}

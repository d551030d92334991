package dev.rocmloader.tests.releases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.tests.docs.PageExample;
import dev.rocmloader.tests.harness.Checks;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The programs of the released manuals, unchanged, on today's jars. */
class ReleasedManualsTest {
  private static final String PAGES = "src/test/resources/releases/";

  @TempDir Path classes;
  @TempDir Path folder;

  @Test
  void theProgramsOf020Run() throws IOException {
    int count = PageExample.compileAll(PAGES + "programs.md", classes);
    Outcome outcome = jvm().under("env", "-C", folder.toString()).run(Programs.class, count);
    assertThat(outcome.succeeded().out())
        .contains("saxpy: ", "s_endpgm", "waves per SIMD", "gfx1100", "ran " + count);
    // One program leaves its module to the collector.
    assertThat(outcome.err().lines().filter(line -> line.contains("WARNING")))
        .allMatch(line -> line.contains("module from snippet6"));
    assertThat(folder)
        .isDirectoryContaining("glob:**/reduce.hipfb")
        .isDirectoryContaining("glob:**/kernel.co");
  }

  @Test
  void theDeclarationsOf020CompileAndItsTestPasses() throws IOException {
    PageExample.compileAll(PAGES + "declarations.md", classes);
    assertThat(jvm().run(Checks.class, "snippet0.SaxpyTest").succeeded().all())
        .contains("passed: 2; failed: 0");
  }

  @Test
  void what030AddedCompiles() throws IOException {
    assertThat(PageExample.compileAll(PAGES + "added-in-0.3.0.md", classes)).isPositive();
  }

  private Jvm jvm() {
    Jvm jvm = Jvm.on(Jdk.PANAMA).rocm(RealRocm.DEBIAN_7_2).set("emulate", "gfx1100,gfx942");
    jvm.classPath().add(classes.toString());
    return jvm;
  }

  /** Makes the files that the programs name, and runs so many of them. */
  static final class Programs {
    private static final String SOURCE =
        """
        extern "C" __global__ void saxpy(int n, float a, const float *x, float *y) {
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < n && i < 3) y[i] += a * x[i];
        }
        template <class T> __global__ void reduce(T *sum) {}
        """;

    public static void main(String[] words) throws Exception {
      Files.createDirectory(Path.of("kernels"));
      for (String name : List.of("kernels/reduce.hip", "generated.hip", "kernel.hip")) {
        Files.writeString(Path.of(name), SOURCE);
      }
      byte[] cdna = Hiprtc.compile(SOURCE, TargetId.parse("gfx942")).bytes();
      byte[] rdna = Hiprtc.compile(SOURCE, TargetId.parse("gfx1100")).bytes();
      for (String name : List.of("gfx942.co", "libkernels.so")) {
        Files.write(Path.of(name), cdna);
      }
      for (String name : List.of("gfx1100.co", "saxpy.hsaco", "saxpy.hipfb")) {
        Files.write(Path.of(name), rdna);
      }
      for (int i = 0; i < Integer.parseInt(words[0]); i++) {
        PageExample.run(i);
      }
      System.out.println("ran " + words[0]);
    }
  }
}

package dev.rocmloader.tests.hsa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.docs.PageExample;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.RealRocm;
import dev.rocmloader.tests.isolation.Natives;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** HSA's memory, signals, queues and kernels, on the real ROCm with the emulator. */
class HsaWorkTest {
  @TempDir static Path cache;

  private static Jvm emulating(Jdk jdk, RealRocm rocm, String gpus) {
    return Jvm.on(jdk)
        .rocm(rocm)
        .set("emulate", gpus)
        .set("cache", cache)
        .set("preload", Natives.library("page_fault"));
  }

  @TestFactory
  Stream<DynamicTest> onRocm72WithPanama(@TempDir Path example) throws IOException {
    PageExample.compile(
        "docs/reference/hsa.md",
        code -> {
          assertThat(code).contains("// 12, 24, 36");
          return code.replace("\"saxpy.hsaco\"", "System.getProperty(\"example.code\")")
              + "\nSystem.setProperty(\"example.result\", Arrays.toString(ys));";
        },
        example);
    Jvm jvm = emulating(Jdk.PANAMA, RealRocm.DEBIAN_7_2, "gfx942,gfx1100");
    jvm.classPath().add(example.toString());
    return jvm.option("-Djdk.virtualThreadScheduler.parallelism=1")
        .checks(
            HsaKernelChecks.class,
            HsaMisuseChecks.class,
            HsaQueueChecks.class,
            HsaFaultChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> onRocm72WithJna() {
    return emulating(Jdk.JNA, RealRocm.DEBIAN_7_2, "gfx1100,gfx942")
        .checks(HsaKernelChecks.class, HsaQueueChecks.class, HsaFaultChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> onRocm63() {
    return emulating(Jdk.PANAMA, RealRocm.CONDA_6_3, "gfx942:count=2")
        .checks(HsaKernelChecks.class, HsaFaultChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> onRocm52() {
    return emulating(Jdk.JNA, RealRocm.DEBIAN_5_2, "gfx90a:count=2")
        .checks(HsaKernelChecks.class, HsaFaultChecks.class);
  }
}

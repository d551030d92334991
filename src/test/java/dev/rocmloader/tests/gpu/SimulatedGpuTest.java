package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The GPU checks on the real ROCm, with three simulated GPUs. */
class SimulatedGpuTest {
  @TempDir static Path cache;

  @ParameterizedTest
  @CsvSource({"JNA,DEBIAN_5_2", "PANAMA,CONDA_6_3", "PANAMA,DEBIAN_5_2", "JNA,CONDA_6_3"})
  void theWholeApiWorksAsFarAsTheDispatch(Jdk jdk, RealRocm rocm) {
    Outcome outcome =
        Jvm.on(jdk).simulating(rocm).set("cache", cache).run(AllGpuChecks.class).succeeded();
    assertThat(outcome.out())
        .contains("isolation=namespace", "ffi=" + jdk.name().toLowerCase(Locale.ROOT));
  }

  @Test
  void aLoneGpuWorksWithoutBeingMadeCurrent() {
    Jvm.on(Jdk.PANAMA)
        .rocm(RealRocm.CONDA_6_3)
        .set("simulate", "gfx942")
        .set("cache", cache)
        .runChecks(StreamChecks.class)
        .succeeded();
  }

  @Test
  void nvrtcCompilesInTheNamespaceWithoutAGpu() {
    Jvm.on(Jdk.PANAMA)
        .set("platform", "nvidia")
        .set("path", Needs.conda("cuda-13"))
        .runChecks(CompilerChecks.class)
        .succeeded();
  }
}

package dev.rocmloader.tests.gpu;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.RealRocm;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The GPU checks on the real ROCm, with three simulated GPUs. */
class SimulatedGpuTest {
  @TempDir static Path cache;

  @TestFactory
  Stream<DynamicTest> onRocm72WithPanama() {
    return wholeApi(Jdk.PANAMA, RealRocm.DEBIAN_7_2);
  }

  @TestFactory
  Stream<DynamicTest> onRocm72WithJna() {
    return wholeApi(Jdk.JNA, RealRocm.DEBIAN_7_2);
  }

  @TestFactory
  Stream<DynamicTest> onRocm64WithJna() {
    return wholeApi(Jdk.JNA, RealRocm.DEBIAN_6_4);
  }

  @TestFactory
  Stream<DynamicTest> onRocm63WithPanama() {
    return wholeApi(Jdk.PANAMA, RealRocm.CONDA_6_3);
  }

  @TestFactory
  Stream<DynamicTest> onRocm52WithJna() {
    return wholeApi(Jdk.JNA, RealRocm.DEBIAN_5_2);
  }

  private static Stream<DynamicTest> wholeApi(Jdk jdk, RealRocm rocm) {
    return Jvm.on(jdk)
        .simulating(rocm)
        .set("cache", cache)
        .printing("isolation=namespace", "ffi=" + jdk.name().toLowerCase(Locale.ROOT))
        .checksOf(AllGpuChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> aLoneGpuWorksWithoutBeingMadeCurrent() {
    return Jvm.on(Jdk.PANAMA)
        .rocm(RealRocm.DEBIAN_7_2)
        .set("simulate", "gfx942")
        .set("cache", cache)
        .checks(StreamChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> streamsCloseUnderLoadOnRocm72() {
    return streamsClose(RealRocm.DEBIAN_7_2);
  }

  @TestFactory
  Stream<DynamicTest> streamsCloseUnderLoadOnRocm64() {
    return streamsClose(RealRocm.DEBIAN_6_4);
  }

  @TestFactory
  Stream<DynamicTest> streamsCloseUnderLoadOnRocm63() {
    return streamsClose(RealRocm.CONDA_6_3);
  }

  private static Stream<DynamicTest> streamsClose(RealRocm rocm) {
    return Jvm.on(Jdk.PANAMA)
        .simulating(rocm)
        .set("cache", cache)
        .checks(StreamClosingChecks.class);
  }

  /** With that many streams, some share one of the runtime's queues. */
  @TestFactory
  Stream<DynamicTest> virtualThreadsOnSixteenCarriers() {
    return Jvm.on(Jdk.PANAMA)
        .simulating(RealRocm.DEBIAN_7_2)
        .set("cache", cache)
        .option("-XX:ActiveProcessorCount=16")
        .checksOf(AllGpuChecks.class, "VirtualThread");
  }

  @TestFactory
  Stream<DynamicTest> nvrtcCompilesInTheNamespaceWithoutAGpu() {
    return Jvm.on(Jdk.PANAMA)
        .set("platform", "nvidia")
        .set("path", Needs.conda("cuda-13"))
        .checks(CompilerChecks.class, OrdinarySourceChecks.class);
  }
}

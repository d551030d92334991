package dev.rocmloader.tests.emulator;

import dev.rocmloader.tests.gpu.AllGpuChecks;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.RealRocm;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The checks that a real GPU passes, and the emulator's own, on the real ROCm. */
class EmulatorTest {
  @TempDir static Path cache;

  private static Jvm emulating(Jdk jdk, RealRocm rocm, String gpus) {
    return Jvm.on(jdk)
        .rocm(rocm)
        .set("emulate", gpus)
        .set("cache", cache)
        .option("-XX:TieredStopAtLevel=4");
  }

  private static Stream<DynamicTest> wholeApi(Jdk jdk, String chip) {
    return emulating(jdk, RealRocm.DEBIAN_7_2, chip + ":count=2")
        .printing("emulate=" + chip)
        .checksOf(AllGpuChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> gfx942WithPanama() {
    return wholeApi(Jdk.PANAMA, "gfx942");
  }

  @TestFactory
  Stream<DynamicTest> gfx1100WithJna() {
    return wholeApi(Jdk.JNA, "gfx1100");
  }

  @TestFactory
  Stream<DynamicTest> gfx1201WithPanama() {
    return wholeApi(Jdk.PANAMA, "gfx1201");
  }

  @TestFactory
  Stream<DynamicTest> faultsAndQueuesInWave64WithJna() {
    return emulating(Jdk.JNA, RealRocm.DEBIAN_7_2, "gfx942:count=2")
        .checks(FaultChecks.class, QueueChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> kernelBugsInWave64AndWave32() {
    return emulating(Jdk.PANAMA, RealRocm.DEBIAN_7_2, "gfx942,gfx1100,gfx1201")
        .option("-Xmx128m")
        .option("-XX:ActiveProcessorCount=3")
        .checks(BoundsChecks.class, BlockChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> racesGarbageAndCountsOnEachGeneration() {
    return emulating(Jdk.PANAMA, RealRocm.DEBIAN_7_2, "gfx942,gfx90a,gfx1030,gfx1100,gfx1201")
        .option("-Xmx128m", "-XX:ActiveProcessorCount=3")
        .checks(RaceChecks.class, GarbageChecks.class, CountChecks.class);
  }

  /** Short kernels reach the fast paths only if all their code counts as busy. */
  @TestFactory
  Stream<DynamicTest> busyCodeGetsTheSameReportsAndCounts() {
    return emulating(Jdk.PANAMA, RealRocm.DEBIAN_7_2, "gfx942,gfx1100")
        .option("-Ddev.rocmloader.emulator.joinAfter=1", "-Ddev.rocmloader.emulator.fuseAfter=0")
        .option("-Ddev.rocmloader.emulator.compileAfter=2000")
        .checks(RaceChecks.class, GarbageChecks.class, CountChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> lanesOnEachGeneration() {
    return emulating(Jdk.PANAMA, RealRocm.DEBIAN_7_2, "gfx90a,gfx950,gfx1030,gfx1100,gfx1201")
        .checks(LaneChecks.class, WaveHeaderChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> onRocm64() {
    return emulating(Jdk.PANAMA, RealRocm.DEBIAN_6_4, "gfx1201")
        .checksOf(AllGpuChecks.class, "Launch", "DeviceHeader");
  }

  @TestFactory
  Stream<DynamicTest> onRocm63() {
    return emulating(Jdk.PANAMA, RealRocm.CONDA_6_3, "gfx942:count=2")
        .checks(FaultChecks.class, QueueChecks.class, LaneChecks.class, BoundsChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> typesOnRocm63() {
    return emulating(Jdk.PANAMA, RealRocm.CONDA_6_3, "gfx1100")
        .checksOf(AllGpuChecks.class, "Type");
  }

  @TestFactory
  Stream<DynamicTest> onRocm52() {
    return emulating(Jdk.JNA, RealRocm.DEBIAN_5_2, "gfx1030,gfx90a")
        .checksOf(AllGpuChecks.class, "Launch", "DeviceHeader");
  }
}

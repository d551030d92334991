package dev.rocmloader.tests.gpu;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.RealRocm;
import dev.rocmloader.tests.isolation.Natives;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Machines as people have them: full, half linked, without atomics, and with core dumps on. */
class AwkwardMachineTest {
  private static final String AWKWARD = ":nopeer:noatomics:smallbar:nocooperative";

  @TempDir static Path cache;

  private static Jvm on(RealRocm rocm) {
    // Any limit but 0 makes ROCm abort, and a small one keeps a failure from filling the disk.
    return Jvm.on(Jdk.PANAMA).rocm(rocm).set("cache", cache).under("prlimit", "--core=4096");
  }

  private static Stream<DynamicContainer> onEachRocm(
      Function<RealRocm, Stream<DynamicTest>> checks) {
    return Arrays.stream(RealRocm.values())
        .map(rocm -> DynamicContainer.dynamicContainer(rocm.version, checks.apply(rocm)));
  }

  @TestFactory
  Stream<DynamicTest> theWholeApiOnThreeGpusWithOneLink() {
    return on(RealRocm.DEBIAN_7_2)
        .set("emulate", "gfx1100" + AWKWARD + ",gfx942:count=2")
        .option("-XX:TieredStopAtLevel=4")
        .checksOf(AllGpuChecks.class);
  }

  @TestFactory
  Stream<DynamicContainer> copiesWhereOnlySomePairsAreLinked() {
    return onEachRocm(
        rocm ->
            on(rocm)
                .set(
                    "simulate",
                    rocm.wave64 + "," + rocm.wave64 + ":smallbar," + rocm.wave32 + AWKWARD)
                .checks(RouteChecks.class));
  }

  @TestFactory
  Stream<DynamicTest> anIntegratedGpuBesideACardWithSharedVirtualMemory() {
    return on(RealRocm.DEBIAN_7_2)
        .set("emulate", "gfx1151:hmm,gfx1100:hmm")
        .checksOf(AllGpuChecks.class, "Memory", "Route", "Contents", "Interop");
  }

  @TestFactory
  Stream<DynamicTest> anApuWithRetriedPageFaults() {
    return on(RealRocm.DEBIAN_7_2)
        .set("emulate", "gfx942:integrated:hmm:cus=228:count=2")
        .env("HSA_XNACK", 1)
        .printing("xnack+")
        .checksOf(AllGpuChecks.class, "Memory", "Route", "Contents", "Interop");
  }

  @TestFactory
  Stream<DynamicContainer> aFullGpu() {
    return onEachRocm(
        rocm -> on(rocm).set("simulate", rocm.wave64 + ":memory=1").checks(FullGpuChecks.class));
  }

  @TestFactory
  Stream<DynamicContainer> kernelsThatTheCardCannotRun() {
    return onEachRocm(
        rocm ->
            on(rocm)
                .set(
                    "emulate",
                    (rocm == RealRocm.DEBIAN_6_4 ? rocm.wave32 : rocm.wave64) + ":noatomics")
                .checks(UnfitKernelChecks.class));
  }

  @TestFactory
  Stream<DynamicContainer> aPageFault() {
    return onEachRocm(rocm -> faulting(rocm).checks(PageFaultChecks.class));
  }

  @TestFactory
  Stream<DynamicContainer> anErrorOfAQueue() {
    return onEachRocm(
        rocm -> faulting(rocm).option("-Dof.a.queue=true").checks(PageFaultChecks.class));
  }

  private static Jvm faulting(RealRocm rocm) {
    return on(rocm).set("simulate", rocm.wave64).set("preload", Natives.library("page_fault"));
  }
}

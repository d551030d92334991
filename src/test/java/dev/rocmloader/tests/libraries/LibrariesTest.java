package dev.rocmloader.tests.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.ProfilerRange;
import dev.rocmloader.tests.coverage.MnemonicChecks;
import dev.rocmloader.tests.emulator.BufferChecks;
import dev.rocmloader.tests.emulator.Float8Checks;
import dev.rocmloader.tests.emulator.InstructionChecks;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import dev.rocmloader.tests.isolation.Natives;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** ROCm's other libraries, and profilers. */
class LibrariesTest {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> onTheEmulator() {
    return Jvm.on(Jdk.JNA)
        .rocm(RealRocm.DEBIAN_7_2)
        .set("emulate", "gfx1100,gfx942")
        .set("cache", folder)
        .option("-XX:TieredStopAtLevel=4")
        .checks(RocrandChecks.class, ProfilingChecks.class);
  }

  /** scripts/sweep-libraries runs the rest of these. */
  @TestFactory
  Stream<DynamicTest> amdsKernelsAreRightOnTheEmulator() {
    return emulating("gfx942,gfx1100,gfx1201")
        .checks(GeneratorChecks.class, VectorChecks.class, GemmChecks.class, FftChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> soAreTheInstructionsThatTheyNeed() {
    return emulating("gfx908,gfx90a,gfx942,gfx950,gfx1030,gfx1100,gfx1201")
        .checks(
            MatrixChecks.class,
            BufferChecks.class,
            Float8Checks.class,
            InstructionChecks.class,
            ScaledAndSparseChecks.class,
            MnemonicChecks.class);
  }

  private static Jvm emulating(String gpus) {
    return Jvm.on(Jdk.PANAMA)
        .rocm(RealRocm.DEBIAN_7_2)
        .set("emulate", gpus)
        .limit(Duration.ofMinutes(10));
  }

  @Test
  void rangesReachATracerThroughNvtx() {
    Path cuda = Needs.conda("cuda-13");
    Outcome outcome =
        Jvm.on(Jdk.PANAMA)
            .set("platform", "nvidia")
            .set("path", cuda)
            .env("NVTX_INJECTION64_PATH", Natives.library("nvtx_tracer"))
            .option("--limit-modules", "java.base,java.logging")
            .run(TwoRanges.class);
    assertThat(outcome.succeeded().out().lines())
        .containsExactly("start 1 outer %s", "start 2 inner", "end 1", "end 2");
  }

  /** Its JVM has no Flight Recorder. */
  static class TwoRanges {
    public static void main(String[] unused) {
      ProfilerRange outer = ProfilerRange.start("outer %s");
      ProfilerRange.around("inner", () -> CompletableFuture.runAsync(outer::close).join());
      outer.close();
    }
  }
}

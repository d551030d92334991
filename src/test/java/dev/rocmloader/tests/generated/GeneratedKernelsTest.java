package dev.rocmloader.tests.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.generated.Operand.Variable;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A few seeds on each generation. scripts/sweep-emulator runs thousands. */
class GeneratedKernelsTest {
  private static final String SAVE = "--save=" + Needs.ROOT.resolve("target/sweep");

  @ParameterizedTest
  @CsvSource({
    "gfx90a, 64, 1-5",
    "gfx942, 64, 6-10",
    "gfx950, 64, 11-15",
    "gfx1030, 32, 16-20",
    "gfx1100, 32, 21-25",
    "gfx1151, 64, 26-30",
    "gfx1200, 64, 31-35",
    "gfx1201, 32, 36-40"
  })
  void theEmulatorAgreesWithJava(String chip, int waveSize, String seeds) {
    String waves = waveSize == 64 ? "-mwavefrontsize64" : "-mno-wavefrontsize64";
    Outcome outcome =
        Jvm.on(Jdk.PANAMA)
            .rocm(RealRocm.DEBIAN_7_2)
            .set("emulate", chip)
            .run(Sweep.class, seeds, waves, SAVE);
    assertThat(outcome.succeeded().out()).contains("Kernels that were right: 10;");
  }

  /** Short kernels reach the fused loops only if every operation counts as hot. */
  @ParameterizedTest
  @CsvSource({"gfx942, 41-43", "gfx1201, 44-46"})
  void soDoItsFusedLoops(String chip, String seeds) {
    Outcome outcome =
        Jvm.on(Jdk.PANAMA)
            .rocm(RealRocm.DEBIAN_7_2)
            .set("emulate", chip)
            .option("-Ddev.rocmloader.emulator.fuseAfter=0")
            .option("-Ddev.rocmloader.emulator.joinAfter=1")
            .option("-Ddev.rocmloader.emulator.compileAfter=2")
            .run(Sweep.class, seeds, "-O3", SAVE);
    assertThat(outcome.succeeded().out()).contains("Kernels that were right: 3;");
  }

  @Test
  void theSameSourceCompilesForNvidia() {
    Outcome outcome =
        Jvm.on(Jdk.PANAMA)
            .set("platform", "nvidia")
            .set("path", Needs.conda("cuda-13"))
            .run(Sweep.class, "1-5", "-O3", "--compile=sm_90", SAVE);
    assertThat(outcome.succeeded().out()).contains("Kernels that compiled: 5;");
  }

  @Test
  void oneWrongBitIsAMismatchButAnotherNanIsNot() {
    Variable variable = new Variable(Type.F16, 0, false, "a + b", List.of());
    Lane lane = new Lane(new Waves(32, 32), 0, 0, 0, 1);
    for (long value : new long[] {0x7e00, 0}) {
      variable.set(lane, value);
      lane.trace(variable);
    }
    List<Lane> lanes = List.of(lane);
    assertThat(Mismatch.first(lanes, new long[] {0xfe01, 0, 0})).isEmpty();
    assertThat(Mismatch.first(lanes, new long[] {0x7e00, 0x8000, 0}))
        .hasValue(new Mismatch(0, 1, 0x8000, 1));
    assertThat(Mismatch.first(lanes, new long[] {0x17e00, 0, 0})).isPresent();
    assertThat(Mismatch.first(lanes, new long[] {0x7e00, 0, 1})).isPresent();
  }
}

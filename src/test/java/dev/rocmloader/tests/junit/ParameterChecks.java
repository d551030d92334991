package dev.rocmloader.tests.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs on {@link Samples#MACHINE}. */
class ParameterChecks {
  @Test
  void testsGetTheGpusThatMatchOrAreSkipped() {
    String among = " among [gfx1100, gfx942:sramecc+:xnack-, gfx942:sramecc+:xnack-].";
    assertThat(Results.of(Samples.Matching.class))
        .isEqualTo(
            Map.of(
                "pattern", "passed",
                "targetIds", "passed",
                "feature", "passed",
                "noChipHasBoth",
                    "skipped: Needs 1 GPU with features [MFMA, WMMA], but found 0" + among,
                "otherPlatform", "skipped: Needs 1 GPU with platform [NVIDIA], but found 0" + among,
                "tooFew", "skipped: Needs 3 GPUs with arch [gfx9??], but found 2" + among,
                "tooManyParameters", "skipped: Needs 4 GPUs, but found 3" + among,
                "contradictsItsClass",
                    "skipped: Needs 1 GPU with features [WMMA] and arch [gfx942], but found 0"
                        + among));
  }

  @Test
  void aTemplateRunsOnceOnEachGpuThatMatches() {
    assertThat(Results.of(Samples.Each.class))
        .isEqualTo(
            Map.of("GPU 1: simulated gfx942", "passed", "GPU 2: simulated gfx942", "passed"));
  }
}

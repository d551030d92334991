package dev.rocmloader.tests.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** The emulator has gfx90a and gfx1100, and this ROCm knows only the first. */
class UnknownChipChecks {
  @Test
  void gpuTestsFailRatherThanPassOnTheOtherChipAlone() {
    Map<String, String> results = Results.of(Samples.Plain.class);
    assertThat(results.remove("rocm")).isEqualTo("passed");
    assertThat(results.values())
        .hasSize(4)
        .allSatisfy(
            result -> assertThat(result).startsWith("failed").contains("does not know gfx1100"));
  }
}

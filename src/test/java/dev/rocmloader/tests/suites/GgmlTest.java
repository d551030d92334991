package dev.rocmloader.tests.suites;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.examples.Ggml;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIfSystemProperty(
    named = "ggml",
    matches = "true",
    disabledReason = "scripts/test-ggml installs 5 GB for these")
class GgmlTest {
  private static Jvm onGgml(Jdk jdk) {
    return Jvm.on(jdk).under(Needs.ROOT.resolve("scripts/with-rocm").toString(), "6.4-ggml");
  }

  @ParameterizedTest
  @EnumSource(names = {"PANAMA", "JNA"})
  void theExampleMultipliesOnTheEmulator(Jdk jdk) {
    Outcome outcome = onGgml(jdk).set("emulate", "gfx1100").run(Ggml.class).succeeded();
    assertThat(outcome.out()).isEqualToIgnoringNewLines("[17.0, 39.0, 23.0, 53.0]");
    assertThat(outcome.err()).contains("gfx1100").doesNotContain("second HIP");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx90a", "gfx1030", "gfx1100"})
  void llamaWritesWhatItWritesOnTheProcessor(String chip, @TempDir Path folder) throws IOException {
    Path model = TinyModel.write(folder.resolve("tiny.gguf"));
    Outcome processor = complete(chip, model, "none");
    Outcome emulated = complete(chip, model, "ROCm0");
    assertThat(processor.err()).doesNotContain("mul_mat");
    assertThat(emulated.err()).contains("mul_mat");
    assertThat(emulated.out()).isEqualTo(processor.out()).hasSizeGreaterThan(20);
  }

  private static Outcome complete(String chip, Path model, String device) {
    return onGgml(Jdk.PANAMA)
        .runCli(
            "run",
            "--verbose",
            "--set",
            "emulate=" + chip,
            "--",
            "llama-completion",
            "-m",
            model,
            "-dev",
            device,
            "-ngl",
            99,
            "-p",
            "the cat",
            "-n",
            12,
            "--temp",
            0,
            "-t",
            1,
            "-c",
            256,
            "-no-cnv",
            "--no-warmup")
        .succeeded();
  }
}

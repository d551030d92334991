package dev.rocmloader.tests.guests;

import static dev.rocmloader.tests.harness.RealRocm.DEBIAN_7_2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.examples.Saxpy;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.isolation.Natives;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code rocm-loader run}. */
class RunTest {
  private static final int TERMINATED = 128 + 15;

  @TempDir Path temporary;

  @AfterEach
  void nothingIsLeftBehind() {
    assertThat(temporary).isEmptyDirectory();
  }

  private Jvm command(Jdk jdk) {
    return Jvm.on(jdk).rocm(DEBIAN_7_2).set("tmpdir", temporary);
  }

  private Outcome run(Object... words) {
    return command(Jdk.PANAMA).runCli(Natives.words("run", "--", List.of(words)));
  }

  @ParameterizedTest
  @EnumSource(names = {"PANAMA", "JNA"})
  void theEmulatorStartsWithTheFirstKernel(Jdk jdk) {
    assertThat(command(jdk).runCli("run", "--", Guests.program(), "sum").succeeded().out())
        .isEqualTo("no JVM\n10\na JVM\n");
  }

  @Test
  void childrenGetTheMachineThatWasAskedFor() {
    Outcome outcome =
        command(Jdk.PANAMA)
            .runCli(
                "run",
                "--set",
                "emulate=gfx1100,gfx942",
                "--",
                "sh",
                "-c",
                "\"$0\" chips && \"$0\" chips",
                Guests.program());
    assertThat(outcome.succeeded().out()).isEqualTo("32 10\n64 10\n".repeat(2));
  }

  @Test
  void inputOutputArgumentsAndTheStatusPassThrough() {
    Outcome outcome =
        command(Jdk.PANAMA)
            .under("sh", "-c", "echo typed | \"$@\"", "sh")
            .runCli(
                "run",
                "--",
                "sh",
                "-c",
                "cat; printf '<%s>' \"$@\" >&2; exit 7",
                "sh",
                "--set",
                "",
                "@a b",
                "$HOME");
    assertThat(outcome).isEqualTo(new Outcome(7, "typed\n", "<--set><><@a b><$HOME>"));
  }

  @Test
  void aSignalToTheCommandReachesTheProgram() {
    String script =
        "trap 'echo got it; kill $!; exit 3' USR1; sleep 60 & sh -c \"kill -USR1 $PPID\"; wait";
    assertThat(run("sh", "-c", script)).isEqualTo(new Outcome(3, "got it\n", ""));
    assertThat(run("sh", "-c", "kill -TERM $$").status()).isEqualTo(TERMINATED);
  }

  @Test
  void aMissingProgramIsNamed() {
    Outcome outcome = run("./absent");
    assertThat(outcome.status()).isEqualTo(127);
    assertThat(outcome.err()).contains("Cannot run ./absent");
  }

  @Test
  void aFaultFailsTheWaitAndTheCommandThoughTheProgramGoesOn() {
    Outcome outcome = run(Guests.program(), "overrun");
    assertThat(outcome.out()).isEqualTo("hipErrorLaunchFailure\n10\n");
    assertThat(outcome.err())
        .contains("The kernel count", "past the end of a buffer of 16 bytes", "program.hip:");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void countsArePrintedForEachLaunchAndLine() {
    assertThat(
            command(Jdk.PANAMA)
                .runCli("run", "--counts", "--", Guests.program(), "sum")
                .succeeded()
                .err())
        .containsPattern("count +scalar +vector .* idle lanes\nall .* 0 +16 +1 +0 +94%\n")
        .contains("program.hip:");
  }

  @Test
  void poolsWork() {
    assertThat(run(Guests.program(), "pools").succeeded().out()).isEqualTo("10\n10\n");
  }

  @Test
  void virtualMemoryIsSharedBetweenItsMappingsAndGoneOnceUnmapped() {
    assertThat(run(Guests.program(), "virtual").out()).isEqualTo("10\n4\nhipErrorLaunchFailure\n");
  }

  @Test
  void theProgramsOwnFaultsStayItsOwn() {
    assertThat(run(Guests.program(), "handler").succeeded().out()).isEqualTo("10\n10\n");
    Outcome crashed = run(Guests.program(), "crash");
    assertThat(crashed.status()).isEqualTo(Outcome.SEGMENTATION_FAULT);
    assertThat(crashed.all()).doesNotContain("Java Runtime");
  }

  @Test
  void aJvmWithoutUsHostsTheEmulator() {
    Outcome outcome =
        java(Needs.ROOT.resolve("src/test/target/test-classes").toString(), Engine.class);
    assertThat(outcome.out()).isEqualTo("1 719\n");
    assertThat(outcome.err()).contains("null pointer");
  }

  @Test
  void aJvmWithUsGetsTheSameMachine() {
    List<String> withoutEmulator =
        Jvm.testClassPath().stream()
            .filter(entry -> !entry.matches(".*loader-(emulator|simulator|cli).*"))
            .toList();
    assertThat(
            java(String.join(File.pathSeparator, withoutEmulator), Saxpy.class).succeeded().out())
        .contains("[12.0, 24.0, 36.0, 48.0]", "gfx942");
  }

  private Outcome java(String classPath, Class<?> main) {
    return run(
        Jdk.JNA.home().resolve("bin/java"),
        "-Dengine=" + Guests.engine(),
        "-cp",
        classPath,
        main.getName());
  }

  @ParameterizedTest
  @CsvSource({
    "gfx942, complex_forward_len_64_single_ip_batch_2_istride_1_CI_ostride_1_CI_idist_64_odist_64",
    "gfx1100, complex_inverse_len_17_double_op_batch_2_istride_1_CI_ostride_1_CI_idist_17_odist_17",
    "gfx1201, real_forward_len_60_half_op_batch_1_istride_1_R_ostride_1_HI_idist_60_odist_31"
  })
  void rocfftsOwnTestPasses(String chip, String problem) {
    Outcome outcome =
        command(Jdk.PANAMA)
            .runCli(
                "run",
                "--verbose",
                "--set",
                "emulate=" + chip,
                "--",
                "/usr/libexec/rocm/librocfft0-tests/rocfft-test",
                "--seed=1",
                "--test_prob=0",
                "--skip_runtime_fails=0",
                "--token=" + problem + "_ioffset_0_0_ooffset_0_0",
                "--gtest_filter=manual.vs_fftw");
    assertThat(outcome.succeeded().out()).contains("[  PASSED  ] 1 test");
    assertThat(outcome.err()).contains("rocm-loader: Running");
  }
}

package dev.rocmloader.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CommandLineTest {
  @TempDir Path folder;

  private static Jvm simulated() {
    return Jvm.on(Jdk.PANAMA)
        .rocm(RealRocm.DEBIAN_7_2)
        .set("simulate", "gfx942,gfx942:cus=20:xccs=1,gfx1100:nouuid");
  }

  private Jvm withoutRocm() {
    return Jvm.on(Jdk.PANAMA).set("path", folder).set("sysroot", folder);
  }

  @Test
  void archPrintsOneLineOrEveryFigure() throws IOException {
    assertThat(simulated().runCli("arch", "native:1"))
        .isEqualTo(new Outcome(0, "gfx942:sramecc+:xnack-\n", ""));
    assertThat(simulated().runCli("arch", "native:2", "--processor").out()).isEqualTo("gfx1100\n");
    assertThat(
            JSON.std.mapFrom(withoutRocm().runCli("arch", " GFX1100 ", "--json").succeeded().out()))
        .containsAllEntriesOf(Map.of("target", "gfx1100", "waveSize", 32, "vgprsPerSimd", 1536));
  }

  @Test
  void devicesComeAsATableAsJsonOrForSpark() throws IOException {
    assertThat(simulated().runCli("devices").succeeded().out().lines().skip(1))
        .hasSize(3)
        .allMatch(line -> line.contains("simulated"));
    List<Object> devices = JSON.std.listFrom(simulated().runCli("devices", "--json").out());
    assertThat(devices)
        .extracting(
            "ordinal",
            "computeUnits",
            "multiprocessors",
            "xccs",
            "waveSize",
            "ldsPerWorkgroup",
            "simulated")
        .extracting(tuple -> tuple.toList().toString())
        .containsExactly(
            "[0, 304, 304, 8, 64, 65536, true]",
            "[1, 20, 20, 1, 64, 65536, true]",
            "[2, 96, 48, 1, 32, 65536, true]");
    assertThat(devices).extracting("uuid").doesNotHaveDuplicates().last().isNull();
    assertThat(JSON.std.mapFrom(simulated().runCli("devices", "--spark").out()))
        .isEqualTo(Map.of("name", "gpu", "addresses", List.of("0", "1", "2")));
  }

  @Test
  void aDevicePastTheLastListsThoseThatExist() {
    Outcome outcome = simulated().runCli("arch", "native:3");
    assertFails(outcome, 3, "no device 3", "0: gfx942", "2: gfx1100");
  }

  @ParameterizedTest
  @EnumSource
  void noRocmAndNoGpuAreDifferentReasons(Jdk jdk) {
    assumeFalse(Files.exists(Path.of("/dev/kfd")), "this machine has an AMD driver");
    assertFails(
        Jvm.on(jdk).set("path", folder).runCli("devices"), 3, "No usable ROCm", folder.toString());
    for (RealRocm rocm : RealRocm.values()) {
      assertFails(
          Jvm.on(jdk).rocm(rocm).runCli("devices"), 3, "sees no GPU", rocm.folder().toString());
    }
  }

  @Test
  void inspectSaysWhatTheEmulatorLacks() throws IOException {
    String source =
        """
        __device__ __attribute__((noinline)) void callee() { asm volatile("s_setkill 1"); }
        __global__ void plain(float *x) { x[threadIdx.x] *= 1.2345f; }
        __global__ void calling() { callee(); }
        __global__ void twice() { asm volatile("s_sethalt 1\\n s_sethalt 0"); }
        __global__ void damaged() { asm volatile(".long 0xffffffff"); }
        """;
    Path code = folder.resolve("my kernels.co");
    simulated()
        .runCli(
            "compile",
            Files.writeString(folder.resolve("k.hip"), source),
            "--arch",
            "gfx942",
            "gfx1201",
            "-o",
            code)
        .succeeded();
    Outcome all = simulated().runCli("inspect", "--emulator", code);
    assertThat(all.status()).isEqualTo(1);
    assertThat(all.out().split("(?m)^(?=gfx)"))
        .hasSize(2)
        .allSatisfy(
            chip ->
                assertThat(chip)
                    .contains(
                        "of 1 of 4 kernels",
                        " 1  needs the instruction s_sethalt",
                        " 1  needs the instruction s_setkill",
                        " 1  has bytes that are no instruction"));
    assertThat(simulated().runCli("inspect", code, "--emulator", "gfx942").out())
        .startsWith("gfx942")
        .doesNotContain("gfx1201");
    assertFails(
        simulated().runCli("inspect", code, "--emulator", "gfx1100"),
        2,
        "no machine code for gfx1100");
  }

  @Test
  void badInputHasStatusTwo() {
    assertFails(withoutRocm().runCli("arch", "native:1abc"), 2, "\"native:1abc\"");
    assertFails(
        withoutRocm().runCli("devices", "--set", "isolation=maybe"), 2, "auto, namespace, local");
    assertFails(
        withoutRocm().runCli("compile", "absent.hip", "--arch", "gfx90a", "-o", "k.co"),
        2,
        "absent.hip: no such file");
    assertFails(withoutRocm().runCli(), 2, "Usage");
    assertThat(withoutRocm().runCli("arch", "gfx", "--verbose").err())
        .contains("\tat dev.rocmloader");
  }

  @Test
  void compileWritesACodeObjectOrABundle() throws IOException {
    Path source =
        Files.copy(Needs.ROOT.resolve("examples/saxpy.hip"), folder.resolve("my $kernel.hip"));
    Path out = folder.resolve("out file");
    simulated().runCli("compile", "--arch", "native:2", source, "-o", out).succeeded();
    assertThat(Files.readAllBytes(out)).startsWith(0x7f, 'E', 'L', 'F');
    simulated()
        .runCli("compile", source, "--arch", "native:0", "native:1", "gfx1201", "-o", out)
        .succeeded();
    try (GpuBinary bundle = GpuBinary.open(out)) {
      assertThat(bundle.images())
          .extracting(image -> image.target().toString())
          .containsExactlyInAnyOrder("gfx942:sramecc+:xnack-", "gfx1201");
    }
  }

  @Test
  void aFailedCompileLosesNothing() throws IOException {
    Path source = Files.writeString(folder.resolve("bad.hip"), "\nnot C++");
    Path out = Files.writeString(folder.resolve("old.co"), "old");
    assertFails(
        simulated().runCli("compile", source, "--arch", "gfx942", "-o", out), 1, "bad.hip:2");
    assertFails(
        simulated().runCli("compile", source, "--arch", "gfx942", "-o", source), 2, "overwrite");
    assertFails(
        Jvm.on(Jdk.JNA)
            .rocm(RealRocm.DEBIAN_5_2)
            .runCli("compile", source, "--arch", "gfx942", "-o", out),
        2,
        "cannot compile for gfx942");
    // A missing TMPDIR does not keep the compiler from reading the source.
    assertFails(
        simulated()
            .env("TMPDIR", folder.resolve("absent"))
            .runCli("compile", source, "--arch", "gfx942", "-o", out),
        1,
        "bad.hip:2");
    assertThat(out).hasContent("old");
    assertThat(source).hasContent("\nnot C++");
  }

  @ParameterizedTest
  @EnumSource
  void selftestChecksEachSimulatedDispatchAndSaysSo(RealRocm rocm) {
    Outcome outcome = Jvm.on(Jdk.JNA).simulating(rocm).runCli("selftest").succeeded();
    assertThat(outcome.out().lines())
        .hasSize(3)
        .allMatch(line -> line.matches("ok .*no GPU code ran"));
  }

  private static void assertFails(Outcome outcome, int status, String... message) {
    assertThat(outcome.err()).contains(message).doesNotContain("\tat ");
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.status()).isEqualTo(status);
  }
}

package dev.rocmloader.tests.doctor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.hip.Diagnosis;
import dev.rocmloader.hip.Doctor;
import dev.rocmloader.hip.Finding;
import dev.rocmloader.hip.Finding.Kind;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The doctor loads nothing into its JVM, so one JVM can show it many machines. */
class DoctorChecks {
  @TempDir Path folder;

  private static void set(String name, Object value) {
    System.setProperty("rocm.loader." + name, value.toString());
  }

  @BeforeEach
  void aHealthyMachine() {
    set("path", RealRocm.CONDA_6_3.folder());
    set("simulate", "gfx90a");
    List.of("sysroot", "preload", "platform").forEach(name -> set(name, ""));
  }

  @AfterEach
  void nothingWasLoaded() throws IOException {
    assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain("libamdhip64");
  }

  /** Real files with nothing behind them, and a runtime that cannot reach a real driver. */
  private void aMachineWith(String... files) throws IOException {
    set("simulate", "");
    set("sysroot", folder);
    set("path", Files.createDirectory(folder.resolve("empty")));
    for (String file : files) {
      Files.createDirectories(folder.resolve(file).getParent());
      Files.createFile(folder.resolve(file));
    }
  }

  private static Finding theOnlyFinding(Kind kind) {
    Diagnosis diagnosis = Doctor.examine();
    assertThat(diagnosis.findings())
        .as("%s", diagnosis)
        .extracting(Finding::kind)
        .containsExactly(kind);
    assertThat(diagnosis.whyNoDevice()).contains(diagnosis.findings().get(0).toString());
    return diagnosis.findings().get(0);
  }

  private static Finding finding(Kind kind) {
    Diagnosis diagnosis = Doctor.examine();
    assertThat(diagnosis.findings()).as("%s", diagnosis).extracting(Finding::kind).contains(kind);
    return diagnosis.findings().stream().filter(f -> f.kind() == kind).findFirst().orElseThrow();
  }

  private void link(RealRocm rocm, String... prefixes) throws IOException {
    set("path", folder);
    try (Stream<Path> files = Files.list(rocm.folder())) {
      for (Path file : files.toList()) {
        if (Stream.of(prefixes).anyMatch(file.getFileName().toString()::startsWith)) {
          Files.createSymbolicLink(folder.resolve(file.getFileName()), file);
        }
      }
    }
  }

  @Test
  void aHealthyMachineIsDescribed() {
    Diagnosis diagnosis = Doctor.examine();
    assertThat(diagnosis.findings()).isEmpty();
    assertThat(diagnosis.whyNoDevice()).isEmpty();
    assertThat(diagnosis.devices()).singleElement().matches(device -> device.simulated());
    assertThat(diagnosis.toString())
        .contains("HIP 6.3.42134", "comgr 2.8", "namespace", "libamdhip64.so.6.3")
        .contains("kfd may be opened", "0: gfx90a:sramecc+:xnack-", "runs no GPU code");
  }

  @Test
  void noRocm() {
    set("path", folder);
    assertThat(theOnlyFinding(Kind.NO_RUNTIME).remedy()).contains("rocm.loader.path");
  }

  @Test
  void anInstallationThatLacksALibrary() throws IOException {
    link(RealRocm.DEBIAN_5_2, "libamdhip64", "libhsa");
    assertThat(theOnlyFinding(Kind.BROKEN_INSTALLATION).problem()).contains("libamd_comgr");
  }

  @Test
  void aNewHipOverAnOldHsaIsMixedAndDoesNotLoad() throws IOException {
    link(RealRocm.CONDA_6_3, "libamdhip64", "libhiprtc", "libamd_comgr");
    link(RealRocm.DEBIAN_5_2, "libhsa");
    assertThat(Doctor.examine().findings())
        .extracting(Finding::kind)
        .containsExactly(Kind.MIXED_INSTALLATION, Kind.BROKEN_INSTALLATION);
  }

  @Test
  void noDriver() throws IOException {
    aMachineWith();
    assertThat(finding(Kind.NO_DRIVER).remedy()).contains("modprobe amdgpu");
  }

  @Test
  void aContainerWithoutTheDriversDeviceFile() throws IOException {
    aMachineWith("sys/class/kfd/kfd/topology/nodes/0/properties");
    assertThat(finding(Kind.NO_DRIVER).remedy()).contains("--device /dev/kfd");
  }

  @Test
  void wsl() throws IOException {
    aMachineWith("dev/dxg");
    assertThat(Doctor.examine().findings())
        .extracting(Finding::kind)
        .containsExactly(Kind.NO_RUNTIME, Kind.WSL);
  }

  @Test
  void aDriverWithoutGpus() {
    set("simulate", "none");
    assertThat(theOnlyFinding(Kind.NO_GPU).problem()).contains("lists no GPU");
  }

  @Test
  void aContainerWithoutRenderNodes() {
    set("simulate", "gfx90a:unopenable,gfx90a:unreadable");
    assertThat(theOnlyFinding(Kind.NO_GPU).toString()).contains("2 GPUs", "--device /dev/dri");
  }

  @Test
  void aChipNewerThanTheRuntime() {
    set("path", RealRocm.DEBIAN_5_2.folder());
    set("simulate", "gfx942");
    assertThat(theOnlyFinding(Kind.RUNTIME_TOO_OLD).problem()).contains("HIP 5.2", "gfx942");
  }

  @Test
  void aNewChipBesideAKnownOneIsReportedThoughThereIsADevice() {
    set("simulate", "gfx1300:future,gfx90a");
    assertThat(finding(Kind.RUNTIME_TOO_OLD).problem())
        .contains("gfx1300")
        .doesNotContain("gfx90a");
    assertThat(Doctor.examine().devices()).hasSize(1);
  }

  @Test
  void aMissingPreloadIsNotBlamedOnTheInstallation() {
    set("preload", folder.resolve("tracer.so"));
    assertThat(theOnlyFinding(Kind.RUNTIME_FAILED).problem()).contains("tracer.so");
  }

  @Test
  void aDriverThatCrashes() throws IOException {
    set("preload", BrokenDriver.CRASHES.build(folder));
    assertThat(theOnlyFinding(Kind.RUNTIME_FAILED).problem()).contains("signal 11");
  }

  @Test
  void aDriverThatHangs() throws IOException {
    set("preload", BrokenDriver.HANGS.build(folder));
    assertThat(Doctor.examine(Duration.ofMillis(500)).whyNoDevice().orElseThrow())
        .contains("did not answer within 500 ms");
  }

  @Test
  void nvidiaWithoutItsDriver() throws IOException {
    aMachineWith();
    set("platform", "nvidia");
    Diagnosis diagnosis = Doctor.examine();
    // The driver's library is the machine's own, whatever the settings say.
    if (diagnosis.devices().isEmpty()) {
      assertThat(diagnosis.findings()).extracting(Finding::kind).contains(Kind.NO_DRIVER);
    }
    assertThat(diagnosis.toString()).contains("nvidiactl is missing");
  }

  @Test
  void aWrongSettingIsAnErrorAndNotAFinding() {
    set("simulate", "gfx924");
    assertThatIllegalArgumentException()
        .isThrownBy(Doctor::examine)
        .withMessageContaining("gfx924");
  }
}

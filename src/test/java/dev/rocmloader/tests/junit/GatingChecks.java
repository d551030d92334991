package dev.rocmloader.tests.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.Doctor;
import dev.rocmloader.tests.doctor.BrokenDriver;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One JVM plays many machines. A sample that runs loads the runtime, so some checks come first. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GatingChecks {
  @TempDir Path folder;

  private static void set(String name, Object value) {
    System.setProperty("rocm.loader." + name, value.toString());
  }

  private static void assertNothingIsLoaded() throws IOException {
    assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain("libamdhip64");
  }

  @BeforeEach
  void aSimulatedMachine() {
    set("path", RealRocm.DEBIAN_7_2.folder());
    set("simulate", Samples.MACHINE);
    List.of("emulate", "require", "preload", "probe").forEach(name -> set(name, ""));
  }

  @Test
  void simulatedGpusCountOnlyForTestsThatAsk() {
    Map<String, String> results = Results.of(Samples.Plain.class);
    assertThat(results).containsEntry("any", "passed").containsEntry("rocm", "passed");
    assertThat(List.of(results.get("real"), results.get("eachReal")))
        .allSatisfy(
            result -> assertThat(result).startsWith("skipped").contains("simulated = true"));
  }

  @Test
  void emulatedGpusCountUnlessATestAsksForHardware() {
    set("simulate", "");
    set("emulate", Samples.MACHINE);
    assertThat(Results.of(Samples.Kinds.class))
        .containsEntry("plain", "passed")
        .containsEntry("GPU 0: emulated gfx1100", "passed")
        .hasEntrySatisfying(
            "hardware", result -> assertThat(result).startsWith("skipped").contains("not hardware"))
        .hasEntrySatisfying(
            "both", result -> assertThat(result).startsWith("failed").contains("Keep one"));
  }

  @Test
  void requiringAGpuIsNotSatisfiedByAnEmulatedOne() {
    set("simulate", "");
    set("emulate", Samples.MACHINE);
    set("require", "gpu");
    assertThat(Results.of(Samples.Plain.class).get("real"))
        .startsWith("failed")
        .contains("rocm.loader.require=gpu", "not hardware");
  }

  @Test
  void aSkipGivesTheDoctorsReason() {
    set("simulate", "gfx1300:future");
    assertThat(Results.of(Samples.Plain.class).get("any"))
        .isEqualTo("skipped: " + Doctor.examine().whyNoDevice().orElseThrow())
        .contains("does not know gfx1300");
  }

  @Test
  void withoutRocmEverythingIsSkipped() {
    set("path", folder);
    assertThat(Results.of(Samples.Plain.class).values())
        .hasSize(5)
        .allSatisfy(
            result -> assertThat(result).startsWith("skipped").contains("ROCm installation"));
  }

  @Test
  @Order(2)
  void withoutRocmAClassWhoseFieldOpensADeviceIsSkippedToo() throws IOException {
    set("path", folder);
    assertThat(Results.of(Samples.WithField.class).get("usesIt"))
        .startsWith("skipped")
        .contains("ROCm installation");
    assertNothingIsLoaded();
  }

  @Test
  void withoutRocmEverythingFailsIfTheEmulatorWasAskedFor() {
    set("simulate", "");
    set("emulate", "gfx942");
    set("path", folder);
    assertThat(Results.of(Samples.Plain.class).values())
        .hasSize(5)
        .allSatisfy(
            result ->
                assertThat(result)
                    .startsWith("failed")
                    .contains("emulate is set", "ROCm installation"));
  }

  @Test
  void requiringAGpuFailsWhereThereIsNoneAndSkipsOtherChips() {
    set("require", "gpu");
    Map<String, String> results = Results.of(Samples.Plain.class);
    assertThat(results.get("real")).startsWith("failed").contains("rocm.loader.require=gpu");
    assertThat(results.get("eachReal")).startsWith("failed");
    assertThat(results.get("otherChip")).startsWith("skipped");
    set("path", folder);
    assertThat(Results.of(Samples.Plain.class).values())
        .hasSize(5)
        .allMatch(r -> r.startsWith("failed"));
  }

  @Test
  void requiringAllFailsEverySkip() {
    set("require", "all");
    assertThat(Results.of(Samples.Plain.class).get("otherChip"))
        .startsWith("failed")
        .contains("Needs 1 GPU with arch [gfx90a]");
  }

  @Test
  void aWrongValueOfRequireFailsEvenWhereNothingIsSkipped() {
    set("require", "yes");
    assertThat(Results.of(Samples.Plain.class).get("any"))
        .startsWith("failed")
        .contains("gpu, all");
  }

  @Test
  @Order(1)
  void aDriverThatCrashesIsASkip() throws IOException {
    set("preload", BrokenDriver.CRASHES.build(folder));
    assertThat(Results.of(Samples.Plain.class).get("any"))
        .startsWith("skipped")
        .contains("crashed");
    assertNothingIsLoaded();
  }

  @Test
  @Order(1)
  void aDriverThatHangsIsASkip() throws IOException {
    set("preload", BrokenDriver.HANGS.build(folder));
    set("probe", 1);
    assertThat(Results.of(Samples.Plain.class).get("any"))
        .startsWith("skipped")
        .contains("did not answer");
    assertNothingIsLoaded();
  }

  @Test
  void aSubclassInheritsTheCondition() {
    assertThat(Results.of(Samples.Derived.class).values())
        .singleElement()
        .asString()
        .startsWith("skipped");
  }

  @Test
  void aMistakeInAnAnnotationFailsOnAMachineWithoutGpusToo() {
    set("simulate", "none");
    Map<String, String> results = Results.of(Samples.Mistakes.class);
    assertThat(results.get("misspelt")).startsWith("failed").contains("gfx924");
    assertThat(results.get("noGpus")).startsWith("failed").contains("count = 0");
  }
}

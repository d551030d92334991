package dev.rocmloader.tests.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.examples.Saxpy;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The setting {@code emulate}, as users of the command and of the jars meet it. */
class EmulateSettingTest {
  private static final List<String> CHIPS =
      Stream.of(
              "900 906 908 90c 90a 942 950 1010 1011 1012 1030 1031 1032 1033 1034 1035 1036",
              "1100 1101 1102 1103 1150 1151 1152 1153 1200 1201")
          .flatMap(numbers -> Stream.of(numbers.split(" ")))
          .map("gfx"::concat)
          .toList();

  private static Jvm emulating(String gpus) {
    return Jvm.on(Jdk.PANAMA).rocm(RealRocm.DEBIAN_7_2).set("emulate", gpus);
  }

  @Test
  void selftestChecksResultsOnEveryChip() {
    List<String> lines =
        emulating(String.join(",", CHIPS)).runCli("selftest").succeeded().out().lines().toList();
    assertThat(lines)
        .zipSatisfy(
            CHIPS,
            (line, chip) ->
                assertThat(line)
                    .startsWith("ok")
                    .contains(chip, "emulated")
                    .endsWith("results are right"));
  }

  @Test
  void anEmulatedDeviceSaysSo() {
    assertThat(emulating("gfx1100").runCli("devices").succeeded().out()).contains("(emulated:");
    assertThat(emulating("gfx1100").runCli("doctor").succeeded().out()).contains("(emulated:");
    assertThat(emulating("gfx1100").runCli("devices", "--json").succeeded().out())
        .containsPattern("\"emulated\" ?: true")
        .containsPattern("\"simulated\" ?: true");
  }

  @Test
  void aChipThatCannotRunIsRefusedWithThoseThatCan() {
    for (String gpus : List.of("gfx942,gfx803", "gfx1300:future")) {
      Outcome outcome = emulating(gpus).runCli("devices");
      assertThat(outcome.status()).isNotZero();
      assertThat(outcome.err()).contains("does not run", "It runs " + String.join(", ", CHIPS));
    }
  }

  @Test
  void bothSettingsAtOnceAreRefused() {
    Outcome outcome = emulating("gfx942").set("simulate", "gfx90a").runCli("devices");
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).contains("simulate=gfx90a and emulate=gfx942 are both given");
  }

  @Test
  void theCommandsOwnSettingIsRefusedAsEmulate() {
    Outcome outcome = Jvm.on(Jdk.PANAMA).runCli("run", "--set", "emulate=bad", "--", "true");
    assertThat(outcome.err()).contains("Cannot emulate \"bad\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx90a,gfx1100", "gfx1100"})
  void theSelftestFailsOverAChipThatRocmDoesNotKnow(String gpus) {
    Outcome outcome =
        Jvm.on(Jdk.PANAMA).rocm(RealRocm.DEBIAN_5_2).set("emulate", gpus).runCli("selftest");
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.err()).contains("does not know gfx1100");
  }

  @ParameterizedTest
  @ValueSource(strings = {"emulator|cli", "emulator|simulator|cli"})
  void aMissingDependencyIsNamed(String missing) {
    Jvm jvm = emulating("gfx942");
    jvm.classPath().removeIf(entry -> entry.matches(".*loader-(" + missing + ").*"));
    assertThat(jvm.run(Saxpy.class).err())
        .contains("needs the dependency dev.rocmloader:loader-emulator");
  }
}

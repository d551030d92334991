package dev.rocmloader.core.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.internal.host.Setting;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingTest {
  @AfterEach
  void forget() {
    Setting.setFromCode(Map.of());
    for (Setting setting : Setting.values()) {
      System.clearProperty("rocm.loader." + setting.key());
    }
  }

  @Test
  void codeWinsOverTheProperty() {
    System.setProperty("rocm.loader.isolation", "local");
    assertThat(Setting.ISOLATION.value()).isEqualTo("local");
    Rocm.configure().set("isolation", "namespace").apply();
    assertThat(Setting.ISOLATION.value()).isEqualTo("namespace");
  }

  @Test
  void aLaterConfigurationKeepsWhatItDoesNotSet() {
    Rocm.configure().set("simulate", "gfx942").apply();
    Rocm.configure().set("path", "rocm").apply();
    assertThat(Setting.SIMULATE.value()).isEqualTo("gfx942");
    assertThat(Setting.PATH.path()).isEqualTo(Path.of("rocm").toAbsolutePath());
  }

  @ParameterizedTest
  @CsvSource({"' Local ', local", "AUTO,", "'',", "'  ',"})
  void caseAndSpacesDoNotMatterAndAutoIsUnset(String given, String meant) {
    System.setProperty("rocm.loader.isolation", given);
    assertThat(Setting.ISOLATION.value()).isEqualTo(meant);
  }

  @ParameterizedTest
  @CsvSource({
    "isolation, 'auto, namespace, local'",
    "platform, 'auto, amd, nvidia'",
    "ffi, 'auto, panama, jna'"
  })
  void aWrongValueIsQuotedWithItsOriginAndTheRightOnes(String name, String choices) {
    System.setProperty("rocm.loader." + name, "yes");
    assertThatIllegalArgumentException()
        .isThrownBy(Setting.named(name)::value)
        .withMessage("rocm.loader.%s is \"yes\". Use one of: %s.", name, choices);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Rocm.configure().set(name, "yes"))
        .withMessageContainingAll("\"yes\"", choices);
  }

  @Test
  void aWrongNameListsTheSettings() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Rocm.configure().set("isolate", "local"))
        .withMessageContainingAll("\"isolate\"", "isolation", "tmpdir");
  }

  @Test
  void aValueThatIsNoPathNamesItsSetting() {
    System.setProperty("rocm.loader.tmpdir", "a\0b");
    assertThatIllegalArgumentException()
        .isThrownBy(Setting.TMPDIR::path)
        .withMessageContaining("tmpdir is not a path");
  }

  @Test
  void preloadsAreSeparatedByColonsOrCommas() {
    assertThat(LoadRecord.preloads("/a b.so: /c.so,,/d.so:"))
        .containsExactly("/a b.so", "/c.so", "/d.so");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pool|banana",
        "pool|-1",
        "probe|0",
        "probe|1.5",
        "watchdog|0.0",
        "watchdog|1m",
        "checks|race",
        "checks|,races",
        "checks|racesbounds",
        "checks|races,"
      })
  void aWrongValueOfAnyFormFailsAtOnce(String name, String value) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Rocm.configure().set(name, value))
        .withMessageContainingAll(name, value, "Use ");
  }
}

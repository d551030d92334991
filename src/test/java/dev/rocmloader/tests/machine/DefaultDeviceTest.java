package dev.rocmloader.tests.machine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.hip.Arch;
import dev.rocmloader.hip.Doctor;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What plain {@code native} is, and what is said of it. */
class DefaultDeviceTest {
  private static final String REMARK =
      "native is the integrated gfx1035, which is device 0. Write native:1 for the discrete gfx1030";

  private static Jvm desktop(RealRocm rocm) {
    return Jvm.on(Jdk.JNA).rocm(rocm).set("simulate", "gfx1035,gfx1030");
  }

  @ParameterizedTest
  @EnumSource(names = {"DEBIAN_7_2", "DEBIAN_5_2"})
  void anIntegratedGpuBesideADiscreteOneIsRemarkedOnOnceAndTheSettingsAreFollowed(RealRocm rocm) {
    assertThat(desktop(rocm).set("probe", 30).run(Resolving.class).succeeded().err())
        .containsOnlyOnce("integrated gfx")
        .containsSubsequence("numbered", REMARK);
  }

  static final class Resolving {
    public static void main(String[] unused) {
      assertThat(chip("native:0")).isEqualTo("gfx1035");
      System.err.println("numbered");
      assertThat(List.of(chip("native"), chip("native"))).containsOnly("gfx1035");
      assertThat(Doctor.examine().toString()).contains(REMARK);

      Rocm.configure().set("simulate", "gfx1030,gfx1035").apply();
      assertThat(List.of(chip("native"), chip("native:0"))).containsOnly("gfx1030");
      Rocm.configure().set("simulate", "gfx90a").set("probe", "off").apply();
      assertThat(chip("native")).isEqualTo("gfx90a");
    }

    private static String chip(String spec) {
      return Arch.resolve(spec).target().processor();
    }
  }

  @Test
  void theDriversFilesAloneAreEnoughToRemarkOnIt() {
    Outcome outcome = desktop(RealRocm.DEBIAN_7_2).runCli("arch", "native", "--processor");
    assertThat(outcome.succeeded().out()).isEqualTo("gfx1035\n");
    assertThat(outcome.err()).startsWith("rocm-loader: WARNING: " + REMARK).hasLineCount(1);
  }
}

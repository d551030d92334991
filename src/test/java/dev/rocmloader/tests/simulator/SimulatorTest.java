package dev.rocmloader.tests.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.rocmloader.hip.Hip;
import dev.rocmloader.simulator.Simulator;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulatorTest {
  @ParameterizedTest
  @CsvSource({"JNA, CONDA_6_3", "PANAMA, DEBIAN_5_2"})
  void theRealRuntimeWorksOnIt(Jdk jdk, RealRocm rocm) {
    Jvm.on(jdk)
        .simulating(rocm)
        .env("HIP_VISIBLE_DEVICES", 1)
        .runChecks(SimulatorChecks.class)
        .succeeded();
  }

  @Test
  void itIsSilentFollowsHsaXnackAndLeavesNoFiles(@TempDir Path parent) throws IOException {
    Path folder = Files.createDirectory(parent.resolve("a folder"));
    Outcome outcome =
        Jvm.on(Jdk.PANAMA)
            .rocm(RealRocm.CONDA_6_3)
            .set("simulate", "gfx942")
            .set("tmpdir", folder)
            .env("HSA_XNACK", 1)
            .run(FirstDevice.class);
    assertThat(outcome.succeeded().all())
        .isEqualTo("0: gfx942:sramecc+:xnack+ (Simulated gfx942, simulated)\n");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void readingDispatchesWithoutSimulatingNamesTheSetting() {
    Jvm.on(Jdk.JNA).run(NotSimulated.class).succeeded();
  }

  static final class FirstDevice {
    public static void main(String[] arguments) {
      System.out.println(Hip.device(0));
    }
  }

  static final class NotSimulated {
    public static void main(String[] arguments) {
      assertThatIllegalStateException()
          .isThrownBy(Simulator::dispatches)
          .withMessageContaining("rocm.loader.simulate");
    }
  }
}

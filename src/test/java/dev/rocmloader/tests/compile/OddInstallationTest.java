package dev.rocmloader.tests.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OddInstallationTest {
  @Test
  void aCompilerThatAlwaysEndsItsProcessGivesAnException() {
    assertThat(compile(Jvm.on(Jdk.PANAMA).set("path", Needs.conda("broken-rocm-6.1"))))
        .contains("Cannot compile", "Unknown command line argument");
  }

  @Test
  void theHostsHipCompilesWhereTheSearchFindsNone(@TempDir Path cache) throws IOException {
    Path system = RealRocm.DEBIAN_5_2.folder().resolve("libamdhip64.so.5").toRealPath();
    Jvm jvm = Jvm.on(Jdk.PANAMA).set("cache", cache).mounting("none", "bind", "/dev/null", system);
    Needs.that(!compile(jvm).equals("compiled"), "A machine with no ROCm but Debian's");

    assertThat(compile(jvm, RealRocm.CONDA_6_3.folder().resolve("libamdhip64.so.6")))
        .isEqualTo("compiled");
  }

  private static String compile(Jvm jvm, Object... hostLibraries) {
    return jvm.run(Scenario.class, hostLibraries).succeeded().out();
  }

  static class Scenario {
    public static void main(String[] hostLibraries) {
      for (String library : hostLibraries) {
        System.load(library);
      }
      try {
        Hiprtc.compile("__global__ void k() {}", TargetId.parse("gfx90a"));
        System.out.print("compiled");
      } catch (RocmException e) {
        System.out.print(e.getMessage());
      }
    }
  }
}

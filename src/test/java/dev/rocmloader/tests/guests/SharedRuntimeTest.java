package dev.rocmloader.tests.guests;

import static dev.rocmloader.tests.harness.RealRocm.DEBIAN_7_2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Libraries that the JVM loads by itself. */
class SharedRuntimeTest {
  @TestFactory
  Stream<DynamicTest> aJniLibrarySharesOurRuntime() {
    return Stream.of(Jdk.PANAMA, Jdk.JNA)
        .flatMap(
            jdk ->
                Jvm.on(jdk)
                    .rocm(DEBIAN_7_2)
                    .set("emulate", "gfx942,gfx1100")
                    .option("-Dengine=" + Guests.engine())
                    .checks(EngineChecks.class));
  }

  @Test
  void aSecondHipIsNamedWithTheRemedy() {
    assertThat(Jvm.on(Jdk.PANAMA).simulating(DEBIAN_7_2).run(ByPath.class).succeeded().err())
        .contains("A second HIP", "libamdhip64.so.7", "only the libraries that need it");
  }

  static final class ByPath {
    public static void main(String[] arguments) {
      Rocm.runtime();
      System.load(DEBIAN_7_2.folder().resolve("libamdhip64.so.7").toString());
      Hip.device(0).synchronize();
    }
  }
}

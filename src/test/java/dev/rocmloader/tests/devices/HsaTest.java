package dev.rocmloader.tests.devices;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.RealRocm;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HsaTest {
  @ParameterizedTest
  @CsvSource({"JNA, DEBIAN_5_2", "PANAMA, CONDA_6_3"})
  void agentsIsasAndPoolsAreListed(Jdk jdk, RealRocm rocm) {
    Jvm.on(jdk)
        .rocm(rocm)
        .set("simulate", HsaChecks.MACHINE)
        .runChecks(HsaChecks.class)
        .succeeded();
  }
}

package dev.rocmloader.tests.junit;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.RealRocm;
import org.junit.jupiter.api.Test;

class JunitTest {
  @Test
  void conditionsSkipOrFailWithTheReason() {
    Jvm.on(Jdk.JNA).rocm(RealRocm.CONDA_6_3).runChecks(GatingChecks.class).succeeded();
  }

  @Test
  void parametersAndTemplatesGetTheMatchingDevices() {
    Jvm.on(Jdk.PANAMA)
        .rocm(RealRocm.CONDA_6_3)
        .set("simulate", Samples.MACHINE)
        .runChecks(ParameterChecks.class)
        .succeeded();
  }
}

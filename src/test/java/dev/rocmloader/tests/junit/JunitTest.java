package dev.rocmloader.tests.junit;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.RealRocm;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class JunitTest {
  @TestFactory
  Stream<DynamicTest> conditionsSkipOrFailWithTheReason() {
    return Jvm.on(Jdk.JNA).rocm(RealRocm.DEBIAN_7_2).checks(GatingChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> anEmulatedChipThatRocmLeavesOutFails() {
    return Jvm.on(Jdk.PANAMA)
        .rocm(RealRocm.DEBIAN_5_2)
        .set("emulate", "gfx90a,gfx1100")
        .checks(UnknownChipChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> aFaultFailsTheRightTest() {
    return Jvm.on(Jdk.PANAMA)
        .rocm(RealRocm.DEBIAN_7_2)
        .set("emulate", "gfx942")
        .checks(BlameChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> parametersAndTemplatesGetTheMatchingDevices() {
    return Jvm.on(Jdk.PANAMA)
        .rocm(RealRocm.DEBIAN_7_2)
        .set("simulate", Samples.MACHINE)
        .checks(ParameterChecks.class, AssertionChecks.class);
  }
}

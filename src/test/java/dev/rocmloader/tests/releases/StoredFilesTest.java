package dev.rocmloader.tests.releases;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.RealRocm;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class StoredFilesTest {
  @TestFactory
  Stream<DynamicTest> eachFormatOpensWhole() {
    return Jvm.on(Jdk.JNA)
        .rocm(RealRocm.DEBIAN_7_2)
        .set("emulate", "gfx942,gfx1100,gfx90a")
        .checks(StoredFileChecks.class);
  }
}

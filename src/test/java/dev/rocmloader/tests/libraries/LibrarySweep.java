package dev.rocmloader.tests.libraries;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** What scripts/sweep-libraries runs. Its name keeps it out of the ordinary tests. */
class LibrarySweep {
  @TestFactory
  Stream<DynamicTest> rocrand() {
    return emulating().checks(GeneratorChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> rocblas() {
    return emulating()
        .option("-Dsweep.kernels=" + Integer.getInteger("sweep.kernels", 3))
        .checks(VectorChecks.class, GemmChecks.class, GemmChecks.OtherKernels.class);
  }

  /** HIP saves each code object that it loads in the current folder. */
  @TestFactory
  Stream<DynamicTest> rocfft() throws IOException {
    Path code = Files.createDirectories(Needs.ROOT.resolve("src/test/target/rocfft-code"));
    return emulating()
        .env("GPU_DUMP_CODE_OBJECT", 1)
        .under("env", "-C", code.toString())
        .checks(FftChecks.class);
  }

  private static Jvm emulating() {
    return Jvm.on(Jdk.PANAMA)
        .rocm(RealRocm.DEBIAN_7_2)
        .set("emulate", System.getProperty("sweep.chips", "gfx942,gfx1100,gfx1201"))
        .option("-XX:TieredStopAtLevel=4", "-Dsweep.libraries=true")
        .limit(Duration.ofHours(12));
  }
}

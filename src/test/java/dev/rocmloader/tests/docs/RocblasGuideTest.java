package dev.rocmloader.tests.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Checks;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No compiler checks the guide's declarations of C functions, so they are run. */
class RocblasGuideTest {
  private static final String CALLER =
      """

      class ProductChecks {
        @OnEachGpu
        void multiplies(Device gpu) {
          try (GpuStream stream = gpu.newStream();
              DeviceBuffer a = gpu.upload(new float[] {1, 2, 3, 4});
              DeviceBuffer b = gpu.upload(new float[] {5, 6, 7, 8})) {
            System.out.println(Arrays.toString(Product.multiply(stream, 2, a, b)));
          }
        }
      }
      """;

  @Test
  void theExampleMultipliesThroughTheRealRocblas(@TempDir Path folder) throws IOException {
    PageExample.compile("docs/guides/libraries.md", code -> code + CALLER, folder);
    Jvm jvm = Jvm.on(Jdk.PANAMA).rocm(RealRocm.DEBIAN_7_2).set("emulate", "gfx942");
    jvm.classPath().add(folder.toString());
    assertThat(jvm.run(Checks.class, "snippet0.ProductChecks").succeeded().out())
        .contains("[23.0, 34.0, 31.0, 46.0]");
  }
}

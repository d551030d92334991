package dev.rocmloader.tests.releases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.tests.harness.Needs;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that earlier releases made of kept.hip, for gfx942 and gfx1100. Never make them anew. */
class StoredFileChecks {
  private static final Path FOLDER = Needs.ROOT.resolve("src/test/resources/releases");
  private static final Grid ONE = Grid.blocks(1).withBlock(1);

  record Range(int low, int high) {}

  @ParameterizedTest
  @ValueSource(strings = {"object", "bundle", "compressed", "offload"})
  void codeOfTheFirstFormatRuns(String name) throws IOException {
    for (Device gpu : Hip.devices().subList(0, name.equals("object") ? 1 : 2)) {
      try (GpuModule module = gpu.load(FOLDER.resolve("plain/" + name))) {
        assertThat(result(gpu, out -> module.kernel("plain").launch(ONE, new Range(2, 9), out)))
            .isEqualTo(7);
        assertThat(result(gpu, out -> module.kernel("_Z4plusILi7EEvPi").launch(ONE, out)))
            .isEqualTo(1007);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"object", "bundle", "compressed", "offload"})
  void codeWithNameExpressionsKeepsThem(String name) throws IOException {
    for (Device gpu : Hip.devices().subList(0, name.equals("object") ? 1 : 2)) {
      try (GpuModule module = gpu.load(FOLDER.resolve("named/" + name))) {
        assertThat(result(gpu, out -> module.kernel("plus<7>").launch(ONE, out))).isEqualTo(1007);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"object", "bundle", "compressed", "offload"})
  void codeWithTypesKeepsThem(String name) throws IOException {
    record Turned(int high, int low) {}
    for (Device gpu : Hip.devices().subList(0, name.equals("object") ? 1 : 2)) {
      try (GpuModule module = gpu.load(FOLDER.resolve("typed/" + name))) {
        assertThat(result(gpu, out -> module.kernel("plus<7>").launch(ONE, out))).isEqualTo(1007);
        assertThat(result(gpu, out -> module.kernel("plain").launch(ONE, new Range(2, 9), out)))
            .isEqualTo(7);
        assertThatThrownBy(() -> module.kernel("plain").launch(ONE, new Turned(9, 2), null))
            .hasMessageContaining("is at byte");
      }
    }
  }

  /** The third GPU is not among its targets, so that one compiles the bundled source. */
  @Test
  void aJarOfThePluginRuns() throws Exception {
    URL[] jar = {FOLDER.resolve("plugin.jar").toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(jar, getClass().getClassLoader())) {
      Class<?> api = loader.loadClass("kept.KeptKernels");
      Class<?> range = loader.loadClass("kept.KeptKernels$Range");
      Object value = range.getConstructors()[0].newInstance(2, 9);
      Method plain = api.getMethod("plain", Grid.class, range, GpuBuffer.class);
      for (Device gpu : Hip.devices()) {
        assertThat(
                result(
                    gpu,
                    out ->
                        assertDoesNotThrow(() -> plain.invoke(gpu.kernels(api), ONE, value, out))))
            .isEqualTo(7);
      }
    }
  }

  private static int result(Device gpu, Consumer<DeviceBuffer> launch) {
    try (DeviceBuffer out = gpu.allocate(Integer.BYTES)) {
      launch.accept(out);
      return out.downloadInts()[0];
    }
  }
}

package dev.rocmloader.tests.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.examples.Autotuner;
import dev.rocmloader.examples.CompilerDriver;
import dev.rocmloader.examples.Saxpy;
import dev.rocmloader.examples.stereo.Gray;
import dev.rocmloader.examples.stereo.Reference;
import dev.rocmloader.examples.stereo.Scene;
import dev.rocmloader.examples.stereo.StereoMatcher;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.simulator.Dispatch;
import dev.rocmloader.simulator.Simulator;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class ExampleChecks extends OnGpu {
  @TempDir Path folder;

  @Test
  void saxpyPrintsItsResult() throws Throwable {
    assertThat(output(() -> Saxpy.main(new String[0])))
        .startsWith(simulated ? "[10.0, 20.0, 30.0, 40.0]" : "[12.0, 24.0, 36.0, 48.0]");
    if (simulated) {
      assertThat(dispatches("saxpy")).hasSize(1);
    }
  }

  @Test
  void theCompilerDriverCompilesForTheNamedDevice() throws Throwable {
    Device last = Hip.device(Hip.devices().size() - 1);
    Path source =
        Files.writeString(
            folder.resolve("k.hip"),
            "__device__ int units = COMPUTE_UNITS;\n__global__ void k() { units++; }");
    Path out = folder.resolve("k.co");
    String[] words = {"--arch", "native:" + last.ordinal(), source.toString(), out.toString()};
    assertThat(output(() -> CompilerDriver.main(words))).contains(last.target().toString());
    int[] units = new int[1];
    own(last.load(out)).global("units").download(units);
    assertThat(units).containsExactly(last.info().arch().computeUnits());
  }

  @Test
  void theAutotunerTriesEachBlockSize() throws Throwable {
    assertThat(output(() -> Autotuner.main(new String[0])))
        .contains(" 64 threads", "1024 threads")
        .containsPattern("Best: \\d+");
  }

  @Test
  void theStereoMatcherAgreesWithJavaBitForBit() throws Exception {
    Scene scene = Scene.of(203, 97);
    Gray result = StereoMatcher.match(gpu, scene.left(), scene.right());
    if (simulated) {
      assertThat(Simulator.dispatches())
          .extracting(Dispatch::kernel)
          .containsExactly(
              "census",
              "census",
              "aggregate",
              "aggregate",
              "aggregate",
              "aggregate",
              "pick_winner",
              "median");
      assertThat(dispatches("aggregate")).allMatch(each -> each.lds() == 2 * 4 * 64 * 2);
    } else {
      assertThat(result.pixels()).isEqualTo(Reference.match(scene.left(), scene.right()).pixels());
    }
  }

  @Test
  void theStereoReferenceRecoversTheScene() {
    Scene scene = Scene.of(203, 97);
    byte[] found = Reference.match(scene.left(), scene.right()).pixels();
    long right =
        IntStream.range(0, found.length).filter(i -> found[i] == scene.truth().pixels()[i]).count();
    assertThat(right).isGreaterThan(found.length * 3L / 4);
  }

  @Test
  void theStereoMatcherWritesAPng() throws Throwable {
    File png = folder.resolve("disparity.png").toFile();
    output(() -> StereoMatcher.main(new String[] {png.toString()}));
    assertThat(ImageIO.read(png).getWidth()).isEqualTo(320);
  }

  private static String output(Executable example) throws Throwable {
    PrintStream original = System.out;
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    System.setOut(new PrintStream(text, true, UTF_8));
    try {
      example.execute();
    } finally {
      System.setOut(original);
    }
    return text.toString(UTF_8);
  }
}

package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.target.Bundles;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavedCodeChecks extends OnGpu {
  private static final String NAME = "store<int, 7>";

  private byte[] image() {
    try (GpuBinary binary = GpuBinary.of(code().bytes())) {
      Image image = binary.select(gpu.target());
      assertThat(image.loweredNames()).isEqualTo(code().loweredNames(gpu.target()));
      return image.bytes();
    }
  }

  @Test
  void nameExpressionsSurviveAFileAndAnotherContainer(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("saved"), code().bytes());
    byte[] compressed = Bundles.compressedBundle(Map.of(gpu.target(), image()));
    for (GpuModule saved :
        List.of(own(gpu.load(file)), own(gpu.load(image())), own(gpu.load(compressed)))) {
      var out = own(gpu.allocate(4));
      saved.kernel(NAME).launch(ONE_THREAD, out);
      int[] value = new int[1];
      out.download(value);
      if (!simulated) {
        assertThat(value).containsExactly(7);
      }
      assertThatIllegalArgumentException()
          .isThrownBy(() -> saved.kernel("store<int, 3 + 4>"))
          .withMessageContainingAll("\"store<int, 3 + 4>\"", "spelt", NAME);
    }
  }

  @Test
  void codeSavedWithoutThemLoadsAndSaysWhatItLacks() {
    byte[] image = image();
    int end = new String(image, StandardCharsets.ISO_8859_1).lastIndexOf("\n// ");
    GpuModule old = own(gpu.load(Arrays.copyOf(image, end)));
    String symbol = code().loweredNames(gpu.target()).get(NAME);
    assertThat(old.kernel(symbol).name()).isEqualTo(symbol);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> old.kernel("store<int, 3 + 4>"))
        .withMessageContainingAll(NAME, "no name expressions");

    image[end + 6] ^= 1;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> gpu.load(image))
        .withMessageContaining("name expressions");
  }
}

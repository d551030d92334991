package dev.rocmloader.tests.binaries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.target.Bundles;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CubinTest {
  private static final String COMPILER =
      """
      #include <nvrtc.h>
      #include <stdio.h>
      #include <stdlib.h>
      int main(int count, const char **words) {
        const char *source = "__device__ int big[1 << 20];"
            "__global__ void k(int i) { __shared__ volatile int a[9999]; a[i] = big[i]; }";
        for (int i = 1; i + 1 < count; i += 2) {
          nvrtcProgram program;
          size_t size;
          if (nvrtcCreateProgram(&program, source, "k.cu", 0, NULL, NULL) ||
              nvrtcCompileProgram(program, 1, &words[i]) || nvrtcGetCUBINSize(program, &size))
            return 1;
          char *cubin = malloc(size);
          FILE *out = fopen(words[i + 1], "w");
          if (nvrtcGetCUBIN(program, cubin) || !fwrite(cubin, size, 1, out) || fclose(out)) return 1;
        }
      }
      """;

  @Test
  void nvrtcsCubinsAreImagesThatBundleAndSelect() {
    Path cuda = Needs.conda("cuda-13").resolve("targets/x86_64-linux");
    Path compiler = Llvm.path("compile");
    Llvm.run(
        "gcc -Wall -Wextra -Werror",
        "-I" + cuda.resolve("include"),
        Llvm.write("compile.c", COMPILER),
        cuda.resolve("lib/libnvrtc.so"),
        "-Wl,-rpath," + cuda.resolve("lib"),
        "-o",
        compiler);
    Map<String, Path> files = new HashMap<>();
    List<Object> words = new ArrayList<>(List.of(compiler));
    for (String target : List.of("sm_80", "sm_86", "sm_90", "sm_90a", "sm_100", "sm_120a")) {
      files.put(target, Llvm.path(target));
      words.addAll(List.of("-arch=" + target, files.get(target)));
    }
    Command.run(words.toArray()).succeeded();

    Map<TargetId, byte[]> cubins = new HashMap<>();
    files.forEach(
        (target, file) -> {
          Image image = GpuBinary.of(Llvm.read(file)).images().get(0);
          assertThat(image.target()).hasToString(target);
          assertThat(image.format()).isEqualTo(Image.Format.CUBIN);
          assertThat(image.kernels()).isEmpty();
          cubins.put(image.target(), image.bytes());
        });
    GpuBinary bundle = GpuBinary.of(Bundles.bundle(cubins));
    Map.of("sm_80", "sm_80", "sm_89", "sm_86", "sm_90", "sm_90a", "sm_103", "sm_100")
        .forEach(
            (device, chosen) ->
                assertThat(bundle.select(TargetId.parse(device)).bytes())
                    .isEqualTo(Llvm.read(files.get(chosen))));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bundle.select(TargetId.parse("sm_121")))
        .withMessageContaining("sm_120a");
  }
}

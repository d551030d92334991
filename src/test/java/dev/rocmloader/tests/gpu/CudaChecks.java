package dev.rocmloader.tests.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

/**
 * CUDA's intrinsics give what they gave on an NVIDIA GPU. There, {@code -Ddigests=FOLDER} writes
 * the lists anew.
 */
class CudaChecks extends OnGpu {
  private static final int THREADS = 4096;
  private static final int DIGITS = 8;
  private static final int[] EDGES = {
    0,
    1,
    -1,
    0x7fffffff,
    0x80000000,
    0x7f807f80,
    0x80808080,
    0x7f7f7f7f,
    0x80008000,
    0x7fff7fff,
    0x4f000000,
    0x7f800000,
    0x3fc00000
  };

  @Test
  void intrinsicsWarpsAndGroups() throws IOException {
    check("built-in.txt", "");
  }

  @Test
  void bfloat16AndCubInAFileWithHostCode() throws IOException {
    assumeTrue(
        !RealRocm.isKnown() || RealRocm.current() == RealRocm.DEBIAN_7_2, "needs HIP's headers");
    check(
        "libraries.txt",
        """
        #include <cub/cub.cuh>
        #include <cuda_bf16.h>
        int main() { return cudaDeviceSynchronize(); }
        """);
  }

  private void check(String list, String start) throws IOException {
    needsRealGpu();
    List<String> expected = resource(list).lines().toList();
    String calls =
        expected.stream()
            .map(line -> "KEEP(" + line.substring(DIGITS) + ")\n")
            .collect(Collectors.joining());
    CompiledCode code =
        Hiprtc.source(start + resource("expressions.cu"))
            .name("expressions.cu")
            .header("list.h", calls)
            .target(gpu.target(), "-std=c++17")
            .compile();
    DeviceBuffer out = own(gpu.allocate((long) Long.BYTES * THREADS * expected.size()));
    own(gpu.load(code))
        .kernel("evaluate")
        .launch(
            Grid.covering(THREADS).withBlock(128),
            THREADS,
            own(gpu.upload(inputs())),
            own(gpu.allocate(4 * THREADS)),
            out);
    byte[] results = out.downloadBytes();
    List<String> got = new ArrayList<>();
    for (String line : expected) {
      CRC32 digest = new CRC32();
      digest.update(results, got.size() * Long.BYTES * THREADS, Long.BYTES * THREADS);
      got.add(HexFormat.of().toHexDigits((int) digest.getValue()) + line.substring(DIGITS));
    }
    String folder = System.getProperty("digests");
    if (folder != null) {
      Files.write(Path.of(folder, list), got);
      Files.write(Path.of(folder, list + ".results"), results);
    } else {
      assertThat(got.stream().filter(line -> !expected.contains(line))).isEmpty();
    }
  }

  /** Every three of the edge cases, and then seeded numbers. */
  private static int[] inputs() {
    int[] in = new Random(1).ints(3 * THREADS).toArray();
    int n = EDGES.length;
    for (int i = 0; i < n * n * n; i++) {
      in[i] = EDGES[i % n];
      in[THREADS + i] = EDGES[i / n % n];
      in[2 * THREADS + i] = EDGES[i / n / n];
    }
    return in;
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = CudaChecks.class.getResourceAsStream("/gpu/cuda/" + name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}

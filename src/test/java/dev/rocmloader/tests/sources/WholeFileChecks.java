package dev.rocmloader.tests.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.Compilation;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files as hipcc and nvcc take them, on a chip with waves of 64. */
class WholeFileChecks {
  private final Device gpu = Hip.device(0);
  @TempDir Path folder;

  private Compilation source(String name, String text) {
    return Hiprtc.source(text).name(name).target(gpu.target());
  }

  /** Runs a block of 128 threads on so many ints. */
  private int[] run(CompiledCode code, String kernel, int count) {
    assertThat(code.log()).isEmpty();
    try (GpuModule module = gpu.load(code);
        DeviceBuffer out = gpu.allocate(4L * count)) {
      module.kernel(kernel).launch(Grid.blocks(1).withBlock(128), out);
      return out.downloadInts();
    }
  }

  @Test
  void hostCodeIsDroppedAndWhatItLaunchesIsKeptTypedAndCached() throws IOException {
    Path header = Files.writeString(folder.resolve("step.h"), "#define STEP 1");
    Path file =
        Files.writeString(
            folder.resolve("program.hip"),
            """
        #include <hip/hip_runtime.h>
        #include <iostream>
        #include <vector>
        #include "step.h"
        __managed__ int calls;
        template <class T> __global__ void count(T *out) {
          atomicAdd(&calls, 1);
          atomicAdd(out, (T)STEP * (hipThreadIdx_x < 100));
        }
        int main() {
          std::vector<int> none;
          count<<<1, 128>>>(none.data());
          std::cout << hipGetErrorString(hipDeviceSynchronize()) << calls;
        }
        """);
    Compilation compilation = Hiprtc.file(file).nameExpression("count<float>").target(gpu.target());
    CompiledCode code = compilation.compile();
    assertThat(run(code, "count<int>", 1)).containsExactly(100);
    assertThat(code.includedFiles()).contains(header);
    try (GpuModule module = gpu.load(compilation.timeLimit(Duration.ofNanos(1)).compile());
        DeviceBuffer ints = gpu.upload(new int[1])) {
      assertThatThrownBy(() -> module.kernel("count<float>").launch(Grid.blocks(1), ints))
          .hasMessageContaining("(out) of count<float> is float*");
      module.kernel("count<int>").launch(Grid.blocks(1).withBlock(7), ints);
      assertThat(module.global("calls").downloadInts()).containsExactly(7);
    }
    Files.writeString(header, "#define STEP 2");
    assertThat(run(compilation.timeLimit(Duration.ofMinutes(5)).compile(), "count<int>", 1))
        .containsExactly(200);
  }

  @Test
  void amdsLibrariesOfHeadersWork() {
    String source =
        """
        #include <complex>
        #include <hipcub/block/block_scan.hpp>
        #include <rocprim/block/block_reduce.hpp>
        #include <rocrand/rocrand_kernel.h>
        #include <thrust/complex.h>
        __global__ void k(int *out) {
          int sum, before, t = threadIdx.x;
          rocprim::block_reduce<int, 128>().reduce(t, sum);
          hipcub::BlockScan<int, 128>().ExclusiveSum(2, before);
          rocrand_state_philox4x32_10 state;
          rocrand_init(0, 0, 0, &state);
          if (t == 0) out[0] = sum, out[1] = rocrand(&state);
          if (t == 5) out[2] = before, out[3] = (std::complex<float>(t, 1) * std::complex<float>(2, 3)).real();
          if (t == 3) out[4] = thrust::norm(thrust::complex<float>(t, 4));
        }
        """;
    // The second is Philox's published first number for a key and a counter of zero.
    assertThat(run(source("k.hip", source).compile(), "k", 5))
        .containsExactly(8128, 0x6627e8d5, 10, 7, 25);
  }

  @Test
  void onlyCudaSourceHasWarpsOf32() {
    String kernel =
        "\n#include <rocm_loader.h>\n__global__ void k(int *out) { int v = wave::shuffle((int)threadIdx.x, 40); if (!threadIdx.x) out[0] = warpSize, out[1] = wave::size, out[2] = v; }";
    String either =
        "#ifdef USE_HIP\n#include <hip/hip_runtime.h>\n#else\n#include <cuda_runtime.h>\n#endif";
    assertThat(run(source("k.cu", kernel).compile(), "k", 3)).containsExactly(32, 64, 40);
    assertThat(run(source("k.hip", kernel).compile(), "k", 3)).startsWith(64, 64);
    assertThat(run(source("k.cu", either + kernel).compile(), "k", 3)).startsWith(32, 64);
    assertThat(run(source("k.cu", either + kernel).options("-DUSE_HIP").compile(), "k", 3))
        .startsWith(64, 64);
  }

  @Test
  void cudasNamesAreMappedAndTheSourcesOwnAreNotAndItLinks() {
    String source =
        """
        #include <cuda.h>
        #define cudaCheck(call) if ((call) != cudaSuccess) return 1
        extern __device__ int other();
        __device__ int __dp4a(int, int, int) { return 7; }
        template <int N> __global__ void cudaKernel(int *out) { if (!threadIdx.x) *out = N + __dp4a(1, 1, 1) + other(); }
        int main() {
          cudaDeviceProp card;
          int units, *host;
          cudaCheck(cudaGetDeviceProperties(&card, 0));
          cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
          cudaMallocHost(&host, max(card.warpSize, 4u));
        }
        """;
    Compilation both =
        source("k.cu", source)
            .nameExpression("cudaKernel<100>")
            .input("other.hip", "__device__ int other() { return warpSize; }".getBytes(UTF_8));
    CompiledCode code = both.compile();
    assertThat(run(code, "cudaKernel<100>", 1)).containsExactly(171);
    assertThat(code.loweredNames(gpu.target()).get("cudaKernel<100>")).contains("cudaKernel");
  }

  private void fails(String name, String text, String... words) {
    assertThatThrownBy(source(name, text)::compile)
        .isInstanceOf(CompileException.class)
        .hasMessageContainingAll(words);
  }

  @Test
  void anErrorComesFromTheWayThatFitsTheSource() {
    fails(
        "k.hip",
        "__global__ void k() { typo(); }\nvoid f(hipStream_t s) { k<<<1, 1, 0, s>>>(); }",
        "k.hip:1:",
        "'typo'",
        "1 error");
    fails(
        "k.hip",
        "typedef char uint64_t;\n__global__ void k(uint64_t *p) { typo(); }",
        "k.hip:2:",
        "'typo'",
        "1 error");
    fails("k.cu", "#include <cublas_v2.h>", "libhipblas-dev");
  }

  @Test
  void whatCannotBeCarriedOverIsNamedAtItsLine() {
    fails("k.cu", "\n#include <mma.h>", "k.cu:2: error: AMD has no <mma.h>", "rocwmma");
    fails(
        "k.cu",
        "__global__ void k(float *p) {\n asm(\"ex2.approx.f32 %0, %0;\" : \"+f\"(*p)); }",
        "k.cu:2: error: Inline PTX");
    fails(
        "k.cu",
        "\n__global__ void k(int *p) {\n asm volatile(\"mov.u32 %0, %%laneid;\" : \"=r\"(*p)); }",
        "k.cu:3: error: Inline PTX");
  }
}

package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Doctor;
import dev.rocmloader.hip.Finding;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.hsa.Agent;
import dev.rocmloader.hsa.Hsa;
import dev.rocmloader.hsa.HsaExecutable;
import dev.rocmloader.hsa.HsaGrid;
import dev.rocmloader.hsa.HsaQueue;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.Occupancy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Kernels that the first device cannot run: it has no PCIe atomics, and only so many registers. */
class UnfitKernelChecks {
  private static final String SOURCE =
      """
      extern "C" __global__ void talks(int *p) { if (*p) printf("x"); }
      __device__ __noinline__ void greedy() { asm volatile("v_mov_b32 v200, 0" ::: "v200"); }
      extern "C" __global__ __launch_bounds__(1024) void heavy(int *out) {
        greedy();
        out[threadIdx.x] = 1;
      }
      """;

  private final Device gpu = Hip.device(0);
  private final CompiledCode code = Hiprtc.compile(SOURCE, gpu.target());
  private final GpuModule module = gpu.load(code);
  private final DeviceBuffer out = gpu.allocate(4096);

  @AfterEach
  void close() {
    out.close();
    module.close();
  }

  @Test
  void theLackOfAtomicsIsNamedWithItsCauses() {
    assertThatExceptionOfType(GpuException.class)
        .isThrownBy(() -> module.kernel("talks").launch(Grid.blocks(1), out))
        .withMessageContainingAll("talks", "PCIe atomics", "printf", "assert", "-O0");
    assertThat(Doctor.examine().findings())
        .extracting(Finding::kind)
        .containsExactly(Finding.Kind.NO_ATOMICS);
  }

  @Test
  void aBlockIsNoLargerThanTheRegistersAllow() throws Exception {
    Kernel heavy = module.kernel("heavy");
    int most = heavy.maxBlockSize();
    KernelInfo info =
        GpuBinary.of(code.bytes()).select(gpu.target()).kernels().stream()
            .filter(each -> each.name().equals("heavy"))
            .findAny()
            .orElseThrow();
    assertThat(Occupancy.of(gpu.info().arch(), info, most).workgroupsPerMultiprocessor()).isOne();
    assertThat(Occupancy.of(gpu.info().arch(), info, most + 1).workgroupsPerMultiprocessor())
        .isZero();
    heavy.launch(Grid.blocks(1).withBlock(most), out);
    assertThat(out.slice(0, 4L * most).downloadInts()).containsOnly(1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> heavy.launch(Grid.blocks(1).withBlock(most + 1), out))
        .withMessageContaining("takes " + most);

    Agent agent = Hsa.gpus().get(0);
    try (HsaExecutable executable = agent.load(code.bytes());
        HsaQueue queue = agent.newQueue()) {
      HsaGrid grid = HsaGrid.blocks(1).withBlock(most + 1);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> queue.dispatch(executable.kernel("heavy"), grid, (Object) null))
          .withMessageContaining("takes " + most + " in all");
    }
  }

  interface RawLaunch {
    int hipModuleLaunchKernel(
        Kernel kernel,
        int x,
        int y,
        int z,
        int blockX,
        int blockY,
        int blockZ,
        int lds,
        long stream,
        long[] arguments,
        long extra);
  }

  @Test
  void theEmulatorRefusesSuchABlockFromOtherCode() {
    Kernel heavy = module.kernel("heavy");
    RawLaunch hip = Rocm.runtime().open("amdhip64").bind(RawLaunch.class);
    try (HostBuffer value = gpu.allocatePinned(8)) {
      long[] arguments = {value.address()};
      assertThat(hip.hipModuleLaunchKernel(heavy, 1, 1, 1, 1024, 1, 1, 0, 0, arguments, 0))
          .isZero();
      assertThatExceptionOfType(GpuException.class)
          .isThrownBy(gpu::synchronize)
          .withMessageContaining("only " + heavy.maxBlockSize() + " fit");
    }
  }
}

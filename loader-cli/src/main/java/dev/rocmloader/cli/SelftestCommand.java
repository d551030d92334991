package dev.rocmloader.cli;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.RocmRuntime;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Doctor;
import dev.rocmloader.hip.Finding;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.simulator.Dispatch;
import dev.rocmloader.simulator.Extent;
import dev.rocmloader.simulator.Simulator;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    name = "selftest",
    description = {
      "Compiles and launches saxpy on every device.",
      "It checks the result; on a simulated device that runs no code, the dispatch."
    },
    footer = {"  rocm-loader selftest", "  rocm-loader selftest --set emulate=gfx942,gfx1100"})
final class SelftestCommand implements Callable<Integer> {
  private static final String SAXPY =
      """
      extern "C" __global__ void saxpy(int n, float a, const float *x, float *y) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) y[i] += a * x[i];
      }
      """;

  // Not a whole number of blocks; and small whole values, so that the sums are exact.
  private static final int N = 100_003;
  private static final int BLOCK = 256;
  private static final float A = 3;

  @Override
  public Integer call() {
    if (Setting.EMULATE.value() != null) {
      requireEveryChip();
    }
    List<Device> devices = Hip.devices();
    RocmRuntime runtime = Rocm.runtime();
    System.err.println("Using " + runtime + ", ffi=" + runtime.ffi());
    int status = 0;
    for (Device gpu : devices) {
      try {
        System.out.println("ok      " + gpu + ": " + test(gpu));
      } catch (RocmException | IllegalArgumentException e) {
        System.out.println("FAILED  " + gpu + ": " + e.getMessage());
        status = Main.FAILED;
      }
    }
    return status;
  }

  /** ROCm leaves out a chip that it does not know. */
  private static void requireEveryChip() {
    for (Finding finding : Doctor.examine().findings()) {
      if (finding.kind() == Finding.Kind.RUNTIME_TOO_OLD) {
        throw new UnavailableException(finding.toString());
      }
    }
  }

  private static String test(Device gpu) {
    float[] xs = new float[N];
    float[] ys = new float[N];
    for (int i = 0; i < N; i++) {
      xs[i] = i + 1f;
      ys[i] = i % 7;
    }
    float[] result = new float[N];
    try (GpuModule module = gpu.load(Hiprtc.compile(SAXPY, gpu.target()));
        DeviceBuffer x = gpu.upload(xs);
        DeviceBuffer y = gpu.upload(ys);
        GpuStream stream = gpu.newStream()) {
      module.kernel("saxpy").launch(stream, Grid.covering(N).withBlock(BLOCK), N, A, x, y);
      y.download(result, stream);
      if (gpu.info().simulated() && !gpu.info().emulated()) {
        expect(Arrays.equals(result, ys), "the data changed on its way to the device and back");
        return checkDispatch(x, y);
      }
    }
    for (int i = 0; i < N; i++) {
      if (result[i] != ys[i] + A * xs[i]) {
        throw new RocmException("y[" + i + "] is " + result[i] + ", not " + (ys[i] + A * xs[i]));
      }
    }
    return N + " results are right";
  }

  private static String checkDispatch(DeviceBuffer x, DeviceBuffer y) {
    List<Dispatch> dispatches = Simulator.dispatches();
    Simulator.clear();
    expect(dispatches.size() == 1, "expected one dispatch, found " + dispatches);
    Dispatch dispatch = dispatches.get(0);
    ByteBuffer arguments = dispatch.arguments();
    expect(
        dispatch.kernel().equals("saxpy")
            && dispatch.grid().equals(new Extent((N + BLOCK - 1) / BLOCK, 1, 1))
            && dispatch.block().equals(new Extent(BLOCK, 1, 1))
            && arguments.getInt(0) == N
            && arguments.getFloat(4) == A
            && arguments.getLong(8) == x.address()
            && arguments.getLong(16) == y.address(),
        "the grid or the arguments are wrong in " + dispatch);
    return "the dispatch is right; no GPU code ran";
  }

  private static void expect(boolean holds, String problem) {
    if (!holds) {
      throw new RocmException(problem);
    }
  }
}

package com.example.gpu;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.hip.Arch;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.target.Bundles;
import dev.rocmloader.target.TargetId;
import java.util.Arrays;
import java.util.Map;

/** Compiles for device N, packs the code as a compiler would ship it, and launches it there. */
public final class Job {
  private static final String SOURCE =
      """
      extern "C" __global__ void scale(int n, float a, float *x) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) x[i] *= a;
      }
      """;

  private Job() {}

  public static void main(String[] args) {
    int ordinal = args.length > 0 ? Integer.parseInt(args[0]) : 0;
    TargetId target = Arch.resolve("native:" + ordinal).target();
    byte[] code = Hiprtc.compile(SOURCE, target).bytes();
    byte[] bundle = Bundles.compressedBundle(Map.of(target, code));

    float[] xs = {1, 2, 3};
    Device gpu = Hip.device(ordinal);
    try (GpuModule module = gpu.load(bundle);
        DeviceBuffer x = gpu.upload(xs)) {
      module.kernel("scale").launch(Grid.covering(xs.length), xs.length, 2f, x);
      x.download(xs);
    }
    System.out.println(Arrays.toString(xs) + " on device " + gpu);
    System.out.println("through " + Rocm.runtime().ffi());
  }
}

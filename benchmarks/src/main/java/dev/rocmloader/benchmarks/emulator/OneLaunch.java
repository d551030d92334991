package dev.rocmloader.benchmarks.emulator;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;

/** The smallest test: a whole JVM that loads one kernel, launches it once and checks the result. */
public final class OneLaunch {
  private static final String SOURCE =
      "extern \"C\" __global__ void twice(int *p) { p[threadIdx.x] *= 2; }";

  private OneLaunch() {}

  public static void main(String[] arguments) {
    Device gpu = Hip.device(0);
    DeviceBuffer numbers = gpu.upload(new int[] {1, 2, 3});
    gpu.load(Hiprtc.compile(SOURCE, gpu.target()))
        .kernel("twice")
        .launch(Grid.blocks(1).withBlock(3), numbers);
    if (numbers.downloadInts()[2] != 6) {
      throw new AssertionError("The kernel's result is wrong.");
    }
  }
}

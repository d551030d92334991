package dev.rocmloader.benchmarks;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Hip;

/** Prints the nanoseconds that it takes to capture and build a graph of forks and joins. */
public final class Forks {
  private Forks() {}

  /** Takes the number of forks. */
  public static void main(String[] arguments) {
    Device gpu = Hip.device(0);
    build(gpu, 2000); // Warms up.
    System.out.println(build(gpu, Integer.parseInt(arguments[0])));
  }

  private static long build(Device gpu, int forks) {
    try (GpuStream main = gpu.newStream();
        GpuStream side = gpu.newStream();
        DeviceBuffer left = gpu.allocate(64);
        DeviceBuffer right = gpu.allocate(64)) {
      long start = System.nanoTime();
      GpuGraph graph =
          main.capture(
              () -> {
                for (int i = 0; i < Work.sized(forks, 2); i++) {
                  side.waitFor(main);
                  left.fill32(i, main);
                  right.fill32(i, side);
                  main.waitFor(side);
                }
              });
      long time = System.nanoTime() - start;
      graph.close();
      return time;
    }
  }
}

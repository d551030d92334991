package dev.rocmloader.examples;

import dev.rocmloader.emulator.Emulator;
import dev.rocmloader.emulator.KernelCounts;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.hip.KernelTimer;
import dev.rocmloader.hip.Launch;
import dev.rocmloader.hip.Timing;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** Finds the fastest block size for a kernel. */
public final class Autotuner {
  private Autotuner() {}

  public static void main(String[] args) {
    Device gpu = Hip.device(0);
    int n = gpu.info().emulated() ? 1 << 14 : 1 << 22;
    Map<Long, Integer> fastestFirst = new TreeMap<>();
    try (GpuModule module = gpu.load(Hiprtc.compile(Saxpy.SOURCE, gpu.target()));
        DeviceBuffer x = gpu.upload(new float[n]);
        DeviceBuffer y = gpu.upload(new float[n]);
        GpuStream stream = gpu.newStream();
        KernelTimer timer = new KernelTimer(stream)) {
      timer.flushCaches(true).budget(Duration.ofMillis(50));
      Kernel saxpy = module.kernel("saxpy");
      for (int block = saxpy.waveSize(); block <= saxpy.maxBlockSize(); block *= 2) {
        Launch launch = saxpy.prepare(Grid.covering(n).withBlock(block), n, 2f, x, y);
        long cost =
            gpu.info().emulated() ? counted(gpu, launch, block) : timed(timer, launch, block);
        fastestFirst.putIfAbsent(cost, block);
      }
    }
    System.out.println("Best: " + fastestFirst.values().iterator().next() + " on device " + gpu);
  }

  private static long timed(KernelTimer timer, Launch launch, int block) {
    Timing timing = timer.time(launch::run);
    System.out.printf("%4d threads: %s%n", block, timing);
    return timing.median().toNanos();
  }

  /** The emulator's times are the host's, so a rough cost in cycles takes their place. */
  private static long counted(Device gpu, Launch launch, int block) {
    KernelCounts counts = Emulator.count(gpu, () -> launch.run(gpu.defaultStream()));
    long cost = counts.instructions() + counts.ldsBankConflicts() + 8 * counts.cacheLines();
    System.out.printf(
        "%4d threads: %d instructions, %d cache lines%n",
        block, counts.instructions(), counts.cacheLines());
    return cost;
  }
}

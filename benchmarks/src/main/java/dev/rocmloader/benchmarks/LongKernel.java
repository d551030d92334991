package dev.rocmloader.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.hip.Kernel;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** What goes on beside a kernel that runs until it is told to end. Prints {@link Figures}. */
public final class LongKernel {
  private static final String SOURCE =
      """
      extern "C" __global__ void hold(volatile int *flag) {
        for (long long start = clock64(); *flag == 0 && clock64() - start < (1ll << 33);) {
        }
      }
      """;
  private static final int WAITERS = 1000;
  private static final long SECOND = Work.sized(1_000_000_000, 10_000_000);

  private final Device gpu = Hip.device(0);
  private final Kernel hold = gpu.load(Hiprtc.compile(SOURCE, gpu.target())).kernel("hold");
  private final HostBuffer flag = gpu.allocatePinned(4);
  private final ByteBuffer view = flag.asByteBuffer();
  private final GpuStream stream = gpu.newStream();

  private LongKernel() {}

  public static void main(String[] arguments) throws InterruptedException {
    LongKernel kernel = new LongKernel();
    kernel.uploadAndClose();
    kernel.largeUploads();
    for (int i = 0; i < Work.sized(10, 0); i++) {
      kernel.waiters(WAITERS, 10, SECOND / 10); // For the JIT compiler.
    }
    kernel.report(0, kernel.waiters(0, 1, SECOND / 2));
    kernel.report(1, kernel.waiters(WAITERS, 1, SECOND));
    kernel.report(WAITERS, kernel.waiters(WAITERS, WAITERS, SECOND));
  }

  private void start() {
    view.putInt(0, 0);
    hold.launch(stream, Grid.blocks(1).withBlock(1), flag);
  }

  private void end() {
    view.putInt(0, 1);
    stream.synchronize();
  }

  private void uploadAndClose() {
    float[] data = new float[Work.N];
    Runnable work = () -> gpu.upload(data).close();
    median(Work.sized(20_000, 1), work);
    System.out.println("upload-close-idle " + median(1000, work));
    start();
    System.out.println("upload-close-busy " + median(1000, work));
    end();
  }

  private void largeUploads() {
    HostData data = HostData.of(new float[Work.sized(3 << 28, 1 << 18)]);
    try (DeviceBuffer target = gpu.upload(data)) {
      double[][] times = new double[3][3];
      for (int i = 0; i < 3; i++) {
        times[0][i] = Paired.nanos(() -> target.upload(data, stream));
        times[1][i] = Paired.nanos(() -> target.uploadAsync(data, stream));
        start();
        times[2][i] = Paired.nanos(() -> target.uploadAsync(data, stream));
        end();
        gpu.memoryPool().trim();
      }
      System.out.println("upload " + Paired.median(times[0]));
      System.out.println("async-idle " + Paired.median(times[1]));
      System.out.println("async-busy " + Paired.median(times[2]));
    }
  }

  /** The process's share of a core, and the longest delay of an unrelated virtual thread. */
  private record Cost(double cores, double delay) {}

  private void report(int streams, Cost cost) {
    System.out.println("cores-" + streams + " " + cost.cores());
    System.out.println("delay-" + streams + " " + cost.delay());
  }

  /** The processor time includes that of starting the waiters. */
  private Cost waiters(int count, int streams, long nanos) throws InterruptedException {
    List<GpuStream> behind = Stream.generate(gpu::newStream).limit(Work.sized(streams, 2)).toList();
    start();
    behind.forEach(each -> each.waitFor(stream));
    OperatingSystemMXBean system =
        (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long used = system.getProcessCpuTime();
    long start = System.nanoTime();
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      threads.add(Thread.startVirtualThread(behind.get(i % behind.size())::synchronize));
    }
    long longest = 0;
    while (System.nanoTime() - start < nanos) {
      Thread.sleep(20);
      long[] delay = {-System.nanoTime()};
      Thread.startVirtualThread(() -> delay[0] += System.nanoTime()).join();
      longest = Math.max(longest, delay[0]);
    }
    double cores = (double) (system.getProcessCpuTime() - used) / (System.nanoTime() - start);
    if (stream.isDone()) {
      throw new IllegalStateException("The kernel has ended too soon.");
    }
    end();
    for (Thread thread : threads) {
      thread.join();
    }
    behind.forEach(GpuStream::close);
    return new Cost(cores, longest);
  }

  private static double median(int runs, Runnable work) {
    return Paired.median(DoubleStream.generate(() -> Paired.nanos(work)).limit(runs).toArray());
  }
}

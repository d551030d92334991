package dev.rocmloader.benchmarks;

import static dev.rocmloader.benchmarks.Work.N;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/**
 * Requests a second from many threads, served as docs/guides/services.md says. It prints {@link
 * Figures}. baseline.c serves the same requests, with a stream, a buffer and pinned memory for each
 * thread.
 */
public final class Throughput {
  private static final int STREAMS = Work.sized(64, 4);
  private static final long WARM_UP_MILLIS = Work.sized(500, 1);
  private static final long SAMPLE_MILLIS = Work.sized(1000, 10);

  /** The kernel of {@link Work}. */
  public interface Kernels {
    void saxpy(GpuStream stream, Grid grid, int n, float a, DeviceBuffer x, DeviceBuffer y);
  }

  private final Device gpu = Hip.device(0);
  private final Kernels kernels = gpu.load(Work.code()).bind(Kernels.class);
  private final List<GpuStream> streams = Stream.generate(gpu::newStream).limit(STREAMS).toList();

  private Throughput() throws IOException {}

  public static void main(String[] arguments) throws Exception {
    Throughput service = new Throughput();
    ThreadFactory platform = Thread.ofPlatform().factory();
    service.measure(platform, 64); // For the JIT compiler and the pool.
    service.measure(platform, 4);
    for (int threads : new int[] {1, 8, 64}) {
      System.out.println("platform-" + threads + " " + service.measure(platform, threads));
    }
    service.measure(Thread.ofVirtual().factory(), 64);
    System.out.println("virtual-2000 " + service.measure(Thread.ofVirtual().factory(), 2000));
  }

  private double measure(ThreadFactory factory, int threads) throws Exception {
    LongAdder done = new LongAdder();
    AtomicBoolean stop = new AtomicBoolean();
    Runnable serving =
        () -> {
          float[] ones = new float[N];
          Arrays.fill(ones, 1);
          while (!stop.get()) {
            serve(ones);
            done.increment();
          }
        };
    List<FutureTask<Void>> tasks =
        Stream.generate(() -> new FutureTask<Void>(serving, null))
            .limit(Work.sized(threads, 2))
            .toList();
    tasks.forEach(task -> factory.newThread(task).start());
    Thread.sleep(WARM_UP_MILLIS);
    long start = System.nanoTime();
    long before = done.sum();
    Thread.sleep(SAMPLE_MILLIS);
    double rate = (done.sum() - before) * 1e9 / (System.nanoTime() - start);
    stop.set(true);
    for (FutureTask<Void> task : tasks) {
      task.get();
    }
    return rate;
  }

  private void serve(float[] ones) {
    GpuStream stream = streams.get((int) (Thread.currentThread().threadId() % STREAMS));
    try (DeviceBuffer x = gpu.upload(ones)) {
      kernels.saxpy(stream, Grid.covering(N), N, 2f, x, x);
      if (x.downloadFloats(stream)[N - 1] != 3) {
        throw new IllegalStateException("A result is wrong.");
      }
    }
  }
}

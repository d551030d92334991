package dev.rocmloader.tests.soak;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.hip.MemoryPool;
import dev.rocmloader.tests.isolation.C;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Waves of 10,000 virtual threads that serve {@link Request}s, while others close their resources
 * and interrupt them. Every result must be right, and memory must stay flat after the first half.
 * It needs a device that runs code. Usage: {@code Server WAVES REQUESTS_PER_THREAD [own-streams]}.
 */
public final class Server {
  private static final int THREADS = 10_000;
  private static final int STREAMS = 16;
  private static final int OWN_STREAMS_AT_ONCE = 256;
  private static final int MINUTES_PER_WAVE = 5;
  private static final long TOLERATED_BYTES = 32_000_000;
  private static final int TOLERATED_THREADS = 500;

  private final Device gpu = Hip.device(0);
  private final Kernel scale =
      gpu.load(Hiprtc.compile(Request.SOURCE, gpu.target())).kernel("scale");
  private final List<GpuStream> streams = Stream.generate(gpu::newStream).limit(STREAMS).toList();
  private final Map<Request.Outcome, LongAdder> outcomes = new ConcurrentSkipListMap<>();
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
  private final List<GpuStream> shared;
  private final OwnStreams owners;

  /** In bytes, except for the most streams that requests have asked for at once. */
  private record Use(long resident, long heap, long device, long pool, int ownStreams) {}

  private Server(boolean sharing) {
    shared = sharing ? streams : List.of();
    owners = new OwnStreams(sharing ? OWN_STREAMS_AT_ONCE : THREADS);
    if (sharing) {
      owners.reachLimit(gpu);
    }
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int waves = Integer.parseInt(arguments[0]);
    Server server = new Server(arguments.length == 2);
    server.fillStaging();
    List<Use> uses = new ArrayList<>();
    for (int wave = 0; wave < waves; wave++) {
      long start = System.nanoTime();
      server.wave(wave, Integer.parseInt(arguments[1]));
      uses.add(server.use());
      System.out.printf("%s after %.1f s%n", uses.getLast(), (System.nanoTime() - start) / 1e9);
    }
    Use half = uses.get((waves - 1) / 2);
    Use last = uses.getLast();
    long[] growth = {
      last.resident - half.resident, last.heap - half.heap, last.device - half.device
    };
    int mostThreads = ManagementFactory.getThreadMXBean().getPeakThreadCount();
    String result =
        String.format(
            "%,d virtual threads on %s: %s. Growth in MB: %.1f resident, %.1f heap, %.1f device."
                + " At most %d platform threads",
            THREADS,
            server.gpu.info().name(),
            server.outcomes,
            growth[0] / 1e6,
            growth[1] / 1e6,
            growth[2] / 1e6,
            mostThreads);
    for (long bytes : growth) {
      Workbench.check(bytes < TOLERATED_BYTES, result);
    }
    Workbench.check(mostThreads < TOLERATED_THREADS, result);
    Workbench.check(server.outcomes.size() == Request.Outcome.values().length, result);
    System.out.println(result);
  }

  /** Otherwise it leaps to its limit in whichever wave first runs short, which is no leak. */
  private void fillStaging() {
    GpuStream stream = streams.getFirst();
    try (DeviceBuffer buffer = gpu.allocate(2 << 20)) {
      stream.addCallback(() -> LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1)));
      for (int[] shelf : new int[][] {{2 << 20, 32}, {256 << 10, 32}, {32 << 10, 256}}) {
        HostData piece = HostData.of(new byte[shelf[0]]);
        for (int i = 0; i < shelf[1]; i++) {
          buffer.uploadAsync(piece, stream);
        }
      }
      stream.synchronize();
    }
  }

  private void wave(int wave, int requests) throws InterruptedException {
    CountDownLatch begin = new CountDownLatch(1);
    CountDownLatch running = new CountDownLatch(THREADS);
    List<Thread> threads = new ArrayList<>();
    ExecutorService rivals = Executors.newVirtualThreadPerTaskExecutor();
    for (int i = 0; i < THREADS; i++) {
      SplittableRandom random = new SplittableRandom((long) wave * THREADS + i);
      Job job =
          () -> {
            try {
              begin.await();
            } catch (InterruptedException early) {
              Thread.currentThread().interrupt();
            }
            for (int done = 0; done < requests; done++) {
              Request request = new Request(scale, random, close -> race(rivals, close));
              outcomes
                  .computeIfAbsent(request.serve(shared, owners), key -> new LongAdder())
                  .increment();
            }
          };
      threads.add(
          Thread.startVirtualThread(
              () -> {
                attempt(job);
                running.countDown();
              }));
    }
    begin.countDown();
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(MINUTES_PER_WAVE);
    while (!running.await(1, TimeUnit.MILLISECONDS) && failures.isEmpty()) {
      threads.get(ThreadLocalRandom.current().nextInt(THREADS)).interrupt();
      Workbench.check(System.nanoTime() - deadline < 0, running.getCount() + " threads hang");
    }
    rivals.shutdown();
    Workbench.check(rivals.awaitTermination(MINUTES_PER_WAVE, TimeUnit.MINUTES), "A close hangs");
    if (!failures.isEmpty()) {
      throw new AssertionError("A request failed", failures.peek());
    }
  }

  private void race(ExecutorService rivals, Runnable close) {
    rivals.execute(
        () -> {
          if (ThreadLocalRandom.current().nextBoolean()) {
            LockSupport.parkNanos(1L << ThreadLocalRandom.current().nextInt(27));
          }
          attempt(close::run);
        });
  }

  private interface Job {
    void run() throws Exception;
  }

  private void attempt(Job job) {
    try {
      job.run();
    } catch (Throwable t) {
      failures.add(t);
    }
  }

  private Use use() throws IOException {
    gpu.synchronize();
    MemoryPool pool = gpu.memoryPool();
    Workbench.check(pool.buffersInUse() == 0 && pool.bytesInUse() == 0, pool + " has a leak");
    System.gc();
    Runtime jvm = Runtime.getRuntime();
    return new Use(
        C.residentBytes(),
        jvm.totalMemory() - jvm.freeMemory(),
        gpu.info().totalMemory() - gpu.freeMemory() + pool.bytesHeld(),
        pool.bytesHeld(),
        owners.most());
  }
}

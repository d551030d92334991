package dev.rocmloader.tests.soak;

import dev.rocmloader.hip.GpuStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** Launches from platform and virtual threads at once, amid callbacks, compiles and collections. */
final class Load {
  private static final int PLATFORM_THREADS = 64;
  private static final int LAUNCHES_PER_CALLBACK = 100;

  private final Workbench bench = new Workbench(3);
  private final LongAdder posted = new LongAdder();
  private final LongAdder calledBack = new LongAdder();
  private final LongAdder collections = new LongAdder();
  private final List<FutureTask<Void>> tasks = new ArrayList<>();

  private Load() {}

  public static void main(String[] arguments) throws Exception {
    new Load().run(Soak.Size.valueOf(arguments[0]));
  }

  private void run(Soak.Size size) throws Exception {
    Thread.ofPlatform().daemon().start(this::collectForEver);
    int compilers = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);
    for (int i = 0; i < compilers; i++) {
      int first = i + 1;
      start(
          Thread.ofPlatform().daemon(),
          () -> {
            for (int bonus = first; bonus <= size.compiles; bonus += compilers) {
              bench.compileAndLaunch(bonus);
            }
          });
    }
    launchFrom(Thread.ofPlatform().daemon(), PLATFORM_THREADS, size.launches / 2);
    launchFrom(Thread.ofVirtual(), size.virtualThreads, size.launches / 2);
    for (FutureTask<Void> task : tasks) {
      task.get();
    }
    String launches = bench.verify();
    Workbench.check(calledBack.sum() == posted.sum(), calledBack + " of " + posted + " callbacks");
    System.out.printf(
        "%s; %d platform and %,d virtual threads, %,d callbacks, %d compiles, %,d collections%n",
        launches,
        PLATFORM_THREADS,
        size.virtualThreads,
        calledBack.sum(),
        size.compiles,
        collections.sum());
  }

  private void launchFrom(Thread.Builder kind, int threads, int launches) {
    for (int i = 0; i < threads; i++) {
      int thread = i;
      int share = launches / threads + (i < launches % threads ? 1 : 0);
      start(kind, () -> launch(thread, share));
    }
  }

  private void launch(int thread, int count) {
    for (int i = 0; i < count; i++) {
      GpuStream stream = bench.launch(thread + i);
      if (i % LAUNCHES_PER_CALLBACK == 0) {
        posted.increment();
        stream.addCallback(calledBack::increment);
      }
      if (Thread.currentThread().isVirtual()) {
        Thread.yield(); // The next call may come from another OS thread.
      }
    }
  }

  private void collectForEver() {
    while (true) {
      long start = System.nanoTime();
      System.gc();
      collections.increment();
      // A fifth of the time goes to full collections.
      LockSupport.parkNanos(4 * (System.nanoTime() - start));
    }
  }

  private void start(Thread.Builder kind, Runnable work) {
    FutureTask<Void> task = new FutureTask<>(work, null);
    tasks.add(task);
    kind.start(task);
  }
}

package dev.rocmloader.tests.soak;

import dev.rocmloader.tests.isolation.C;
import java.util.concurrent.FutureTask;

/** Short-lived threads that each launch once, and must leave next to nothing behind. */
final class Churn {
  private static final int WARM_UP_THREADS = 2_000;
  private static final double LIMIT_MEGABYTES = 10;

  private Churn() {}

  public static void main(String[] arguments) throws Exception {
    int threads = Soak.Size.valueOf(arguments[0]).shortLivedThreads;
    Workbench bench = new Workbench(1);
    run(bench, WARM_UP_THREADS);
    long before = C.residentBytes();
    run(bench, threads);
    double growth = (C.residentBytes() - before) / 1e6;
    bench.verify();
    String result = String.format("%,d short-lived threads, %.1f MB of growth", threads, growth);
    Workbench.check(growth < LIMIT_MEGABYTES, result);
    System.out.println(result);
  }

  private static void run(Workbench bench, int threads) throws Exception {
    for (int i = 0; i < threads; i++) {
      int number = i;
      FutureTask<Void> task = new FutureTask<>(() -> bench.launch(number).synchronize(), null);
      Thread.ofPlatform().start(task).join();
      task.get();
    }
  }
}

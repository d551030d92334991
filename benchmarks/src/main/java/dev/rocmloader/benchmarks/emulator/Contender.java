package dev.rocmloader.benchmarks.emulator;

import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/**
 * Times one workload in a process of its own, and checks the result. Each line that it prints has a
 * name and the wall time in milliseconds.
 */
public final class Contender {
  // In CPU time, so that the JIT gets as far on a busy machine as on a quiet one.
  private static final Duration WARM_UP = Duration.ofSeconds(Long.getLong("warm.up.seconds", 5));
  private static final Duration MEASURED = Duration.ofSeconds(1);

  private Contender() {}

  /** Takes {@code pocl} or {@code emulator}, a {@link Workload}, and a folder for compiled code. */
  public static void main(String[] arguments) throws IOException {
    Workload workload = Workload.valueOf(arguments[1]);
    boolean compiled = arguments[0].equals("pocl");
    Machine machine = compiled ? new Pocl() : new Emulated(Path.of(arguments[2]));
    machine.prepare(Workload.saxpy(1, 1)).work().run();
    Job job = workload.on(machine);
    time("first", job, Duration.ZERO);
    time("warming", job, compiled ? MEASURED : WARM_UP);
    time("warm", job, MEASURED);
    workload.check(job.result().get());
    Reference.reachabilityFence(machine);
  }

  /** Prints the mean of as many runs as start within the CPU time, and at least one. */
  private static void time(String name, Job job, Duration least) {
    long cpu = cpuNanos();
    long start = System.nanoTime();
    int runs = 0;
    do {
      job.work().run();
      runs++;
    } while (cpuNanos() - cpu < least.toNanos());
    System.out.printf(Locale.ROOT, "%s %.3f%n", name, (System.nanoTime() - start) / 1e6 / runs);
  }

  private static long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }
}

package dev.rocmloader.benchmarks;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.SharedLibrary;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Prints the median ratio of Java's time for a batch of work to C's. The two take turns on one
 * thread, which removes the several per cent by which one process differs from the next.
 */
public final class Paired {
  private static final int PAIRS = Work.sized(200, 1);

  /** So many that the one call into C does not show. */
  private static final int CALL_BATCHES = Work.sized(50, 1);

  private Paired() {}

  /** Takes a benchmark of {@link Launches} or {@link Calls}, and baseline.c as a library. */
  public static void main(String[] arguments) throws IOException {
    Launches.Shared shared = new Launches.Shared();
    shared.load();
    Launches launches = new Launches();
    launches.prepare(shared);
    Runnable java =
        switch (arguments[0]) {
          case "prepared" -> launches::prepared;
          case "typed" -> launches::typed;
          case "varargs" -> launches::varargs;
          case "panama" -> calls(Calls::panama);
          case "critical" -> calls(Calls::critical);
          case "jna" -> calls(Calls::jna);
          default -> throw new IllegalArgumentException("No benchmark is called " + arguments[0]);
        };
    boolean launching = List.of("prepared", "typed", "varargs").contains(arguments[0]);

    SharedLibrary baseline = baseline(Path.of(arguments[1]));
    LocalProcess process = LocalProcess.get();
    long batches = baseline.require(launching ? "baseline_launches" : "baseline_calls");
    Runnable c = () -> process.call(batches, launching ? 1 : CALL_BATCHES);

    double[] ratios = new double[PAIRS];
    for (int i = -PAIRS; i < PAIRS; i++) { // The first half warms up.
      ratios[Math.max(i, 0)] = nanos(java) / nanos(c);
    }
    System.out.println(median(ratios));
  }

  /** Opens baseline.c on this JVM's runtime, for use on this thread. */
  static SharedLibrary baseline(Path library) {
    SharedLibrary baseline = Rocm.runtime().open(library);
    Path runtime = NativeRuntime.installation().libraries().get(Role.RUNTIME);
    LocalProcess.get()
        .call(baseline.require("baseline_prepare"), runtime.toString(), Work.code().toString());
    return baseline;
  }

  static double median(double[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }

  private static Runnable calls(Consumer<Calls> call) {
    Calls calls = new Calls();
    return () -> {
      for (int i = 0; i < CALL_BATCHES * Work.BATCH; i++) {
        call.accept(calls);
      }
    };
  }

  static double nanos(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return System.nanoTime() - start;
  }
}

package dev.rocmloader.benchmarks;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.SharedLibrary;
import dev.rocmloader.core.internal.LocalProcess;
import dev.rocmloader.core.internal.NativeRuntime;
import dev.rocmloader.core.internal.Role;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Prints the median ratio of Java's time for a batch of launches to C's. The two take turns on one
 * thread, which removes the several per cent by which one process differs from the next.
 */
public final class Paired {
  private static final int PAIRS = 200;

  private Paired() {}

  /** Takes {@code prepared} or {@code varargs}, and baseline.c as a library. */
  public static void main(String[] arguments) throws IOException {
    Launches.Shared shared = new Launches.Shared();
    shared.load();
    Launches launches = new Launches();
    launches.prepare(shared);
    Runnable java = arguments[0].equals("varargs") ? launches::varargs : launches::prepared;

    SharedLibrary baseline = Rocm.runtime().open(Path.of(arguments[1]));
    Path runtime = NativeRuntime.installation().libraries().get(Role.RUNTIME);
    LocalProcess process = LocalProcess.get();
    process.call(baseline.require("baseline_prepare"), runtime.toString(), Work.code().toString());
    long batch = baseline.require("baseline_launches");
    Runnable c = () -> process.call(batch);

    double[] ratios = new double[PAIRS];
    for (int i = -PAIRS; i < PAIRS; i++) { // The first half warms up.
      ratios[Math.max(i, 0)] = nanos(java) / nanos(c);
    }
    Arrays.sort(ratios);
    System.out.println(ratios[PAIRS / 2]);
  }

  private static double nanos(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return System.nanoTime() - start;
  }
}

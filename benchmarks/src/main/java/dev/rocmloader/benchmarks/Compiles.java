package dev.rocmloader.benchmarks;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.target.TargetId;
import java.util.Arrays;

/**
 * Prints the median ratio of a warm compile in a worker to the same compile in this process. The
 * two take turns at going first. Takes a target.
 */
public final class Compiles {
  private static final int WARM_UP = Work.sized(3, 0);
  private static final int PAIRS = Work.sized(31, 1);

  private Compiles() {}

  public static void main(String[] arguments) {
    TargetId target = TargetId.parse(arguments[0]);
    double[] ratios = new double[PAIRS];
    for (int i = -WARM_UP; i < PAIRS; i++) {
      boolean workerFirst = i % 2 == 0;
      double first = nanos(workerFirst, target);
      double second = nanos(!workerFirst, target);
      ratios[Math.max(i, 0)] = workerFirst ? first / second : second / first;
    }
    Arrays.sort(ratios);
    System.out.println(ratios[PAIRS / 2]);
  }

  private static double nanos(boolean inWorker, TargetId target) {
    Rocm.configure()
        .set("cache", "off")
        .set("compiler", inWorker ? "worker" : "in-process")
        .apply();
    long start = System.nanoTime();
    Hiprtc.compile("extern \"C\" __global__ void k(float *p) { p[threadIdx.x] *= 2; }", target);
    return System.nanoTime() - start;
  }
}

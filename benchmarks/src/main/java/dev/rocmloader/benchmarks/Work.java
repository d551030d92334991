package dev.rocmloader.benchmarks;

import java.nio.file.Path;

/** The work that every contender does. baseline.c and cupy_work.py have the same figures. */
final class Work {
  /** Whether the benchmarks run only to show that they work. */
  static final boolean BRIEF = System.getenv("BRIEF") != null;

  /** Launches between two waits for the stream. */
  static final int BATCH = 1000;

  static final int THREADS = 8;

  /** Elements, and threads in the one block. */
  static final int N = 256;

  static final int COPY_BYTES = sized(256 << 20, 1 << 20);

  static final String SAXPY =
      """
      extern "C" __global__ void saxpy(int n, float a, const float *x, float *y) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) y[i] += a * x[i];
      }
      """;

  private Work() {}

  static int sized(int usual, int brief) {
    return BRIEF ? brief : usual;
  }

  /** The compiled kernel, which all contenders load. */
  static Path code() {
    return Path.of(System.getProperty("benchmark.code"));
  }
}

package dev.rocmloader.benchmarks.emulator;

import dev.rocmloader.examples.stereo.Reference;
import dev.rocmloader.examples.stereo.Scene;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** What is measured. The floats are small whole numbers, so any order of sums gives the same. */
enum Workload {
  SAXPY,
  SIGMOID,
  DIVERGENT,
  HISTOGRAM,
  REDUCTION,
  PRODUCT,
  LAUNCHES,
  STEREO,
  // These need AMD's libraries.
  SGEMM,
  HGEMM,
  SORT;

  private static final int ELEMENTS = 1 << 20;
  private static final int BLOCK = 256;
  private static final int BLOCKS = ELEMENTS / BLOCK;
  private static final int ORDER = 256;
  private static final int GEMM_ORDER = 384;
  private static final int TILE = 16;
  private static final int SORTED = 1 << 16;
  private static final int SORTED_TOGETHER = 2048;
  private static final int DIVERGING = 1 << 16;
  private static final float FACTOR = 3;

  /** How many of its last places an exponential may be off. */
  private static final int ULPS = 4;

  private static final float[] X = numbers(1);
  private static final float[] Y = numbers(2);
  private static final int[] KEYS = new Random(3).ints(SORTED).toArray();
  private static final Scene SCENE = Scene.of(96, 48);

  boolean isInOpenCl() {
    return compareTo(SGEMM) < 0;
  }

  Job on(Machine machine) throws IOException {
    return switch (this) {
      case SAXPY -> machine.prepare(saxpy(BLOCKS, 1));
      case SIGMOID -> machine.prepare(row("sigmoid", BLOCKS, ELEMENTS, X));
      case DIVERGENT -> machine.prepare(row("collatz", DIVERGING / BLOCK, DIVERGING));
      case HISTOGRAM -> machine.prepare(row("histogram", BLOCKS, BLOCK, X));
      case REDUCTION -> machine.prepare(row("reduction", BLOCKS, BLOCKS, X));
      case PRODUCT ->
          machine.prepare(
              new Launch("product", 2, ORDER / TILE, TILE, 1, ORDER * ORDER, List.of(ORDER, X, Y)));
      case LAUNCHES -> machine.prepare(saxpy(1, 1000));
      case STEREO -> machine.prepare(SCENE);
      case SGEMM, HGEMM, SORT -> on((Emulated) machine);
    };
  }

  private Job on(Emulated emulator) throws IOException {
    var gpu = emulator.gpu;
    return switch (this) {
      case SGEMM -> emulator.gemm(GEMM_ORDER, gpu.upload(Y), gpu.upload(X), Emulated.FLOATS);
      case HGEMM ->
          emulator.gemm(GEMM_ORDER, gpu.upload(halves(Y)), gpu.upload(halves(X)), Emulated.HALVES);
      default -> emulator.sort(KEYS, SORTED_TOGETHER);
    };
  }

  static Launch saxpy(int blocks, int times) {
    int count = blocks * BLOCK;
    return new Launch("saxpy", 1, blocks, BLOCK, times, count, List.of(count, FACTOR, X, Y));
  }

  private static Launch row(String kernel, int blocks, int results, Object... arguments) {
    return new Launch(kernel, 1, blocks, BLOCK, 1, results, List.of(arguments));
  }

  void check(int[] result) {
    int[] expected = expected();
    int slack = this == SIGMOID ? ULPS : 0;
    if (result.length != expected.length
        || IntStream.range(0, result.length)
            .anyMatch(i -> Math.abs((long) result[i] - expected[i]) > slack)) {
      throw new AssertionError("The result of " + this + " differs from Java's.");
    }
  }

  private int[] expected() {
    return switch (this) {
      case SAXPY, LAUNCHES -> floats(this == SAXPY ? ELEMENTS : BLOCK, i -> FACTOR * X[i] + Y[i]);
      case SIGMOID -> floats(ELEMENTS, i -> X[i] / (1 + Math.exp(-X[i])));
      case DIVERGENT -> IntStream.rangeClosed(1, DIVERGING).map(Workload::collatz).toArray();
      case HISTOGRAM -> histogram();
      case REDUCTION -> floats(BLOCKS, block -> sum(BLOCK, i -> X[block * BLOCK + i]));
      case PRODUCT -> product(ORDER);
      case SGEMM -> product(GEMM_ORDER);
      case HGEMM -> pairsOfHalves(product(GEMM_ORDER));
      case STEREO -> Job.widened(Reference.match(SCENE.left(), SCENE.right()).pixels());
      case SORT -> sortedTiles();
    };
  }

  private static int collatz(int start) {
    int steps = 0;
    for (int n = start; n != 1; steps++) {
      n = (n & 1) != 0 ? 3 * n + 1 : n >>> 1;
    }
    return steps;
  }

  private static int[] histogram() {
    int[] bins = new int[BLOCK];
    for (float value : X) {
      bins[(int) value]++;
    }
    return bins;
  }

  private static int[] product(int n) {
    return floats(n * n, at -> sum(n, k -> X[at / n * n + k] * Y[k * n + at % n]));
  }

  private static int[] pairsOfHalves(int[] floats) {
    int[] pairs = new int[floats.length / 2];
    for (int i = 0; i < floats.length; i++) {
      float scaled = Float.intBitsToFloat(floats[i]) * Emulated.SCALE_OF_HALVES;
      pairs[i / 2] |= Short.toUnsignedInt(Float.floatToFloat16(scaled)) << (16 * (i % 2));
    }
    return pairs;
  }

  private static int[] sortedTiles() {
    int[] keys = KEYS.clone();
    for (int i = 0; i < keys.length; i += SORTED_TOGETHER) {
      Arrays.sort(keys, i, i + SORTED_TOGETHER);
    }
    return keys;
  }

  private static double sum(int count, IntToDoubleFunction term) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += term.applyAsDouble(i);
    }
    return sum;
  }

  private static int[] floats(int count, IntToDoubleFunction value) {
    return IntStream.range(0, count)
        .map(i -> Float.floatToRawIntBits((float) value.applyAsDouble(i)))
        .toArray();
  }

  private static short[] halves(float[] values) {
    short[] halves = new short[values.length];
    for (int i = 0; i < halves.length; i++) {
      halves[i] = Float.floatToFloat16(values[i]);
    }
    return halves;
  }

  private static float[] numbers(int seed) {
    Random random = new Random(seed);
    float[] numbers = new float[ELEMENTS];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = random.nextInt(1, 100);
    }
    return numbers;
  }
}

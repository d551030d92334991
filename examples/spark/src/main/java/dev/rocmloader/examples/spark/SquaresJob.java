package dev.rocmloader.examples.spark;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.resource.ResourceInformation;

/** Sums squares, each task on the GPU that Spark gave it. */
public final class SquaresJob {
  static final int TASKS = 16;
  static final int SLICE = 10_000;

  private static final String SOURCE =
      """
      extern "C" __global__ void square(int n, long long *x) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) x[i] *= x[i];
      }
      """;

  // GPU objects cannot travel in a closure. Each executor makes its own, and its tasks share them.
  private static final Map<Integer, GpuModule> MODULES = new ConcurrentHashMap<>();

  private SquaresJob() {}

  public static void main(String[] args) {
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("squares"))) {
      long sum =
          spark
              .parallelize(slices(), TASKS)
              .map(slice -> sumOfSquares(slice * SLICE, SLICE))
              .reduce(Long::sum);
      System.out.println("The squares below " + TASKS * SLICE + " add up to " + sum);
    }
  }

  static List<Integer> slices() {
    return IntStream.range(0, TASKS).boxed().toList();
  }

  /** The addresses that {@code devices --spark} reports are ordinals. */
  static int assignedOrdinal() {
    ResourceInformation gpus = TaskContext.get().resourcesJMap().get("gpu");
    if (gpus == null) {
      throw new IllegalStateException("This task has no GPU. Set spark.task.resource.gpu.amount.");
    }
    return Integer.parseInt(gpus.addresses()[0]);
  }

  static long sumOfSquares(int first, int count) {
    Device gpu = Hip.device(assignedOrdinal());
    GpuModule module =
        MODULES.computeIfAbsent(
            gpu.info().ordinal(), unused -> gpu.load(Hiprtc.compile(SOURCE, gpu.target())));
    long[] values = LongStream.range(first, first + (long) count).toArray();
    try (DeviceBuffer x = gpu.upload(values);
        GpuStream stream = gpu.newStream()) {
      module.kernel("square").launch(stream, Grid.covering(count), count, x);
      x.download(values, stream);
    }
    return Arrays.stream(values).sum();
  }
}

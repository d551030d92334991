package dev.rocmloader.examples.spark;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.simulator.Dispatch;
import dev.rocmloader.simulator.Simulator;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs the job's tasks on two executors with four simulated GPUs, and checks where they went. */
public final class Rehearsal {
  private static final int EXECUTORS = 2;
  private static final int GPUS = 4;

  /** What one task saw. */
  record Task(long process, int given, String reached, long runtimes, String ffi)
      implements Serializable {}

  private Rehearsal() {}

  public static void main(String[] args) {
    List<Task> tasks;
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("rehearsal"))) {
      tasks =
          spark.parallelize(SquaresJob.slices(), SquaresJob.TASKS).map(Rehearsal::task).collect();
    }
    long driver = ProcessHandle.current().pid();
    for (Task task : tasks) {
      System.out.println(task);
      expect(task.reached().equals("[" + task.given() + "]"), "one launch, on the GPU given");
      expect(task.runtimes() == 1, "one copy of HIP in the executor");
      expect(task.process() != driver, "an executor apart from the driver");
    }
    expect(tasks.size() == SquaresJob.TASKS, SquaresJob.TASKS + " tasks");
    expect(
        tasks.stream().map(Task::process).distinct().count() == EXECUTORS,
        EXECUTORS + " executors");
    expect(tasks.stream().map(Task::given).distinct().count() == GPUS, GPUS + " GPUs in use");
    System.out.println("Each task launched on its GPU, and each executor has one runtime.");
  }

  private static Task task(int slice) throws IOException {
    // The count tells this task's dispatch from the others in its executor.
    int count = SquaresJob.SLICE + slice;
    SquaresJob.sumOfSquares(0, count);
    List<Integer> reached =
        Simulator.dispatches().stream()
            .filter(dispatch -> dispatch.arguments().getInt(0) == count)
            .map(Dispatch::gpu)
            .toList();
    // Each loaded copy of a library maps its code once.
    long runtimes =
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
            .filter(line -> line.contains(" r-xp ") && line.contains("/libamdhip64.so"))
            .count();
    return new Task(
        ProcessHandle.current().pid(),
        SquaresJob.assignedOrdinal(),
        reached.toString(),
        runtimes,
        Rocm.runtime().ffi());
  }

  private static void expect(boolean holds, String what) {
    if (!holds) {
      throw new IllegalStateException("Expected " + what + ".");
    }
  }
}

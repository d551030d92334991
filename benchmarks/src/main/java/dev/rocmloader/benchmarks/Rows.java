package dev.rocmloader.benchmarks;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.PitchedCopy;
import java.util.Arrays;

/** Copies the left half of a matrix on the device, and prints the median time of each way. */
public final class Rows {
  private static final int ROWS = Work.sized(2048, 8);
  private static final long WIDTH = 4096;
  private static final int TURNS = Work.sized(50, 1);

  private Rows() {}

  public static void main(String[] arguments) {
    Device gpu = Hip.device(0);
    GpuStream stream = gpu.newStream();
    DeviceBuffer matrix = gpu.allocate(2 * WIDTH * ROWS);
    DeviceBuffer half = gpu.allocate(WIDTH * ROWS);
    Runnable byRow =
        () -> {
          for (int row = 0; row < ROWS; row++) {
            half.slice(row * WIDTH, WIDTH).copyFrom(matrix.slice(2 * row * WIDTH, WIDTH), stream);
          }
        };
    PitchedCopy rows = PitchedCopy.of(WIDTH, ROWS).from(0, 2 * WIDTH);
    print("by-row", byRow, stream);
    print("pitched", () -> half.copyFrom(matrix, rows, stream), stream);
  }

  private static void print(String name, Runnable copy, GpuStream stream) {
    Runnable waited =
        () -> {
          copy.run();
          stream.synchronize();
        };
    double[] times = new double[TURNS];
    Arrays.setAll(times, turn -> Paired.nanos(waited));
    System.out.println(name + " " + Paired.median(times));
  }
}

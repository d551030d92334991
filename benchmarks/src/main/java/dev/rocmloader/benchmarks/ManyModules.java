package dev.rocmloader.benchmarks;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.Hip;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;

/** Loads modules and keeps them. Prints the median time of early loads and of the last ones. */
public final class ManyModules {
  private static final int COUNT = Work.sized(8000, 4);
  private static final int SAMPLE = Work.sized(500, 2);

  private ManyModules() {}

  public static void main(String[] arguments) throws IOException {
    Device gpu = Hip.device(0);
    byte[] code = Files.readAllBytes(Work.code());
    for (int i = 0; i < 2 * SAMPLE; i++) {
      gpu.load(code).close();
    }
    double[] times = new double[COUNT];
    Arrays.setAll(times, i -> Paired.nanos(() -> gpu.load(code).kernel("saxpy")));
    System.out.println("first " + Paired.median(Arrays.copyOf(times, SAMPLE)));
    System.out.println("last " + Paired.median(Arrays.copyOfRange(times, COUNT - SAMPLE, COUNT)));
  }
}

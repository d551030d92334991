package dev.rocmloader.benchmarks;

import static dev.rocmloader.benchmarks.Work.BATCH;
import static dev.rocmloader.benchmarks.Work.N;

import dev.rocmloader.core.SharedLibrary;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuEvent;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.hip.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * What a service does besides launching. Java and C take turns on one thread, and the median
 * nanoseconds of each are printed.
 */
public final class Service {
  static final List<String> NAMES =
      List.of("wait", "future", "allocate", "request", "upload-1k", "upload-1m", "fill", "record");

  private static final int TURNS = Work.sized(100, 1);
  private static final long WARM_UP_NANOS = Work.sized(500_000_000, 1);

  private final Device gpu = Hip.device(0);
  private final Kernel saxpy = gpu.load(Work.code()).kernel("saxpy");
  private final GpuStream stream = gpu.newStream();
  private final GpuEvent event = gpu.newEvent();
  private final float[] small = new float[N];
  private final float[] large = new float[1 << 18];
  private final DeviceBuffer x = gpu.upload(small);
  private final DeviceBuffer y = gpu.upload(small);
  private final DeviceBuffer target = gpu.upload(large);
  private final Grid grid = Grid.covering(N).withBlock(N);
  private final Launch launch = saxpy.prepare(grid, N, 2f, x, y);
  private final SharedLibrary baseline;

  private Service(Path library) throws IOException {
    Arrays.fill(large, 1);
    baseline = Paired.baseline(library);
    LocalProcess.get().call(baseline.require("baseline_prepare_service"));
  }

  /** Takes baseline.c as a library. */
  public static void main(String[] arguments) throws IOException {
    new Service(Path.of(arguments[0])).run();
  }

  private void run() {
    compare("wait", "wait", 100, this::launchAndWait);
    compare("future", "wait", 100, this::launchAndJoin);
    compare("allocate", "allocate", 20, () -> gpu.allocate(N * Float.BYTES).close());
    compare("request", "request", 20, this::request);
    compare("upload-1k", "upload_1k", 100, () -> target.upload(small, stream));
    compare("upload-1m", "upload_1m", 10, () -> target.upload(large, stream));
    compare("fill", "fill", BATCH, () -> y.fill32(0, stream));
    compare("record", "record", BATCH, () -> stream.record(event));
  }

  private void launchAndWait() {
    launch.run(stream);
    stream.synchronize();
  }

  private void launchAndJoin() {
    launch.run(stream);
    stream.whenDone().join();
  }

  private void request() {
    try (DeviceBuffer data = gpu.allocate(N * Float.BYTES)) {
      data.upload(small, stream);
      saxpy.launch(stream, grid, N, 2f, x, data);
      data.download(small, stream);
    }
  }

  private void compare(String name, String inC, int batch, Runnable work) {
    long function = baseline.require("baseline_" + inC);
    boolean enqueuesOnly = batch == BATCH;
    Runnable java =
        () -> {
          for (int i = 0; i < batch; i++) {
            work.run();
          }
          if (enqueuesOnly) {
            stream.synchronize();
          }
        };
    for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
      java.run();
    }
    double[] ours = new double[TURNS];
    double[] theirs = new double[TURNS];
    for (int i = 0; i < TURNS; i++) {
      ours[i] = Paired.nanos(java) / batch;
      theirs[i] = Paired.nanos(() -> LocalProcess.get().call(function, batch)) / batch;
    }
    System.out.println(name + " " + Paired.median(ours));
    System.out.println(name + "-c " + Paired.median(theirs));
  }
}

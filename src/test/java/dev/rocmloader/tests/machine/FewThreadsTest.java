package dev.rocmloader.tests.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.jna.NativeLibrary;
import dev.rocmloader.core.RocmException;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.RealRocm;
import dev.rocmloader.tests.isolation.Natives;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With few threads left, a call works or names the shortage, and the next one works after it. */
class FewThreadsTest {
  private static final String SOURCE =
      "extern \"C\" __global__ void add(int *x) { for (volatile int i = 0; i < 3000; i++) {} ++*x; }";

  @ParameterizedTest
  @CsvSource({
    "DEBIAN_7_2, 0",
    "DEBIAN_7_2, 2",
    "DEBIAN_7_2, 4",
    "DEBIAN_7_2, 7",
    "CONDA_6_3, 4",
    "DEBIAN_5_2, 4"
  })
  void atTheStart(RealRocm rocm, int free) {
    scarce(rocm).run(AtTheStart.class, free).succeeded();
  }

  @Test
  void later() {
    scarce(RealRocm.DEBIAN_7_2).run(Later.class).succeeded();
  }

  private static Jvm scarce(RealRocm rocm) {
    Path library = Natives.library("few_threads");
    return Jvm.on(Jdk.JNA)
        .rocm(rocm)
        .set("emulate", "gfx90a")
        .ldPreload(library)
        .option("-Dfew=" + library);
  }

  private static void leave(long threads) {
    NativeLibrary.getInstance(System.getProperty("few"))
        .getFunction("leave_threads")
        .invokeVoid(new Object[] {threads});
  }

  /** The shortage ends by itself, since a delay is a right answer too. */
  private static void during(int free, Runnable step) throws InterruptedException {
    Semaphore over = new Semaphore(0);
    Thread relief =
        new Thread(
            () -> {
              try {
                over.tryAcquire(3, TimeUnit.SECONDS);
              } catch (InterruptedException e) {
                throw new AssertionError(e);
              }
              leave(1000);
            });
    relief.start();
    leave(free);
    Throwable thrown = catchThrowable(step::run);
    over.release();
    relief.join();
    if (thrown != null) {
      assertThat(thrown)
          .isInstanceOf(RocmException.class)
          .hasMessageContainingAll("thread", "ulimit -u");
    }
    step.run();
  }

  private static Kernel kernel() {
    Device gpu = Hip.device(0);
    return gpu.load(Hiprtc.compile(SOURCE, gpu.target())).kernel("add");
  }

  private static void add(Kernel kernel, BiConsumer<GpuStream, Runnable> way) {
    try (DeviceBuffer x = kernel.device().upload(new int[] {1});
        GpuStream stream = kernel.device().newStream()) {
      way.accept(stream, () -> kernel.launch(stream, Grid.blocks(1).withBlock(1), x));
      assertThat(x.downloadInts(stream)).containsExactly(2);
    }
  }

  static final class AtTheStart {
    public static void main(String[] arguments) throws InterruptedException {
      during(Integer.parseInt(arguments[0]), () -> add(kernel(), (stream, launch) -> launch.run()));
    }
  }

  static final class Later {
    public static void main(String[] unused) throws InterruptedException {
      Kernel kernel = kernel();
      for (int free = 0; free < 3; free++) {
        Thread.sleep(2200); // The library's idle threads end.
        during(free, () -> add(kernel, (stream, launch) -> launch.run()));
        Thread.sleep(700);
        during(free, () -> add(kernel, Later::withAFuture));
        during(free, () -> add(kernel, Later::inAGraphWithACallback));
      }
    }

    private static void withAFuture(GpuStream stream, Runnable launch) {
      launch.run();
      stream.whenDone().thenRun(() -> {}).join();
    }

    private static void inAGraphWithACallback(GpuStream stream, Runnable launch) {
      try (GpuGraph graph = stream.capture(launch)) {
        graph.run(stream);
        stream.addCallback(() -> {});
      }
    }
  }
}

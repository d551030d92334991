package dev.rocmloader.tests.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.junit.RequiresGpu;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** An emulated kernel's fault fails the test that launched it, and no other. */
class BlameChecks {
  private static final Device GPU = Hip.device(0);
  private static final Kernel TRAP =
      GPU.load(
              Hiprtc.compile(
                  "extern \"C\" __global__ void trap() { __builtin_trap(); }", GPU.target()))
          .kernel("trap");

  private static void trap() {
    TRAP.launch(Grid.covering(1));
  }

  @RequiresGpu
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class InTurn {
    @Test
    void aNeverWaits() {
      trap();
    }

    @Test
    void bLaunchesFromAPool() {
      CompletableFuture.runAsync(BlameChecks::trap).join();
    }

    @Test
    void cExpectsIt() {
      trap();
      assertThatThrownBy(GPU::synchronize).isInstanceOf(GpuException.class);
    }

    @Test
    void dSound() {
      GPU.synchronize();
    }
  }

  /** All share the default stream. */
  @RequiresGpu
  static class Parallel {
    static final CountDownLatch LAUNCHED = new CountDownLatch(2);
    static final CountDownLatch WAITED = new CountDownLatch(1);

    @Test
    void waits() throws InterruptedException {
      trap();
      LAUNCHED.countDown();
      assertThat(WAITED.await(1, TimeUnit.MINUTES)).isTrue();
      GPU.synchronize();
    }

    @Test
    void launchesFromItsOwnThread() throws InterruptedException {
      Thread thread = new Thread(BlameChecks::trap);
      thread.start();
      thread.join();
      LAUNCHED.countDown();
      assertThat(WAITED.await(1, TimeUnit.MINUTES)).isTrue();
    }

    @Test
    void sound() throws InterruptedException {
      assertThat(LAUNCHED.await(1, TimeUnit.MINUTES)).isTrue();
      try (DeviceBuffer buffer = GPU.upload(new int[] {1})) {
        buffer.downloadInts();
        GPU.defaultStream().whenDone().join();
        GPU.synchronize();
        assertThat(Rocm.runtime().open("amdhip64").bind(Foreign.class).hipDeviceSynchronize())
            .isZero();
      } finally {
        WAITED.countDown();
      }
    }
  }

  public interface Foreign {
    int hipDeviceSynchronize();
  }

  static class Stray {
    @Test
    @RequiresGpu
    void sound() {}

    @AfterAll
    static void launch() {
      trap();
    }
  }

  @Test
  void inTurn() {
    Map<String, String> results = Results.of(InTurn.class);
    assertThat(List.of(results.get("aNeverWaits"), results.get("bLaunchesFromAPool")))
        .allSatisfy(
            result ->
                assertThat(result)
                    .startsWith("failed: The test did not wait")
                    .contains("kernel trap"));
    assertThat(results)
        .hasSize(4)
        .containsEntry("cExpectsIt", "passed")
        .containsEntry("dSound", "passed");
  }

  @Test
  void inParallel() {
    String prefix = "junit.jupiter.execution.parallel.";
    Map<String, String> results =
        Results.of(
            Parallel.class,
            Map.of(
                prefix + "enabled",
                "true",
                prefix + "mode.default",
                "concurrent",
                prefix + "config.strategy",
                "fixed",
                prefix + "config.fixed.parallelism",
                "4"));
    assertThat(results).hasSize(3).containsEntry("sound", "passed");
    assertThat(results.get("waits")).startsWith("failed: The kernel trap");
    assertThat(results.get("launchesFromItsOwnThread")).startsWith("failed: The test did not wait");
  }

  @Test
  void aFaultThatNothingCollectedFailsTheRun() {
    Map<String, String> results = Results.of(Stray.class);
    assertThat(results).containsEntry("sound", "passed");
    assertThat(results.get("JUnit Jupiter"))
        .startsWith("failed")
        .contains("No test waited", "kernel trap");
    GPU.synchronize();
  }
}

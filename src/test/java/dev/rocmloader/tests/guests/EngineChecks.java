package dev.rocmloader.tests.guests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.NativeLibrary;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.junit.RequiresGpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EngineChecks {
  private static final int LAUNCH_FAILURE = 719;

  /** Before any extension of a method has had a say. */
  private static final int DEVICES_AT_FIRST = Engine.devices();

  @Test
  @RequiresGpu
  void aLibraryThatTheTestClassLoadsSeesOurDevices() {
    assertThat(DEVICES_AT_FIRST).isEqualTo(2);
    assertThat(Engine.agents()).as("a processor and the GPUs").isEqualTo(3);
  }

  @Test
  @RequiresGpu
  void itsKernelWritesOurBufferFromAnyThread(Device gpu) {
    try (DeviceBuffer buffer = gpu.upload(new int[3])) {
      long address = buffer.address();
      assertThat(
              CompletableFuture.supplyAsync(
                      () -> Engine.fill(address, 3), task -> new Thread(task).start())
                  .join())
          .isZero();
      assertThat(buffer.downloadInts()).containsExactly(100, 101, 102);
    }
  }

  @Test
  void itsOwnWaitFailsForItsOverrunAndOursGivesTheText() {
    Device gpu = Hip.device(0);
    try (DeviceBuffer buffer = gpu.upload(new int[3])) {
      assertThat(Engine.fill(buffer.address(), 8)).isEqualTo(LAUNCH_FAILURE);
      assertThatThrownBy(gpu::synchronize)
          .isInstanceOf(GpuException.class)
          .hasMessageContaining("past the end");
      assertThat(Engine.fill(buffer.address(), 3)).isZero();
    }
  }

  @Test
  @RequiresGpu
  void itCompilesAndBringsRocblasAlong(Device gpu) {
    assertThat(Engine.compile()).isZero();
    try (DeviceBuffer buffer = gpu.upload(new float[] {1, 2})) {
      assertThat(Engine.scale(buffer.address(), 2, 3)).isZero();
      assertThat(buffer.downloadFloats()).containsExactly(3, 6);
    }
  }

  @Test
  void neitherJniNorJnaMapsASecondRuntime() throws IOException {
    assertThat(
            NativeLibrary.getInstance("librocrand.so.1")
                .getFunction("rocrand_get_version")
                .invokeInt(new Object[] {new int[1]}))
        .isZero();
    for (String name :
        new String[] {"/libamdhip64.so", "/libhsa-runtime64.so", "/libamd_comgr.so"}) {
      try (Stream<String> lines = Files.lines(Path.of("/proc/self/maps"))) {
        assertThat(lines.filter(line -> line.contains(name) && line.contains(" r-xp ")))
            .as(name)
            .hasSize(1);
      }
    }
  }
}

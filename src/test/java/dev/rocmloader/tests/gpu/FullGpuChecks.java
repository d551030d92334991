package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.hip.StreamPriority;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * On a GPU of 1 GiB. What makes ROCm allocate gets the pool's memory, and else is out of memory.
 */
class FullGpuChecks {
  private static final String SOURCE =
      """
      __device__ int big[8 << 20];
      extern "C" __global__ void plain(int *p) { *p = 1; }
      extern "C" __global__ void stack(int *p) { volatile int a[999]; a[*p] = 1; big[1] = a[2]; }
      """;
  private static final Grid ONE = Grid.blocks(1).withBlock(1);

  private final Device gpu = Hip.device(0);
  private final List<AutoCloseable> opened = new ArrayList<>();
  private final CompiledCode code = Hiprtc.compile(SOURCE, gpu.target());
  private final GpuModule module = own(gpu.load(code));
  private final GpuStream stream = own(gpu.newStream());
  private final GpuStream side = own(gpu.newStream());
  private final DeviceBuffer x = own(gpu.allocate(4096));
  private final DeviceBuffer y = own(gpu.allocate(4096));

  private <T extends AutoCloseable> T own(T resource) {
    opened.add(resource);
    return resource;
  }

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
    gpu.memoryPool().trim();
  }

  private void fill() {
    for (int bytes = 256 << 20; bytes >= 4096; bytes /= 16) {
      int size = bytes;
      untilOutOfMemory(() -> own(gpu.allocateUninitialized(size)));
    }
  }

  private static void untilOutOfMemory(Runnable step) {
    assertThatExceptionOfType(GpuException.class)
        .isThrownBy(() -> IntStream.range(0, 5000).forEach(unused -> step.run()))
        .matches(GpuException::isOutOfMemory);
  }

  private GpuGraph forked() {
    return own(
        stream.capture(
            () -> {
              side.waitFor(stream);
              x.fill32(1, stream);
              y.fill32(2, side);
            }));
  }

  private Map<String, Runnable> needsRoom() {
    HostBuffer host = own(gpu.allocatePinned(4096));
    HostBuffer other = own(gpu.allocatePinned(4096));
    Kernel plain = module.kernel("plain");
    Kernel stack = module.kernel("stack");
    Grid all = plain.maxCooperativeBlocks(1, 0) > 0 ? ONE.cooperative() : ONE;
    return Map.of(
        "a stream", () -> own(gpu.newStream(StreamPriority.LOW)).synchronize(),
        "a graph", () -> forked().run(stream),
        "a load", () -> own(gpu.load(code)).kernel("plain"),
        "a stack", () -> stack.launch(stream, ONE, x),
        "a cooperative launch", () -> plain.launch(stream, all, x),
        "a copy on the host", () -> host.copyFrom(other, stream));
  }

  @Test
  void whatIsThereGoesOnWorking() {
    GpuGraph graph = forked();
    DeviceBuffer untouched = own(gpu.allocate(8));
    fill();
    untouched.slice(0, 4).upload(new int[] {7});
    assertThat(untouched.downloadInts()).containsExactly(7, 0);
    graph.run(side);
    module.kernel("plain").launch(stream, ONE, x);
    gpu.synchronize();
    assertThat(y.downloadInts(stream)).containsOnly(2);
  }

  @Test
  void eachStepWorksOrIsOutOfMemory() {
    Map<String, Runnable> steps = needsRoom();
    fill();
    steps.forEach(
        (name, step) ->
            assertThat(catchThrowable(step::run))
                .as(name)
                .satisfiesAnyOf(
                    thrown -> assertThat(thrown).isNull(),
                    thrown -> assertThat(((GpuException) thrown).isOutOfMemory()).isTrue()));
    gpu.synchronize();
  }

  @Test
  void eachStepGetsThePoolsMemory() {
    gpu.memoryPool().setLimit(1 << 30);
    needsRoom()
        .forEach(
            (name, step) -> {
              DeviceBuffer spare = gpu.allocateUninitialized(64 << 20);
              int kept = opened.size();
              fill();
              List<AutoCloseable> filling = List.copyOf(opened.subList(kept, opened.size()));
              spare.close();
              assertThatNoException().as(name).isThrownBy(step::run);
              filling.forEach(buffer -> ((DeviceBuffer) buffer).close());
              gpu.memoryPool().trim();
            });
  }

  @Test
  void streamsThatFillTheGpuEndInAnException() {
    own(gpu.allocateUninitialized(gpu.freeMemory() - (100 << 20)));
    Throwable thrown =
        catchThrowable(() -> IntStream.range(0, 40).forEach(unused -> own(gpu.newStream())));
    // Before ROCm 6, and with a small BAR, a stream takes only the host's memory.
    assertThat(thrown == null || ((GpuException) thrown).isOutOfMemory()).isTrue();
    x.fill32(4, stream);
    assertThat(x.downloadInts()).containsOnly(4);
  }
}

package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuEvent;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.Launch;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GraphChecks extends OnGpu {
  @Test
  void aGraphRunsOnlyWhenReplayedWithTheArgumentsItRecorded() {
    DeviceBuffer digits = own(gpu.upload(new long[1]));
    Launch launch = module.kernel("append").prepare(ONE_THREAD, digits, 1);
    GpuGraph graph =
        own(
            stream.capture(
                () -> {
                  launch.run(stream);
                  launch.setInt(1, 2).run(stream);
                  append(stream, digits, 3);
                }));
    launch.setInt(1, 9);
    assertThat(appended(digits)).isZero();
    graph.run(stream);
    graph.run(gpu.defaultStream());
    assertThat(appended(digits)).isEqualTo(123123);
  }

  @Test
  void aGraphHoldsFillsAndCopies() {
    DeviceBuffer device = own(gpu.upload(new byte[8]));
    HostBuffer host = own(gpu.allocatePinned(8));
    GpuGraph graph =
        own(
            stream.capture(
                () -> {
                  device.fill16(0x0201, stream);
                  device.slice(1, 2).fill8(7, stream);
                  host.copyFrom(device, stream);
                }));
    assertThat(bytesOf(device)).containsOnly(0);
    graph.run(stream);
    stream.synchronize();
    assertThat(bytesOf(host)).containsExactly(1, 7, 7, 2, 1, 2, 1, 2);
  }

  @Test
  void otherStreamsJoinByWaiting() {
    DeviceBuffer digits = own(gpu.upload(new long[1]));
    GpuStream side = own(gpu.newStream());
    GpuGraph graph =
        own(
            stream.capture(
                () -> {
                  append(stream, digits, 1);
                  side.waitFor(stream);
                  append(side, digits, 2);
                  stream.waitFor(side);
                  append(stream, digits, 3);
                  side.waitFor(stream);
                  append(side, digits, 4);
                }));
    append(side, digits, 9);
    side.synchronize();
    graph.run(stream);
    append(stream, digits, 5);
    assertThat(appended(digits)).isEqualTo(912345);
  }

  /** HIP gives a graph's own streams the least used queue, which here is the caller's. */
  @Test
  void aGraphWithBranchesRunsOnAStreamThatHasItsQueueToItself() {
    DeviceBuffer left = own(gpu.upload(new long[1]));
    DeviceBuffer right = own(gpu.upload(new long[1]));
    List<GpuStream> all = Stream.generate(() -> own(gpu.newStream())).limit(32).toList();
    all.forEach(each -> module.kernel("nothing").launch(each, ONE_THREAD));
    for (int i = 11; i < 31; i += 4) {
      all.get(i).close();
    }
    GpuStream main = all.get(31);
    Runnable fork =
        () -> {
          append(main, left, 1);
          stream.waitFor(main);
          append(stream, right, 2);
          append(main, left, 3);
          main.waitFor(stream);
          append(main, right, 4);
        };
    own(main.capture(fork)).run(main);
    assertThat(List.of(appended(left), appended(right))).containsExactly(13L, 24L);
  }

  @Test
  void sideStreamsMayWaitForEachOtherAndForThemselves() {
    DeviceBuffer digits = own(gpu.upload(new long[1]));
    List<GpuStream> ring = Stream.generate(() -> own(gpu.newStream())).limit(3).toList();
    GpuGraph graph =
        own(
            stream.capture(
                () -> {
                  ring.forEach(side -> side.waitFor(stream));
                  for (int digit = 1; digit <= 7; digit++) {
                    GpuStream side = ring.get(digit % 3);
                    side.waitFor(ring.get((digit + 2) % 3));
                    side.waitFor(side);
                    append(side, digits, digit);
                    ring.get((digit + 2) % 3).waitFor(side);
                  }
                }));
    graph.run(stream);
    append(stream, digits, 8);
    assertThat(appended(digits)).isEqualTo(12345678);
  }

  @Test
  void aLongGraphOfForksCarriesAValueToItsEnd() {
    int forks = 300;
    DeviceBuffer cells = own(gpu.upload(new int[3 * forks + 1]));
    IntFunction<DeviceBuffer> cell = index -> cells.slice(4L * index, 4);
    List<GpuStream> sides = Stream.generate(() -> own(gpu.newStream())).limit(20).toList();
    GpuGraph graph =
        own(
            stream.capture(
                () -> {
                  cell.apply(0).fill32(7, stream);
                  for (int fork = 0; fork < forks; fork++) {
                    GpuStream side = sides.get(fork % sides.size());
                    side.waitFor(stream);
                    cell.apply(3 * fork + 1).copyFrom(cell.apply(3 * fork), side);
                    cell.apply(3 * fork + 2).copyFrom(cell.apply(3 * fork), stream);
                    cells.slice(0, 0).fill8(0, side);
                    stream.waitFor(side);
                    cell.apply(3 * fork + 3).copyFrom(cell.apply(3 * fork + 1), stream);
                  }
                }));
    graph.run(stream);
    int[] values = new int[3 * forks + 1];
    cells.download(values, stream);
    assertThat(values).containsOnly(7);
  }

  @Test
  void whatAGraphCannotHoldIsRefusedAndTheStreamRecovers() {
    DeviceBuffer digits = own(gpu.upload(new long[1]));
    GpuEvent outside = own(gpu.newEvent());
    for (Runnable misuse :
        List.<Runnable>of(
            stream::synchronize,
            () -> digits.upload(new long[1], stream),
            () -> stream.addCallback(() -> {}),
            () -> stream.waitFor(outside),
            () -> stream.capture(() -> {}))) {
      assertThatIllegalStateException()
          .isThrownBy(() -> stream.capture(misuse))
          .withMessageContaining("capture");
    }
    assertThatThrownBy(
            () ->
                stream.capture(
                    () -> CompletableFuture.runAsync(() -> append(stream, digits, 1)).join()))
        .hasMessageContaining("Another thread");
    own(stream.capture(() -> {})).run(stream);
    append(stream, digits, 6);
    assertThat(appended(digits)).isEqualTo(6);
  }

  @Test
  void aGraphOverAClosedBufferDoesNotRun() {
    DeviceBuffer digits = stream.allocate(8);
    GpuGraph graph = own(stream.capture(() -> append(stream, digits, 1)));
    graph.run(stream);
    digits.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> graph.run(stream))
        .withMessage("The buffer is closed.");
  }

  @Test
  void otherThreadsMayFreeMemoryDuringCaptures() {
    DeviceBuffer digits = own(gpu.upload(new long[1]));
    AtomicBoolean stop = new AtomicBoolean();
    CompletableFuture<Void> churn =
        CompletableFuture.runAsync(
            () -> {
              while (!stop.get()) {
                gpu.allocate(4096).close();
              }
            });
    try {
      for (int digit = 1; digit <= 9; digit++) {
        int value = digit;
        try (GpuGraph graph = stream.capture(() -> append(stream, digits, value))) {
          graph.run(stream);
        }
      }
    } finally {
      stop.set(true);
      churn.join();
    }
    assertThat(appended(digits)).isEqualTo(123456789);
  }
}

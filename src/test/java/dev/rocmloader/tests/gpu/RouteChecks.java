package dev.rocmloader.tests.gpu;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.hip.PitchedCopy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Copies between every kind of memory, on every device, are right and wait for nothing. */
class RouteChecks extends OnGpu {
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final int SMALL = 8192;

  /** Over two of the pieces in which a copy may be relayed. */
  private static final int LARGE = (9 << 20) + 3;

  private List<GpuBuffer> kinds(int bytes) {
    List<GpuBuffer> all = new ArrayList<>();
    Hip.devices().forEach(device -> all.add(own(device.allocate(bytes))));
    all.add(own(gpu.allocatePinned(bytes)));
    all.add(own(gpu.allocateManaged(bytes)));
    all.add(own(gpu.register(ByteBuffer.allocateDirect(bytes).order(LITTLE_ENDIAN))));
    return all;
  }

  /** Each pair, with a stream of each of its devices. */
  private void forEachRoute(int bytes, Route route) {
    Map<Device, GpuStream> streams = new HashMap<>(Map.of(gpu, stream));
    List<GpuBuffer> targets = kinds(bytes);
    for (GpuBuffer source : kinds(bytes)) {
      for (GpuBuffer target : targets) {
        for (Device device : new LinkedHashSet<>(List.of(source.device(), target.device()))) {
          route.check(
              target, source, streams.computeIfAbsent(device, each -> own(each.newStream())));
        }
      }
    }
  }

  private interface Route {
    void check(GpuBuffer target, GpuBuffer source, GpuStream on);
  }

  @Test
  void plainCopiesArrive() {
    byte[] data = randomBytes(LARGE);
    forEachRoute(
        LARGE,
        (target, source, on) -> {
          for (int at = 0; at < LARGE; at += 4099) {
            data[at]++;
          }
          source.upload(data);
          target.copyFrom(source, on);
          assertThat(Arrays.mismatch(bytesOf(target), data))
              .as("%s to %s", source, target)
              .isEqualTo(-1);
        });
  }

  @Test
  void rowsArriveFromFarIntoTheirSourceAndLeaveTheGaps() {
    int offset = 8 << 20;
    byte[] data = randomBytes(LARGE);
    PitchedCopy rows = PitchedCopy.of(100, 3, 2).from(offset, 1024, 4096).to(7, 128, 512);
    byte[] expected = new byte[1024];
    for (int row = 0; row < 6; row++) {
      System.arraycopy(
          data,
          offset + row / 3 * 4096 + row % 3 * 1024,
          expected,
          7 + row / 3 * 512 + row % 3 * 128,
          100);
    }
    forEachRoute(
        LARGE,
        (target, source, on) -> {
          source.slice(offset, SMALL).upload(Arrays.copyOfRange(data, offset, offset + SMALL));
          target.slice(0, 1024).upload(new byte[1024]);
          target.copyFrom(source, rows, on);
          assertThat(bytesOf(target.slice(0, 1024)))
              .as("%s to %s", source, target)
              .isEqualTo(expected);
        });
  }

  @Test
  void aGraphHoldsThemBetweenItsOtherWork() {
    forEachRoute(
        SMALL,
        (target, source, on) -> {
          if (source.device() == on.device()) {
            Runnable work =
                () -> {
                  source.fill8(5, on);
                  target.copyFrom(source, on);
                  source.fill8(6, on);
                };
            target.upload(new byte[SMALL]);
            try (GpuGraph graph = on.capture(work)) {
              graph.run(on);
            }
            assertThat(bytesOf(target)).as("%s to %s", source, target).containsOnly(5);
            assertThat(bytesOf(source)).containsOnly(6);
          }
        });
  }

  @Test
  void noneWaitsForItsStream() {
    List<GpuBuffer> targets = kinds(SMALL);
    for (GpuBuffer source : kinds(SMALL)) {
      for (GpuBuffer target : targets) {
        if (source.device() == gpu || target.device() == gpu) {
          assertDoesNotWait(
              source + " to " + target,
              () -> {
                target.copyFrom(source, stream);
                target.copyFrom(source, PitchedCopy.of(64, 4).from(0, 256).to(0, 128), stream);
              });
        }
      }
    }
  }

  @Test
  void norDoFillsAndAsynchronousTransfers() {
    for (GpuBuffer buffer : kinds(SMALL)) {
      if (buffer.device() == gpu) {
        byte[] back = new byte[SMALL];
        assertDoesNotWait(
            buffer.toString(),
            () -> {
              buffer.fill8(3, stream);
              buffer.uploadAsync(HostData.of(new byte[] {4}), stream);
              buffer.downloadAsync(HostData.of(back), stream);
            });
        assertThat(back).startsWith(4, 3).endsWith(3);
      }
    }
  }

  private void assertDoesNotWait(String what, Runnable work) {
    work.run(); // What a first call sets up may wait for the device.
    stream.synchronize();
    Runnable release = block(stream);
    assertThat(CompletableFuture.runAsync(work)).as(what).succeedsWithin(LONG);
    release.run();
    stream.synchronize();
  }
}

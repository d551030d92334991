package dev.rocmloader.tests.gpu;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuEvent;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.hip.StreamPriority;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No call of ours disturbs a capture, or is failed by one. */
class OthersCaptureChecks extends OnGpu {
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final int GLOBAL_MODE = 0;

  private final RawRuntime raw = RawRuntime.get();

  /** A capture in the global mode must end on the thread that began it. */
  private final ExecutorService capturing = Executors.newSingleThreadExecutor();

  OthersCaptureChecks() {
    own(capturing::shutdown);
  }

  /** Ending it throws if it has been spoilt. */
  private void whileCapturing(long theirs, Runnable action) {
    assumeTrue(OtherLibrary.RUNTIME.capturesLaunches(), "needs native graphs");
    onTheirThread(() -> raw.beginCapture(theirs, GLOBAL_MODE));
    try {
      action.run();
    } finally {
      onTheirThread(
          () -> {
            long[] graph = new long[1];
            raw.endCapture(theirs, graph);
            raw.destroyGraph(graph[0]);
          });
    }
  }

  private void onTheirThread(Runnable call) {
    CompletableFuture.runAsync(() -> OtherLibrary.RUNTIME.whileCurrent(call), capturing).join();
  }

  private long theirStream(boolean blocking) {
    long theirs = OtherLibrary.RUNTIME.createStream(blocking, StreamPriority.NORMAL);
    own(() -> OtherLibrary.RUNTIME.destroyStream(theirs));
    return theirs;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyKindOfCallWorksBesideACapture(boolean blocking) {
    whileCapturing(
        theirStream(blocking),
        () -> {
          for (Device device : Hip.devices()) {
            useEverything(device);
          }
        });
  }

  private void useEverything(Device device) {
    byte[] large = randomBytes(3 << 20);
    try (GpuModule code = device.load(code());
        GpuStream first = device.newStream();
        GpuStream second = device.newStream(StreamPriority.HIGH);
        GpuEvent start = device.newEvent();
        GpuEvent end = device.newEvent();
        DeviceBuffer buffer = device.upload(large);
        HostBuffer pinned = device.allocatePinned(8);
        HostBuffer between = device.allocatePinned(8);
        HostBuffer registered = device.register(ByteBuffer.allocateDirect(8).order(LITTLE_ENDIAN));
        GpuGraph graph = first.capture(() -> pinned.fill8(7, first))) {
      first.record(start);
      code.kernel("nothing").launch(first, ONE_THREAD);
      graph.run(first);
      between.copyFrom(pinned, second);
      registered.copyFrom(between, first);
      second.waitFor(first);
      second.addCallback(() -> {});
      second.record(end);
      second.whenDone().join();
      assertThat(end.elapsedSince(start)).isLessThan(LONG);
      assertThat(registered.downloadBytes(second)).containsOnly(7);
      assertThat(Arrays.mismatch(buffer.downloadBytes(first), large)).isEqualTo(-1);
      device.synchronize();
      assertThat(first.isDone()).isTrue();
      buffer.address();
    }
    device.memoryPool().trim();
    assertThat(device.freeMemory()).isPositive();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallThatACaptureForbidsWaitsForItsEnd(boolean blocking) {
    DeviceBuffer x = own(gpu.upload(new int[] {1}));
    CompletableFuture<HostBuffer> managed = new CompletableFuture<>();
    CompletableFuture<int[]> result = new CompletableFuture<>();
    whileCapturing(
        theirStream(blocking),
        () -> {
          result.completeAsync(
              () -> {
                x.fill32(2, gpu.defaultStream());
                gpu.defaultStream().addCallback(() -> {});
                gpu.defaultStream().synchronize();
                gpu.defaultStream().isDone();
                return x.downloadInts();
              });
          managed.completeAsync(
              () -> own(gpu.allocateManaged(8)), task -> new Thread(task).start());
          catchThrowable(() -> result.get(200, TimeUnit.MILLISECONDS));
        });
    assertThat(result).succeedsWithin(LONG).isEqualTo(new int[] {2});
    assertThat(managed).succeedsWithin(LONG);
  }

  @Test
  void anUploadInFlightKeepsItsStagingMemory() {
    GpuStream other = own(gpu.newStream());
    DeviceBuffer x = own(gpu.allocate(4));
    DeviceBuffer y = own(gpu.allocate(4));
    x.downloadInts(stream);
    long theirs = theirStream(false);
    Runnable release = block(stream);
    CompletableFuture<Void> first = x.uploadAsync(HostData.of(new int[] {111}), stream);
    whileCapturing(theirs, () -> assertThat(first.copy()).failsWithin(Duration.ofMillis(100)));
    y.uploadAsync(HostData.of(new int[] {222}), other);
    release.run();
    assertThat(first).succeedsWithin(LONG);
    assertThat(x.downloadInts(stream)).containsExactly(111);
    assertThat(y.downloadInts(other)).containsExactly(222);
  }

  @Test
  void aCaptureOfOurOwnStreamIsWaitedOut() {
    GpuStream other = own(gpu.newStream());
    DeviceBuffer x = own(gpu.allocate(4));
    GpuEvent event = own(gpu.newEvent());
    long handle = stream.handle();
    x.fill32(5, stream);
    stream.record(event);
    List<CompletableFuture<?>> waits = new ArrayList<>(List.of(stream.whenDone()));
    x.fill32(6, stream);
    whileCapturing(
        handle,
        () -> {
          for (Runnable wait :
              List.<Runnable>of(
                  stream::synchronize,
                  stream::isDone,
                  event::synchronize,
                  gpu::synchronize,
                  () -> assertThat(x.downloadInts(other)).containsExactly(6))) {
            waits.add(CompletableFuture.runAsync(wait, task -> new Thread(task).start()));
          }
          LockSupport.parkNanos(100_000_000);
        });
    waits.forEach(wait -> assertThat(wait).succeedsWithin(LONG));
  }

  @Test
  void ourOwnCapturesAndWaitsForAnyDeviceDoNotMeet() {
    assumeTrue(OtherLibrary.RUNTIME.capturesLaunches(), "needs native graphs");
    DeviceBuffer x = own(gpu.allocate(64));
    GpuStream exposed = own(gpu.newStream());
    exposed.handle();
    AtomicBoolean stop = new AtomicBoolean();
    CompletableFuture<Void> waiting =
        CompletableFuture.runAsync(
            () -> {
              while (!stop.get()) {
                Hip.devices().forEach(Device::synchronize);
              }
            });
    try {
      for (int round = 0; round < 20; round++) {
        GpuStream on = round % 2 == 0 ? stream : exposed;
        try (GpuGraph graph =
            on.capture(() -> IntStream.range(0, 50).forEach(i -> x.fill32(i, on)))) {
          graph.run(on);
        }
      }
    } finally {
      stop.set(true);
      waiting.join();
    }
    assertThat(x.downloadInts()).containsOnly(49);
  }

  @Test
  void theWaitForTheDeviceCoversAStreamThatWeDoNotKnow() {
    needsRealGpu();
    HostBuffer flag = own(gpu.allocatePinned(4));
    ByteBuffer view = flag.asByteBuffer();
    long theirs = theirStream(false);
    own(() -> view.putInt(0, 1));
    OtherLibrary.spinUntil(theirs, flag);
    CompletableFuture<Void> wait = CompletableFuture.runAsync(gpu::synchronize);
    assertThat(wait.copy()).failsWithin(Duration.ofMillis(100));
    view.putInt(0, 1);
    assertThat(wait).succeedsWithin(LONG);
  }
}

package dev.rocmloader.tests.soak;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuEvent;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.hip.Kernel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;

/** One request of {@link Server}. Chance picks how it allocates, uploads, waits and ends. */
final class Request {
  /** The kernel writes late, so that memory which is reused too soon spoils another's result. */
  static final String SOURCE =
      """
      extern "C" __global__ void scale(int *data, int n, int tag, int delay) {
        for (volatile int i = 0; i < delay; i = i + 1) {
        }
        for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = 3 * data[i] + tag;
      }
      """;

  enum Outcome {
    RIGHT,
    ABANDONED,
    INTERRUPTED,
    CLOSED
  }

  private static final Grid ONE_BLOCK = Grid.blocks(1).withBlock(32);

  private final Kernel scale;
  private final Device gpu;
  private final RandomGenerator random;
  private final Executor rival;
  private final AtomicBoolean raced = new AtomicBoolean();
  private final int tag;
  private final int[] data;

  Request(Kernel scale, RandomGenerator random, Executor rival) {
    this.scale = scale;
    this.random = random;
    this.rival = rival;
    gpu = scale.device();
    tag = random.nextInt();
    data = new int[1 + random.nextInt(oneIn(5_000) ? 400_000 : oneIn(100) ? 20_000 : 300)];
    Arrays.setAll(data, i -> tag ^ i);
  }

  /** With no streams to share, it has one of its own. */
  Outcome serve(List<GpuStream> shared, OwnStreams owners) throws ExecutionException {
    try {
      if ((!shared.isEmpty() && !oneIn(50)) || !owners.tryTake()) {
        return on(oneIn(200) ? gpu.defaultStream() : shared.get(random.nextInt(shared.size())));
      }
      try (GpuStream own = gpu.newStream()) {
        sometimesRace(own::close);
        return on(own);
      } finally {
        owners.giveBack();
      }
    } catch (InterruptedException e) {
      return Outcome.INTERRUPTED;
    } catch (IllegalStateException e) {
      if (!raced.get()) {
        throw e;
      }
      return Outcome.CLOSED;
    }
  }

  private Outcome on(GpuStream stream) throws InterruptedException, ExecutionException {
    int way = random.nextInt(3);
    long bytes = 4L * data.length;
    try (DeviceBuffer buffer =
        way == 0 ? gpu.upload(data) : way == 1 ? gpu.allocate(bytes) : stream.allocate(bytes)) {
      sometimesRace(buffer::close);
      if (way != 0 && oneIn(2)) {
        buffer.upload(data, stream);
      } else if (way != 0) {
        buffer.uploadAsync(HostData.of(data), stream);
      }
      Arrays.fill(data, 0);
      if (oneIn(500)) {
        buffer.address();
      }
      int delay = oneIn(20) ? (gpu.info().emulated() ? 50 : 5_000) : 0;
      scale.launch(stream, ONE_BLOCK, buffer, data.length, tag, delay);
      if (oneIn(10)) {
        return Outcome.ABANDONED;
      }
      fetch(buffer, stream);
    }
    for (int i = 0; i < data.length; i++) {
      if (data[i] != 3 * (tag ^ i) + tag) {
        throw new AssertionError("Element " + i + " of " + data.length + " is " + data[i]);
      }
    }
    return Outcome.RIGHT;
  }

  private void fetch(DeviceBuffer buffer, GpuStream stream)
      throws InterruptedException, ExecutionException {
    if (oneIn(4)) {
      buffer.download(data, stream);
      return;
    }
    CompletableFuture<Void> done = buffer.downloadAsync(HostData.of(data), stream);
    switch (random.nextInt(7)) {
      case 0 -> done.join();
      case 1 -> done.get();
      case 2 -> stream.whenDone().thenRun(() -> {}).get();
      case 3 -> stream.await();
      case 4 -> {
        if (!stream.await(Duration.ofMillis(1))) {
          stream.synchronize();
        }
      }
      case 5 -> {
        try (GpuEvent event = gpu.newEvent()) {
          sometimesRace(event::close);
          stream.record(event);
          event.await();
        }
        done.join();
      }
      default -> {
        if (oneIn(20)) {
          CompletableFuture<Void> called = new CompletableFuture<>();
          stream.addCallback(() -> called.complete(null));
          called.get();
        } else {
          stream.synchronize();
        }
      }
    }
  }

  private void sometimesRace(Runnable close) {
    if (oneIn(10)) {
      raced.set(true);
      rival.execute(close);
    }
  }

  private boolean oneIn(int count) {
    return random.nextInt(count) == 0;
  }
}

package dev.rocmloader.tests.gpu;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.hip.MemoryPool;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a close waits for, and when memory is reused and given back. */
class PoolChecks extends OnGpu {
  private static final Duration LONG = Duration.ofMinutes(1);

  private final MemoryPool pool = gpu.memoryPool();

  @BeforeEach
  void empty() {
    long limit = pool.limit();
    own(() -> pool.setLimit(limit));
    pool.trim();
  }

  @Test
  void itCountsAndKeepsToItsLimit() {
    long bytes = pool.bytesInUse();
    long buffers = pool.buffersInUse();
    pool.setLimit(3 << 20);
    List<DeviceBuffer> five = new ArrayList<>();
    while (five.size() < 5) {
      five.add(gpu.allocate((1 << 20) - 1));
    }
    assertThat(pool.bytesInUse() - bytes).isEqualTo((5 << 20) - 5);
    assertThat(pool.buffersInUse() - buffers).isEqualTo(5);
    gpu.synchronize();
    five.forEach(DeviceBuffer::close);
    assertThat(pool.bytesInUse()).isEqualTo(bytes);
    assertThat(pool.buffersInUse()).isEqualTo(buffers);
    assertThat(pool.bytesHeld()).isEqualTo(3 << 20);
    pool.trim();
    assertThat(pool.bytesHeld()).isZero();
    pool.setLimit(0);
    gpu.allocate(0).close();
    gpu.upload(new int[9]).close();
    assertThat(pool.bytesHeld()).isZero();
    assertThatIllegalArgumentException().isThrownBy(() -> pool.setLimit(-1));
  }

  @Test
  void neitherACloseNorAnUploadWaitsForAnotherStreamsKernel() {
    needsRealGpu();
    GpuStream other = streamBesideOurs();
    DeviceBuffer earlier = gpu.upload(new long[1]);
    HostBuffer pinned = gpu.allocatePinned(8);
    append(other, earlier, 1);
    pinned.copyFrom(earlier, other);
    other.synchronize();
    DeviceBuffer unpooled = gpu.allocate(2 << 20);
    pool.setLimit(1 << 20);
    block(stream);
    long[] result = new long[1];
    try (DeviceBuffer digits = gpu.upload(new long[] {4})) {
      append(other, digits, 2);
      digits.download(result, other);
      append(other, digits, 3);
    }
    earlier.close();
    pinned.close();
    unpooled.close();
    assertThat(stream.isDone()).as("the long kernel has ended").isFalse();
    assertThat(result).containsExactly(42);
  }

  @Test
  void aCloseWaitsForItsOwnWorkAndOnceExposedForAll() {
    DeviceBuffer used = gpu.allocate(8);
    DeviceBuffer strayed = own(gpu.newStream()).allocate(8);
    DeviceBuffer exposed = gpu.allocate(8);
    exposed.address();
    Runnable release = block(stream);
    append(stream, used, 1);
    append(stream, strayed, 1);
    List<CompletableFuture<Void>> closes = new ArrayList<>();
    for (GpuBuffer buffer : List.of(used, strayed, exposed)) {
      closes.add(CompletableFuture.runAsync(buffer::close, work -> new Thread(work).start()));
    }
    assertThat(CompletableFuture.anyOf(closes.toArray(CompletableFuture[]::new)))
        .failsWithin(Duration.ofMillis(50));
    release.run();
    closes.forEach(close -> assertThat(close).succeedsWithin(LONG));
  }

  @Test
  void aDownloadHasArrivedOnceItsBufferIsClosed() {
    for (int i = 1; i < 20; i++) {
      int[] result = new int[1];
      try (DeviceBuffer buffer = gpu.upload(new int[] {i})) {
        buffer.downloadAsync(HostData.of(result), i % 2 == 0 ? stream : gpu.defaultStream());
      }
      assertThat(result).containsExactly(i);
    }
  }

  @Test
  void memoryWithWorkInFlightServesOnlyItsOwnStream() {
    DeviceBuffer kept = own(gpu.allocate(4));
    kept.fill32(0, stream);
    kept.copyFrom(own(gpu.allocate(4)), stream); // Their first use may wait for the device.
    Runnable release = block(stream);
    try (DeviceBuffer first = stream.allocate(70_000)) {
      first.fill32(1, stream);
      kept.copyFrom(first.slice(0, 4), stream);
    }
    long held = pool.bytesHeld();
    own(gpu.allocate(70_000));
    assertThat(pool.bytesHeld()).isEqualTo(held);
    DeviceBuffer second = own(stream.allocate(70_000));
    assertThat(pool.bytesHeld()).isLessThan(held);
    second.fill32(2, stream);
    release.run();
    assertThat(bytesOf(kept)).containsExactly(1, 0, 0, 0);
    assertThat(bytesOf(second.slice(0, 4))).containsExactly(2, 0, 0, 0);
  }

  @Test
  void aGraphKeepsAClosedBuffersMemory() {
    DeviceBuffer buffer = gpu.allocate(90_000);
    own(stream.capture(() -> buffer.fill32(1, stream)));
    buffer.close();
    assertThat(pool.bytesHeld()).isZero();
  }

  @Test
  void wrapKnowsABuffersExactSizeAndItsClose() {
    DeviceBuffer buffer = gpu.allocate(100);
    long address = buffer.address();
    gpu.wrap(address, 100).close();
    assertThatIllegalArgumentException().isThrownBy(() -> gpu.wrap(address, 101));
    buffer.close();
    assertThatIllegalArgumentException().isThrownBy(() -> gpu.wrap(address, 1));
  }

  @Test
  void theViewsOfClosedPinnedMemoryAreCollected() {
    List<WeakReference<ByteBuffer>> views = new ArrayList<>();
    for (int i = 0; i < 7; i++) {
      try (HostBuffer pinned = gpu.allocatePinned(64 << 20)) {
        views.add(new WeakReference<>(pinned.asByteBuffer()));
      }
    }
    assertThat(views.get(0).get()).isNull();
  }

  @Test
  void memoryCannotBeRegisteredTwice() {
    ByteBuffer memory = ByteBuffer.allocateDirect(65536).order(LITTLE_ENDIAN);
    ByteBuffer pinned = own(gpu.allocatePinned(64)).asByteBuffer();
    try (HostBuffer inner = gpu.register(memory.slice(8192, 4096).order(LITTLE_ENDIAN))) {
      for (ByteBuffer again :
          List.of(memory, memory.slice(8192, 4096), memory.slice(12287, 2), pinned)) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> gpu.register(again.order(LITTLE_ENDIAN)))
            .withMessageContaining("pinned already");
      }
      inner.upload(new byte[] {3});
    }
    assertThat(bytesOf(own(gpu.register(memory)))[8192]).isEqualTo((byte) 3);
  }
}

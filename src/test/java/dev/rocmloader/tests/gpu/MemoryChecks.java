package dev.rocmloader.tests.gpu;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.HostData;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryChecks extends OnGpu {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4097, (2 << 20) - 1, 2 << 20, (2 << 20) + 1, 37_000_001})
  void bytesComeBackUnchanged(int size) {
    byte[] sent = randomBytes(size);
    assertThat(Arrays.mismatch(bytesOf(own(gpu.upload(sent))), sent)).isEqualTo(-1);
  }

  @Test
  void everyArrayTypeHasTheDevicesByteOrder() {
    ByteBuffer expected = ByteBuffer.wrap(randomBytes(64)).order(ByteOrder.LITTLE_ENDIAN);
    DeviceBuffer source = own(gpu.upload(expected.array()));
    short[] shorts = new short[32];
    int[] ints = new int[16];
    long[] longs = new long[8];
    float[] floats = new float[16];
    double[] doubles = new double[8];
    source.download(shorts);
    source.download(ints, stream);
    source.download(longs);
    source.download(floats, stream);
    source.download(doubles);
    assertThat(shorts[31]).isEqualTo(expected.getShort(62));
    assertThat(ints[15]).isEqualTo(expected.getInt(60));
    assertThat(longs[7]).isEqualTo(expected.getLong(56));
    assertThat(floats[15]).isEqualTo(expected.getFloat(60));
    assertThat(doubles[7]).isEqualTo(expected.getDouble(56));
    for (DeviceBuffer copy :
        List.of(
            gpu.upload(shorts),
            gpu.upload(ints),
            gpu.upload(longs),
            gpu.upload(floats),
            gpu.upload(doubles))) {
      assertThat(bytesOf(own(copy))).isEqualTo(expected.array());
    }
  }

  @Test
  void aByteBufferGivesItsRemainingBytesAndKeepsItsPosition() {
    for (ByteBuffer host : List.of(ByteBuffer.allocate(8), ByteBuffer.allocateDirect(8))) {
      host.put(new byte[] {0, 1, 2, 3, 4, 5, 6, 7}).position(2).limit(5);
      host.order(LITTLE_ENDIAN);
      DeviceBuffer buffer = own(gpu.upload(HostData.of(host)));
      assertThat(bytesOf(buffer)).containsExactly(2, 3, 4);
      buffer.download(HostData.of(host.limit(8).position(5)));
      assertThat(host.position()).isEqualTo(5);
      assertThat(host.getLong(0)).isEqualTo(0x0403020403020100L);
    }
  }

  @Test
  void slicesReachOnlyTheirOwnRange() {
    DeviceBuffer buffer = own(gpu.upload(new int[6]));
    buffer.slice(4, 16).slice(4, 8).upload(HostData.of(new int[] {6, 7, 8, 9}).slice(4, 8));
    buffer.slice(0, 4).close();
    int[] all = new int[6];
    buffer.download(all);
    assertThat(all).containsExactly(0, 0, 7, 8, 0, 0);
  }

  @ParameterizedTest
  @CsvSource({"1,0,64", "1,1,3", "1,3,50", "2,2,2", "2,2,4", "2,6,40", "4,4,4", "4,4,52", "4,8,0"})
  void fillsSetExactlyTheirRange(int width, int offset, int bytes) {
    DeviceBuffer buffer = own(gpu.upload(new byte[64]));
    DeviceBuffer part = buffer.slice(offset, bytes);
    switch (width) {
      case 1 -> part.fill8(0xf4f3f2f1, stream);
      case 2 -> part.fill16(0xf4f3f2f1, stream);
      default -> part.fill32(0xf4f3f2f1, stream);
    }
    byte[] expected = new byte[64];
    for (int i = 0; i < bytes; i++) {
      expected[offset + i] = (byte) (0xf1 + i % width);
    }
    assertThat(bytesOf(buffer)).isEqualTo(expected);
  }

  @Test
  void copiesGoBetweenEveryKindOfMemory() {
    byte[] sent = randomBytes(10_000);
    List<Supplier<GpuBuffer>> kinds =
        List.of(
            () -> gpu.allocate(sent.length),
            () -> stream.allocate(sent.length),
            () -> gpu.allocatePinned(sent.length),
            () -> gpu.allocateManaged(sent.length),
            () ->
                gpu.register(
                    ByteBuffer.allocateDirect(sent.length + 20_000)
                        .slice(9_000, sent.length)
                        .order(LITTLE_ENDIAN)));
    for (Supplier<GpuBuffer> from : kinds) {
      for (Supplier<GpuBuffer> to : kinds) {
        try (GpuBuffer source = from.get();
            GpuBuffer target = to.get()) {
          source.upload(sent, stream);
          target.fill8(0, stream);
          target.copyFrom(source, stream);
          assertThat(bytesOf(target)).isEqualTo(sent);
        }
      }
    }
  }

  @Test
  void hostMemoryIsSeenFromBothSides() {
    ByteBuffer mine = ByteBuffer.allocateDirect(16).order(ByteOrder.nativeOrder());
    for (HostBuffer host :
        List.of(gpu.allocatePinned(16), gpu.allocateManaged(16), gpu.register(mine))) {
      own(host).slice(8, 8).asByteBuffer().putLong(0, 4);
      append(stream, host.slice(8, 8), 2);
      stream.synchronize();
      assertThat(appended(host.slice(8, 8))).isEqualTo(42);
      host.slice(0, 8).copyFrom(own(gpu.upload(new long[] {77})));
      assertThat(host.asByteBuffer().getLong(0)).isEqualTo(77);
    }
    assertThat(mine.getLong(0)).isEqualTo(77);
  }

  @Test
  void asynchronousCopiesReturnWhileTheStreamIsBusy() throws Exception {
    int[] sent = new Random(1).ints(700_000).toArray();
    int[] reused = sent.clone();
    int[] received = new int[sent.length];
    DeviceBuffer buffer = own(gpu.allocate(4L * sent.length));
    CompletableFuture.allOf( // Fills the staging pool: growing it may wait for the device.
            buffer.uploadAsync(HostData.of(new int[sent.length]), stream),
            buffer.downloadAsync(HostData.of(received), stream))
        .get();
    Runnable release = block(stream);
    buffer.uploadAsync(HostData.of(reused), stream);
    Arrays.fill(reused, 0);
    CompletableFuture<Void> done = buffer.downloadAsync(HostData.of(received), stream);
    assertThat(done).isNotDone();
    release.run();
    stream.synchronize();
    assertThat(Arrays.mismatch(received, sent)).isEqualTo(-1);
    done.get(1, TimeUnit.MINUTES);
  }

  /** What earlier checks closed may be freed at any moment. A round that gains memory saw that. */
  @Test
  void freeMemoryFallsWithAnAllocationAndComesBack() {
    long size = 256 << 20;
    long before;
    long during;
    long after;
    int rounds = 0;
    do {
      gpu.memoryPool().trim();
      before = gpu.freeMemory();
      DeviceBuffer buffer = gpu.allocate(size);
      during = gpu.freeMemory();
      buffer.close();
      after = gpu.freeMemory();
    } while (after > before && ++rounds < 10);
    assertThat(before).isLessThanOrEqualTo(gpu.info().totalMemory());
    assertThat(during).isLessThanOrEqualTo(before - size);
    assertThat(after).isGreaterThan(before - size / 2).isLessThanOrEqualTo(before);
  }

  @Test
  void runningOutOfMemoryLeavesTheDeviceUsable() {
    for (long size : new long[] {2 * gpu.info().totalMemory(), Long.MAX_VALUE}) {
      GpuException failure = catchThrowableOfType(GpuException.class, () -> gpu.allocate(size));
      assertThat(failure).hasMessageContaining("Allocating " + size + " bytes");
      assertThat(failure.isOutOfMemory()).as(failure.getMessage()).isTrue();
    }
    DeviceBuffer digits = own(gpu.upload(new long[1]));
    append(stream, digits, 5);
    assertThat(appended(digits)).isEqualTo(5);
  }

  @Test
  void addressesPassToAndFromOtherLibraries() {
    DeviceBuffer owner = own(gpu.upload(new byte[] {1, 2, 3, 4}));
    try (DeviceBuffer borrowed = gpu.wrap(owner.address() + 1, 3)) {
      assertThat(bytesOf(borrowed)).containsExactly(2, 3, 4);
    }
    assertThat(bytesOf(owner)).containsExactly(1, 2, 3, 4);
    assertThatIllegalArgumentException().isThrownBy(() -> gpu.wrap(4096, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> gpu.wrap(owner.address(), 1L << 40));
  }

  @Test
  void copiesGoBetweenDevices() {
    Device other = anotherDevice();
    byte[] sent = randomBytes(5000);
    DeviceBuffer there = own(other.allocate(sent.length));
    there.copyFrom(own(gpu.upload(sent)));
    assertThat(bytesOf(there)).isEqualTo(sent);
    assertThatIllegalArgumentException().isThrownBy(() -> gpu.wrap(there.address(), 1));
  }
}

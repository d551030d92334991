package dev.rocmloader.tests.gpu;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.HostData;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Asynchronous copies that are small and many, or larger than the staging memory. */
class StagingChecks extends OnGpu {
  private static final int LARGE = 17_000_001;

  @Test
  void manySmallCopiesWaitBehindAKernel() {
    // An older ROCm soon runs out of signals or of room for copies, and the next call waits.
    int count = onAmd() ? 8 : 300;
    DeviceBuffer buffer = own(gpu.upload(new int[count]));
    buffer.download(new int[1], stream);
    Runnable release = block(stream);
    int[] one = new int[1];
    for (int i = 0; i < count; i++) {
      one[0] = i;
      buffer.slice(4L * i, 4).uploadAsync(HostData.of(one), stream);
    }
    int[] all = new int[count];
    CompletableFuture<Void> done = buffer.downloadAsync(HostData.of(all), stream);
    assertThat(done).isNotDone();
    release.run();
    done.join();
    assertThat(all).isEqualTo(IntStream.range(0, count).toArray());
  }

  @Test
  void largeCopiesKeepTheirOrderWithoutWaitingForTheStream() {
    needsRealGpu();
    byte[] sent = randomBytes(LARGE);
    byte[] reused = sent.clone();
    byte[] received = new byte[LARGE];
    DeviceBuffer buffer = own(gpu.upload(received));
    buffer.slice(0, 4).copyFrom(buffer.slice(4, 4));
    Runnable release = block(stream);
    buffer.uploadAsync(HostData.of(reused), stream);
    Arrays.fill(reused, (byte) 0);
    buffer.downloadAsync(HostData.of(received), stream);
    buffer.uploadAsync(HostData.of(new byte[] {(byte) ~sent[0]}), stream);
    buffer.downloadAsync(HostData.of(received).slice(0, 1), stream);
    assertThat(stream.isDone()).isFalse();
    release.run();
    stream.synchronize();
    sent[0] ^= -1;
    assertThat(Arrays.mismatch(received, sent)).isEqualTo(-1);
  }

  @Test
  void anUploadInSlicesArrivesWhole() {
    DeviceBuffer buffer = own(gpu.allocate(2 << 20));
    for (int size : new int[] {512 << 10, (1 << 20) + 1, (2 << 20) - 1, 2 << 20}) {
      byte[] sent = randomBytes(size);
      buffer.upload(sent, stream);
      assertThat(Arrays.mismatch(bytesOf(buffer.slice(0, size)), sent)).isEqualTo(-1);
    }
  }

  @Test
  void aLargePartOfEachKindOfArrayArrives() {
    byte[] bytes = randomBytes(600_000);
    ByteBuffer all = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    short[] shorts = new short[bytes.length / 2];
    int[] ints = new int[bytes.length / 4];
    long[] longs = new long[bytes.length / 8];
    float[] floats = new float[ints.length];
    double[] doubles = new double[longs.length];
    all.asShortBuffer().get(shorts);
    all.asIntBuffer().get(ints);
    all.asLongBuffer().get(longs);
    all.asFloatBuffer().get(floats);
    all.asDoubleBuffer().get(doubles);
    for (HostData data :
        List.of(
            HostData.of(all.slice(3, 550_005).order(LITTLE_ENDIAN)).slice(5, 550_000),
            HostData.of(all.asReadOnlyBuffer().order(LITTLE_ENDIAN)).slice(8, 550_000),
            HostData.of(shorts).slice(8, 550_000),
            HostData.of(ints).slice(8, 550_000),
            HostData.of(longs).slice(8, 550_000),
            HostData.of(floats).slice(8, 550_000),
            HostData.of(doubles).slice(8, 550_000))) {
      byte[] received = bytesOf(own(gpu.upload(data.slice(16, 540_008))));
      assertThat(Arrays.mismatch(received, Arrays.copyOfRange(bytes, 24, 540_032))).isEqualTo(-1);
    }
  }

  @Test
  void aCallbackSeesTheDownloadsBeforeIt() {
    byte[] sent = randomBytes(LARGE);
    DeviceBuffer buffer = own(gpu.allocate(LARGE));
    buffer.uploadAsync(HostData.of(sent), stream);
    for (int size : new int[] {100, LARGE}) {
      byte[] received = new byte[size];
      boolean[] seen = new boolean[1];
      buffer.downloadAsync(HostData.of(received), stream);
      stream.addCallback(() -> seen[0] = Arrays.equals(received, 0, size, sent, 0, size));
      stream.synchronize();
      assertThat(seen).containsExactly(true);
    }
  }

  @Test
  void aBusyStreamWithAllTheStagingHoldsUpNoOther() {
    needsRealGpu();
    GpuStream other = streamBesideOurs();
    byte[] sent = randomBytes(3 << 20);
    DeviceBuffer busy = own(gpu.upload(sent));
    DeviceBuffer free = own(gpu.allocate(sent.length));
    free.copyFrom(busy);
    Runnable release = block(stream);
    byte[] received = new byte[sent.length];
    for (int i = 0; i < 18; i++) {
      busy.downloadAsync(HostData.of(received), stream);
    }
    byte[] beside = new byte[sent.length];
    CompletableFuture<Void> copy = CompletableFuture.runAsync(() -> free.download(beside, other));
    // HSA has one queue for all streams' large copies, in which this one is behind the others.
    copy.copy().completeOnTimeout(null, onAmd() ? 100 : 60_000, TimeUnit.MILLISECONDS).join();
    assertThat(stream.isDone()).isFalse();
    release.run();
    copy.join();
    stream.synchronize();
    assertThat(Arrays.mismatch(beside, sent)).isEqualTo(-1);
    assertThat(Arrays.mismatch(received, sent)).isEqualTo(-1);
  }
}

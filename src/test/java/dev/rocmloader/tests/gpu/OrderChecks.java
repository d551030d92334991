package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.RocmException;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.hip.Launch;
import dev.rocmloader.hip.PitchedCopy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Calls on buffers give what they would give in turn, and wait for no more than that takes. */
class OrderChecks extends OnGpu {
  private static final Duration LONG = Duration.ofMinutes(1);

  interface Kernels {
    void append(GpuStream stream, Grid grid, DeviceBuffer digits, int digit);
  }

  record Reference(DeviceBuffer target) {}

  private GpuStream other;
  private DeviceBuffer x;
  private DeviceBuffer y;

  @BeforeEach
  void warmUp() {
    other = streamBesideOurs();
    x = own(gpu.upload(new int[] {1, 1}));
    y = own(gpu.upload(new int[] {2, 2}));
    // The first launch of a kernel, and the first copy and fill, may wait for the whole device.
    try (DeviceBuffer scrap = gpu.allocate(8)) {
      copyInt(other, scrap, scrap);
      scrap.fill32(0, other);
      scrap.slice(0, 4).copyFrom(scrap.slice(4, 4), other);
      scrap.downloadInts(other);
    }
  }

  private void copyInt(GpuStream on, GpuBuffer in, GpuBuffer out) {
    module.kernel("copy_int").launch(on, ONE_THREAD, in, out);
  }

  /** The calls return at once, and the other stream then waits on the device. */
  private void assertWaits(Runnable onTheBusyStream, Runnable onTheOther) {
    Runnable release = block(stream);
    onTheBusyStream.run();
    onTheOther.run();
    CompletableFuture<Void> done = other.whenDone();
    assertThat(done.copy()).failsWithin(Duration.ofMillis(30));
    release.run();
    assertThat(done).succeedsWithin(LONG);
  }

  private void assertOverlaps(Runnable onTheBusyStream, Runnable onTheOther) {
    needsRealGpu();
    Runnable release = block(stream);
    onTheBusyStream.run();
    onTheOther.run();
    assertThat(other.whenDone()).succeedsWithin(LONG);
    assertThat(stream.isDone()).as("the long kernel has ended").isFalse();
    release.run();
  }

  @Test
  void aReadFollowsAWrite() {
    int[] got = new int[2];
    assertWaits(() -> x.fill32(5, stream), () -> x.downloadAsync(HostData.of(got), other));
    assertThat(got).containsExactly(5, 5);
  }

  @Test
  void aWriteFollowsARead() {
    assertWaits(
        () -> y.copyFrom(x, stream), () -> x.uploadAsync(HostData.of(new int[] {8, 9}), other));
    assertThat(y.downloadInts(other)).containsExactly(1, 1);
    assertThat(x.downloadInts(stream)).containsExactly(8, 9);
  }

  @Test
  void aWriteToASliceFollowsOneThatOverlapsIt() {
    assertWaits(() -> x.slice(0, 5).fill8(1, stream), () -> x.slice(4, 4).fill32(7, other));
    assertThat(x.downloadInts(stream)).containsExactly(0x01010101, 7);
  }

  @Test
  void everyWayToLaunchTakesItsTurn() {
    DeviceBuffer digits = own(gpu.allocate(8));
    Launch prepared = module.kernel("append").prepare(ONE_THREAD, digits, 2);
    Kernels typed = module.bind(Kernels.class);
    GpuGraph graph = own(stream.capture(() -> append(stream, digits, 4)));
    graph.run(other);
    other.synchronize();
    digits.fill8(0, other);
    assertWaits(
        () -> append(stream, digits, 1),
        () -> {
          prepared.run(other);
          typed.append(stream, ONE_THREAD, digits, 3);
          graph.run(other);
          append(stream, digits, 5);
        });
    assertThat(appended(digits)).isEqualTo(12345);
  }

  @Test
  void aPitchedCopyTakesItsTurn() {
    PitchedCopy column = PitchedCopy.of(2, 2).from(0, 4).to(0, 4);
    y.copyFrom(x, column, other);
    assertWaits(() -> x.fill32(0x70007, stream), () -> y.copyFrom(x, column, other));
    assertThat(y.downloadInts(stream)).containsExactly(7, 7);
  }

  @Test
  void aCopyToAnotherDeviceTakesItsTurn() {
    Device second = anotherDevice();
    DeviceBuffer there = own(second.allocate(8));
    other = own(second.newStream());
    there.copyFrom(x, other);
    assertWaits(() -> x.fill32(5, stream), () -> there.copyFrom(x, other));
    assertThat(there.downloadInts()).containsExactly(5, 5);
  }

  @Test
  void aBoundFunctionTakesItsTurn() {
    RawRuntime raw = RawRuntime.get();
    raw.copy(y, x, 8, other);
    assertWaits(() -> x.fill32(5, stream), () -> raw.copy(y, x, 8, other));
    assertWaits(
        () -> raw.fill(x, 6, 1, stream), () -> y.slice(0, 4).copyFrom(x.slice(0, 4), other));
    assertThat(y.downloadInts(other)).containsExactly(6, 5);
    assertWaits(
        () -> stream.enqueue(handle -> raw.fillOn(x, 7, 2, handle)), () -> y.copyFrom(x, other));
    assertThat(y.downloadInts(other)).containsExactly(7, 7);
    long handle = stream.handle();
    assertWaits(() -> raw.fillOn(x, 8, 2, handle), () -> y.copyFrom(x, other));
    assertThat(y.downloadInts(other)).containsExactly(8, 8);
  }

  @Test
  void aBoundFunctionRunsOnTheDeviceOfItsStream() {
    interface Probe {
      int hipGetDevice(int[] device, GpuStream ignored);
    }
    assumeTrue(onAmd());
    GpuStream there = own(anotherDevice().newStream());
    int[] device = new int[1];
    Rocm.runtime().open("amdhip64").bind(Probe.class).hipGetDevice(device, there);
    assertThat(device).containsExactly(1);
    assertThat(RawRuntime.get().currentDevice()).isZero();
  }

  @Test
  void theDefaultStreamFollowsAndPrecedesWorkOnOtherBuffers() {
    GpuStream base = gpu.defaultStream();
    assertWaits(
        () -> {},
        () -> {
          x.fill32(3, base);
          y.fill32(4, other);
        });
  }

  @Test
  void readersAndSeparateSlicesOverlapEvenOnNewBuffers() {
    DeviceBuffer out = own(gpu.allocate(8));
    assertOverlaps(
        () -> copyInt(stream, y, out.slice(0, 4)), () -> copyInt(other, y, out.slice(4, 4)));
    assertThat(out.downloadInts()).containsExactly(2, 2);
  }

  @Test
  void anUnorderedViewOrdersNothing() {
    DeviceBuffer loose = x.unordered();
    assertOverlaps(() -> x.slice(0, 4).fill32(5, stream), () -> loose.fill32(6, other));
    assertThat(x.downloadInts(stream)).containsExactly(5, 6);
    assertOverlaps(() -> loose.slice(0, 4).fill32(7, stream), () -> x.fill32(8, other));
    assertThat(x.downloadInts(stream)).containsExactly(7, 8);
  }

  @Test
  void aWaitThatTheProgramMadeIsNotMadeAgainBehindLaterWork() {
    needsRealGpu();
    HostBuffer flag = own(gpu.allocatePinned(4));
    own(() -> flag.asByteBuffer().putInt(0, 1));
    block(other).run();
    x.fill32(5, stream);
    other.waitFor(stream);
    module.kernel("spin_until").launch(stream, ONE_THREAD, flag);
    assertThat(x.downloadInts(other)).containsExactly(5, 5);
    assertThat(stream.isDone()).isFalse();
  }

  @Test
  void aPointerToConstThatOnlyTheCompilerSeesIsLearnt() throws InterruptedException {
    needsRealGpu();
    String source =
        """
        typedef const int *input;
        extern "C" __global__ void k(input in, int *out) { *out = *in; }""";
    Launch read =
        own(gpu.load(Hiprtc.compile(source, gpu.target()))).kernel("k").prepare(ONE_THREAD, x, y);
    read.run(other);
    long deadline = System.nanoTime() + LONG.toNanos();
    for (boolean overlapped = false; !overlapped; ) {
      assertThat(deadline - System.nanoTime()).isPositive();
      Runnable release = block(stream);
      read.set(1, y.slice(0, 4)).run(stream);
      read.set(1, y.slice(4, 4)).run(other);
      overlapped = other.await(Duration.ofMillis(100));
      release.run();
      gpu.synchronize();
    }
    assertThat(y.downloadInts()).containsExactly(1, 1);
  }

  @Test
  void aKernelThatIsGivenRecordsCountsAsWritingWhatTheyPointTo() {
    DeviceBuffer table = own(gpu.upload(new Reference[] {new Reference(x)}));
    Launch set = module.kernel("set_through").prepare(ONE_THREAD, table, 0, 9);
    set.run(other);
    assertWaits(() -> set.setInt(2, 10).run(stream), () -> y.copyFrom(x, other));
    assertThat(y.downloadInts(other)).containsExactly(simulated ? 1 : 10, 1);
  }

  @Test
  void theBranchesOfAGraphTakeTheirTurns() {
    DeviceBuffer digits = own(gpu.allocate(8));
    Runnable alternate =
        () -> {
          other.waitFor(stream);
          for (int digit = 1; digit <= 6; digit++) {
            append(digit < 4 == (digit != 2) ? other : stream, digits, digit);
          }
        };
    own(stream.capture(alternate)).run(stream);
    assertThat(appended(digits)).isEqualTo(123456);
  }

  @Test
  void workOnAStreamThatHasNotJoinedACaptureIsRefused() {
    GpuGraph graph = own(stream.capture(() -> x.fill32(3, stream)));
    for (GpuStream stray : List.of(other, gpu.defaultStream())) {
      for (Runnable work :
          List.<Runnable>of(
              () -> copyInt(stray, x, y),
              () -> y.fill32(0, stray),
              () -> y.copyFrom(x, stray),
              () -> y.upload(new int[2], stray),
              () -> y.downloadAsync(HostData.of(new int[2]), stray),
              () -> graph.run(stray),
              () -> stray.addCallback(() -> {}),
              () -> stray.enqueue(handle -> {}))) {
        assertThatIllegalStateException()
            .isThrownBy(() -> stream.capture(work))
            .withMessageContaining("not part of the capture");
      }
    }
    own(stream.capture(() -> x.copyFrom(own(gpu.upload(new int[] {4, 5})), stream))).run(other);
    assertThat(x.downloadInts()).containsExactly(4, 5);
    assertThat(y.downloadInts()).containsExactly(2, 2);
  }

  @Test
  void aCallbackThatWaitsForItsStreamsLaterWorkFails() {
    for (UnaryOperator<CompletableFuture<Void>> chain :
        List.<UnaryOperator<CompletableFuture<Void>>>of(
            done -> done, done -> done.thenRun(() -> {}))) {
      CompletableFuture<CompletableFuture<Void>> later = new CompletableFuture<>();
      CompletableFuture<Void> earlier = x.downloadAsync(HostData.of(new int[2]), stream);
      stream.addCallback(earlier::join);
      stream.synchronize();
      stream.addCallback(() -> later.join().join());
      later.complete(chain.apply(stream.whenDone()));
      assertThatThrownBy(stream::synchronize)
          .isInstanceOf(RocmException.class)
          .hasMessageContaining("later work");
    }
  }
}

package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.hip.PitchedCopy;
import dev.rocmloader.hip.StreamPriority;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What a new buffer holds, and that no buffer reaches another's memory. */
class ContentsChecks extends OnGpu {
  private static final int SIZE = 6000;

  record Reference(DeviceBuffer target) {}

  /** Leaves ones in the memory that the next buffer of this size gets. */
  private void soil() {
    gpu.memoryPool().trim();
    try (DeviceBuffer old = gpu.allocateUninitialized(SIZE)) {
      old.fill8(1, stream);
    }
  }

  @Test
  void newMemoryIsZeroWhateverUsesItFirst() {
    DeviceBuffer copy = own(gpu.allocate(SIZE));
    List<Consumer<DeviceBuffer>> firstUses =
        List.of(
            fresh -> {},
            fresh -> copy.copyFrom(fresh, stream),
            fresh -> fresh.slice(8, 8).fill8(0, stream),
            fresh -> fresh.upload(new byte[SIZE - 1], stream),
            fresh -> fresh.slice(0, 0).fill8(1, stream),
            fresh -> append(stream, fresh, 0),
            fresh ->
                fresh.upload(
                    HostData.of(new byte[2]), PitchedCopy.of(1, 2).to(0, SIZE - 1), stream),
            fresh -> own(stream.capture(() -> fresh.fill8(1, stream))),
            fresh -> catchThrowable(() -> fresh.upload(new Reference[SIZE / 8], stream)));
    for (Consumer<DeviceBuffer> first : firstUses) {
      for (Supplier<DeviceBuffer> kind :
          List.<Supplier<DeviceBuffer>>of(() -> gpu.allocate(SIZE), () -> stream.allocate(SIZE))) {
        soil();
        try (DeviceBuffer fresh = kind.get()) {
          first.accept(fresh);
          assertThat(bytesOf(fresh)).containsOnly(0);
        }
      }
    }
    assertThat(bytesOf(copy)).containsOnly(0);
  }

  @Test
  void uninitializedMemoryIsLeftAsItWasOrOnTheEmulatorIsGarbage() {
    soil();
    // The host writes an integrated GPU's memory directly, where the emulator cannot follow it.
    assertThat(bytesOf(own(gpu.allocateUninitialized(SIZE))))
        .containsOnly(gpu.info().emulated() && !gpu.info().integrated() ? 0x7f : 1);
  }

  @Test
  void newHostMemoryIsZero() {
    for (int round = 0; round < 3; round++) {
      try (HostBuffer pinned = gpu.allocatePinned(SIZE);
          HostBuffer managed = gpu.allocateManaged(SIZE)) {
        for (HostBuffer each : List.of(pinned, managed)) {
          assertThat(bytesOf(each)).containsOnly(0);
          each.fill8(1, stream);
        }
      }
    }
  }

  @Test
  void anUploadThatFailsHalfwayShowsNoOldData() {
    record Word(long value) {}
    Word[] words = new Word[600_000];
    Arrays.fill(words, 0, 300_000, new Word(0));
    gpu.memoryPool().trim();
    try (DeviceBuffer old = gpu.allocate(8L * words.length)) {
      old.fill8(1, stream);
    }
    DeviceBuffer fresh = own(gpu.allocate(8L * words.length));
    assertThatIllegalArgumentException().isThrownBy(() -> fresh.upload(words, stream));
    assertThat(Arrays.mismatch(fresh.downloadLongs(), new long[words.length])).isEqualTo(-1);
  }

  @Test
  void whoeverTakesTheAddressSeesTheContents() {
    HostBuffer seen = own(gpu.allocatePinned(SIZE));
    byte[] sent = randomBytes(SIZE);
    for (byte[] expected : List.of(sent, new byte[SIZE])) {
      soil();
      try (DeviceBuffer fresh = expected == sent ? gpu.upload(sent) : gpu.allocate(SIZE)) {
        long raw = OtherLibrary.RUNTIME.createStream(false, StreamPriority.NORMAL);
        OtherLibrary.RUNTIME.copy(seen.address(), fresh.address(), SIZE, raw);
        OtherLibrary.RUNTIME.synchronizeStream(raw);
        OtherLibrary.RUNTIME.destroyStream(raw);
        assertThat(seen.asByteBuffer()).isEqualTo(ByteBuffer.wrap(expected));
      }
    }
  }

  @Test
  void anUploadHasReadItsDataWhenItReturnsHoweverManyAreWaiting() {
    int[] data = new int[60_000];
    List<DeviceBuffer> all = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      Arrays.fill(data, i);
      all.add(own(gpu.upload(data)));
    }
    for (int i = 0; i < all.size(); i++) {
      assertThat(all.get(i).slice(239_996, 4).downloadInts(stream)).containsExactly(i);
    }
  }

  @Test
  void anotherStreamCannotOverwriteWhatAClosedBufferIsStillGiving() {
    GpuStream other = streamBesideOurs();
    DeviceBuffer out = own(gpu.allocate(SIZE));
    out.copyFrom(own(gpu.allocate(SIZE)));
    gpu.memoryPool().trim();
    DeviceBuffer first = stream.allocate(SIZE);
    first.fill8(111, stream);
    Runnable release = block(stream);
    out.copyFrom(first, stream);
    first.close();
    DeviceBuffer second = own(stream.allocateUninitialized(SIZE));
    second.fill8(22, other);
    assertThat(other.whenDone()).failsWithin(Duration.ofMillis(30));
    release.run();
    assertThat(bytesOf(out)).containsOnly(111);
    assertThat(bytesOf(second)).containsOnly(22);
  }

  @Test
  void aWrapperOfOurOwnMemoryEndsWithIt() {
    GpuModule code = gpu.load(code());
    DeviceBuffer variable = code.global("counter");
    DeviceBuffer buffer = gpu.upload(new int[] {1});
    for (var each : Map.of(variable, code, buffer, buffer).entrySet()) {
      if (each.getKey() == buffer || OtherLibrary.RUNTIME.owns(variable.address(), 4)) {
        DeviceBuffer wrapper = own(gpu.wrap(each.getKey().address(), 4));
        DeviceBuffer closed = gpu.wrap(each.getKey().address(), 4);
        closed.close();
        assertThatIllegalStateException().isThrownBy(() -> closed.fill32(9, stream));
        wrapper.fill32(3, stream);
        assertThat(each.getKey().downloadInts(own(gpu.newStream()))).containsExactly(3);
        assertThatNoException().isThrownBy(each.getValue()::close);
        assertThatIllegalStateException().isThrownBy(() -> wrapper.fill32(9, stream));
      }
    }
    code.close();
  }

  @Test
  void recordsThatPointToAClosedBufferAreRefusedUntilTheyAreOverwritten() {
    Kernel set = module.kernel("set_through");
    DeviceBuffer kept = own(gpu.allocate(4));
    DeviceBuffer gone = gpu.allocate(4);
    Reference[] both = {new Reference(kept), new Reference(gone)};
    DeviceBuffer table = own(gpu.upload(both));
    DeviceBuffer copy = own(gpu.allocate(16));
    DeviceBuffer spread = own(gpu.allocate(24));
    copy.copyFrom(table, stream);
    spread.upload(HostData.of(both), PitchedCopy.of(8, 2).to(0, 16), stream);
    DeviceBuffer outer = own(gpu.upload(new Reference[] {new Reference(table)}));
    GpuGraph graph = own(stream.capture(() -> set.launch(stream, ONE_THREAD, table, 0, 1)));
    gone.close();
    for (DeviceBuffer each : List.of(table, copy, spread, outer)) {
      assertThatIllegalStateException()
          .isThrownBy(() -> set.launch(stream, ONE_THREAD, each, 0, 1))
          .withMessageContainingAll("byte " + (each == spread ? 16 : 8), "closed buffer");
    }
    assertThatIllegalStateException().isThrownBy(() -> graph.run(stream));
    set.launch(stream, ONE_THREAD, spread.slice(0, 16), 0, 1);
    table.slice(8, 8).upload(new Reference[] {new Reference(kept)}, stream);
    copy.slice(8, 8).fill8(0, stream);
    set.launch(stream, ONE_THREAD, copy, 0, 2);
    set.launch(stream, ONE_THREAD, table, 1, 3);
    assertThat(kept.downloadInts()).containsExactly(simulated ? 0 : 3);
  }
}

package dev.rocmloader.tests.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuEvent;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.simulator.Dispatch;
import dev.rocmloader.simulator.Simulator;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Kernels that take time, beside each other, the host and the simulator's controls. */
class QueueChecks extends OnEmulator {
  private final DeviceBuffer out = own(gpu.upload(new int[2]));
  private final HostBuffer flag = own(gpu.allocatePinned(8)).unordered();
  private final ByteBuffer flags = flag.asByteBuffer().putLong(0, 0);

  QueueChecks() {
    own(() -> flags.putInt(0, 1));
  }

  @Test
  void aKernelSeesWhatOneOnAnotherStreamWritesMeanwhile() {
    GpuStream other = own(gpu.newStream());
    launch("wait_for", flag, out);
    module.kernel("store").launch(other, ONE_THREAD, flag, 0L, 9);
    stream.synchronize();
    assertThat(ints(out)[0]).isEqualTo(9);
  }

  @Test
  void anEventHoldsAStreamUntilTheKernelBeforeItHasEnded() {
    GpuStream other = own(gpu.newStream());
    GpuEvent event = own(gpu.newEvent());
    launch("wait_for", flag, out);
    stream.record(event);
    other.waitFor(event);
    module.kernel("load").launch(other, ONE_THREAD, out, out.slice(4, 4));
    assertThat(Simulator.dispatches()).extracting(Dispatch::kernel).contains("load");
    assertThat(other.isDone()).isFalse();
    flags.putInt(0, 6);
    other.synchronize();
    assertThat(ints(out)).containsExactly(6, 6);
  }

  @Test
  void dispatchesAreListedOnceWhileEarlierOnesStillRun() {
    Simulator.clear();
    launch("wait_for", flag, out);
    launch("store", out, 1L, 4);
    assertThat(Simulator.dispatches())
        .extracting(Dispatch::kernel)
        .containsExactly("wait_for", "store");
    flags.putInt(0, 3);
    assertThat(ints(out)).containsExactly(3, 4);
    assertThat(Simulator.dispatchCount()).isEqualTo(2);
  }

  @Test
  void aPauseHoldsBackLaterWorkOnly() {
    GpuEvent before = own(gpu.newEvent());
    launch("wait_for", flag, out);
    launch("store", flag, 1L, 4);
    stream.record(before);
    Simulator.clear();
    Simulator.pause();
    own(Simulator::resume);
    launch("store", flag, 1L, 5);
    flags.putInt(0, 1);
    before.synchronize();
    assertThat(Simulator.dispatches()).isEmpty();
    assertThat(flags.getInt(4)).isEqualTo(4);
    Simulator.resume();
    stream.synchronize();
    assertThat(flags.getInt(4)).isEqualTo(5);
  }

  @Test
  void aBufferOfSeveralGibibytesIsReachedEverywhere() {
    DeviceBuffer large = own(gpu.allocateUninitialized(5L << 30));
    for (long gib = 1; gib < 5; gib++) {
      module
          .kernel("store")
          .launch(stream, Grid.blocks(1).withBlock(2), large, (gib << 28) - 1, (int) gib);
      assertThat(ints(large.slice((gib << 30) - 4, 8))).containsOnly((int) gib);
    }
  }

  @Test
  void aKernelCanAllocateThroughTheHost() {
    DeviceBuffer results = own(gpu.allocate(4 * 70));
    module.kernel("allocate").launch(stream, Grid.blocks(1).withBlock(70), results);
    assertThat(ints(results)).isEqualTo(IntStream.range(0, 70).map(i -> 3 * i).toArray());
  }
}

package dev.rocmloader.hip.internal.memory;

import static dev.rocmloader.hip.internal.copy.BufferCopies.copy;
import static dev.rocmloader.hip.internal.copy.BufferCopies.fill;
import static dev.rocmloader.hip.internal.memory.TwoDevices.LONG;
import static dev.rocmloader.hip.internal.memory.TwoDevices.THREAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.copy.AsyncTransfer;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Calls on buffers give what they would give in turn, and wait no more than that takes. */
class OrderTest {
  /** A longer run sets {@code -Dseeds}. */
  private static final int SEEDS = Integer.getInteger("seeds", 60);

  private final TwoDevices on = new TwoDevices(0, true);
  private final DeviceStream first = on.streams.get(0);
  private final DeviceStream second = on.streams.get(1);

  @AfterEach
  void finish() {
    on.finish();
  }

  @Test
  void seededProgramsGiveWhatASequentialModelDoes() {
    for (int seed = 0; seed < SEEDS; seed++) {
      TwoDevices machine = machine(seed);
      RandomProgram program =
          new RandomProgram(machine.gpus, seed, machine.devices, machine.streams);
      assertThatNoException().as("seed %d", seed).isThrownBy(() -> program.run(300, true));
      machine.finish();
    }
  }

  @Test
  void soDoProgramsThatShareTheirStreamsAndPool() {
    for (int seed = 0; seed < SEEDS / 4; seed++) {
      TwoDevices machine = machine(seed);
      LongStream.range(4L * seed, 4L * seed + 4)
          .mapToObj(own -> new RandomProgram(machine.gpus, own, machine.devices, machine.streams))
          .map(program -> CompletableFuture.runAsync(() -> program.run(200, false), THREAD))
          .toList()
          .forEach(run -> assertThat(run).succeedsWithin(LONG));
      machine.finish();
    }
  }

  private static TwoDevices machine(int seed) {
    TwoDevices machine = new TwoDevices(seed, seed % 2 == 0);
    if (seed % 4 < 2) {
      machine.streams.add(DeviceStream.defaultOf(machine.devices.get(0).device));
    }
    machine.gpus.linked = seed % 3 != 0;
    if (seed % 5 == 0) {
      machine.devices.get(0).pool.setLimit(0);
    }
    return machine;
  }

  @Test
  void aBufferThatStaysOnOneStreamNeedsNoEvent() {
    Region source = on.allocate(8);
    Region target = on.allocate(8);
    for (int i = 0; i < 100; i++) {
      fill(source, 1, i, first);
      copy(target, source, first);
    }
    assertThat(on.gpus.calls("recordEvent") + on.gpus.calls("waitForEvent")).isZero();
    assertThat(on.download(target, second)).containsOnly(99);
    assertThat(on.gpus.calls("waitForEvent")).isOne();
  }

  @Test
  void zerosAreSkippedIfTheFirstUseOverwritesThem() {
    Region buffer = on.allocate(2);
    on.upload(buffer, first, (byte) 1, (byte) 2).run();
    assertThat(on.download(buffer, second)).containsExactly(1, 2);
    assertThat(on.gpus.calls("fill")).isZero();
  }

  @Test
  void readersSeparateSlicesAndUnorderedViewsOverlap() {
    Region read = on.allocate(4);
    Region halves = on.allocate(8);
    Region flag = on.allocate(4).unordered();
    on.gpus.pause(first, true);
    copy(halves.slice(0, 4), read, first);
    fill(flag, 1, 1, first);
    copy(halves.slice(4, 4), read, second);
    fill(flag, 1, 2, second);
    try {
      assertThat(second.whenDone()).succeedsWithin(LONG);
    } finally {
      on.gpus.pause(first, false);
    }
    assertThat(on.download(halves, second)).containsOnly(0);
  }

  @Test
  void aStreamKeepsItsOrderWhenTheDefaultOneComesIntoPlay() {
    Region flag = on.allocate(4).unordered();
    fill(flag, 1, 7, first);
    long before = first.handle();
    assertThat(on.download(flag, DeviceStream.defaultOf(first.device))).containsOnly(7);
    assertThat(first.handle()).isNotEqualTo(before);
  }

  @Test
  void aFailedQueryDoesNotReleaseTheStagingMemoryOfACopyInFlight() {
    Region early = on.allocate(1);
    Region late = on.allocate(1);
    on.gpus.pause(first, true);
    on.gpus.failingQueries.set(Integer.MAX_VALUE);
    assertThat(AsyncTransfer.start(on.upload(early, first, (byte) 1))).failsWithin(LONG);
    assertThatThrownBy(on.upload(on.allocate(1), first, (byte) 3)::run)
        .isInstanceOf(GpuException.class);
    on.gpus.failingQueries.set(0);
    on.upload(late, second, (byte) 2).run();
    on.gpus.pause(first, false);
    assertThat(on.download(early, first)).containsExactly(1);
  }
}

package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.simulator.Dispatch;
import org.junit.jupiter.api.Test;

/** Launches that ask for all that a device has. */
class WholeDeviceChecks extends OnTypedKernels {
  @Test
  void theBlocksOfACooperativeLaunchRunAtOnce() {
    Kernel gather = typed.kernel("gather");
    int most = gather.maxCooperativeBlocks(64, 0);
    int blocks = gpu.info().simulated() ? 6 : most;
    DeviceBuffer arrived = own(gpu.upload(new int[1]));
    DeviceBuffer seen = own(gpu.upload(new int[Math.max(blocks, 1)]));
    Grid grid = Grid.blocks(blocks).withBlock(64).cooperative();
    if (most == 0) {
      // ROCm 5 has none, and nor do some cards.
      assertThat(
              !OtherLibrary.RUNTIME.capturesLaunches()
                  || !gpu.info().simulated()
                  || cardHas("nocooperative"))
          .isTrue();
      assertThatThrownBy(() -> gather.launch(stream, grid, arrived, seen))
          .isInstanceOf(UnavailableException.class);
      return;
    }
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> gather.launch(Grid.blocks(most + 1).withBlock(64).cooperative(), arrived, seen))
        .withMessageContaining("the device holds " + most);
    assertThatIllegalStateException()
        .isThrownBy(() -> stream.capture(() -> gather.launch(stream, grid, arrived, seen)));
    gather.launch(stream, grid, arrived, seen);
    if (simulated) {
      gather.launch(stream, Grid.blocks(most).withBlock(64).cooperative(), arrived, seen);
      assertThat(dispatches("gather")).hasSize(2);
    } else {
      assertThat(seen.downloadInts(stream)).containsOnly(blocks);
    }
  }

  /** On NVIDIA that is well over the 48 KiB that a kernel gets without asking. */
  @Test
  void dynamicLdsGoesUpToTheDevicesLimit() {
    int bytes = gpu.info().arch().ldsPerWorkgroup();
    assertThat(bytes).isGreaterThan(48 << 10);
    DeviceBuffer out = own(gpu.upload(new int[1]));
    typed.kernel("last_word").launch(Grid.blocks(1).withLds(bytes), bytes / 4, out);
    if (simulated) {
      assertThat(dispatches("last_word")).extracting(Dispatch::lds).containsExactly(bytes);
    } else {
      assertThat(out.downloadInts()).containsExactly(bytes / 4);
    }
  }
}

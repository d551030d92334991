package dev.rocmloader.hsa.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.hsa.internal.launch.LaunchLimits.Extent;
import java.util.List;
import org.junit.jupiter.api.Test;

class GridFittingTest {
  @Test
  void theDefaultBlockIsFourOfTheKernelsOwnWaves() {
    assertThat(fitting(64).fit(Shape.of(257, 1, 1, true)))
        .isEqualTo(new Geometry(2, 1, 1, 256, 1, 1, 0, false));
    assertThat(fitting(32).fit(Shape.of(65, 9, 1, true)))
        .isEqualTo(new Geometry(3, 3, 1, 32, 4, 1, 0, false));
  }

  @Test
  void anAxisMayNotReachFourBillionThreads() {
    assertThat(fitting(64).fit(Shape.of((1L << 32) - 256, 1, 1, true)).gridX())
        .isEqualTo((1 << 24) - 1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fitting(64).fit(Shape.of((1L << 32) - 255, 1, 1, true)))
        .withMessageContaining("16777215 blocks of 256 along x");
  }

  @Test
  void dynamicLdsGetsWhatTheStaticLeaves() {
    Shape one = Shape.of(1, 1, 1, false);
    assertThat(fitting(64).fit(one.withLds(65536 - 100)).lds()).isEqualTo(65436);
    assertThatIllegalArgumentException().isThrownBy(() -> fitting(64).fit(one.withLds(65437)));
  }

  private static GridFitting fitting(int waveSize) {
    KernelFacts kernel =
        new KernelFacts(1, List.of(), waveSize, 1024, null, 100, 0, 0, false, null);
    return new GridFitting(
        "k",
        kernel,
        new LaunchLimits(
            1024,
            new Extent(1024, 1024, 1024),
            new Extent(Integer.MAX_VALUE, 65536, 65536),
            0xffffffffL),
        65536);
  }
}

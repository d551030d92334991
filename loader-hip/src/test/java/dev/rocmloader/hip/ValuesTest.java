package dev.rocmloader.hip;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.target.WorkgroupMemory;
import org.junit.jupiter.api.Test;

class ValuesTest {
  @Test
  void anOutlierMovesNeitherMedianNorTrimmedMean() {
    Timing timing = new Timing(new long[] {40, 10, 9000, 20, 30, 50, 60, 70}, false);
    assertThat(timing.median().toNanos()).isEqualTo(45);
    assertThat(timing.spread().toNanos()).isEqualTo(35);
    assertThat(timing.quantile(1).toNanos()).isEqualTo(9000);
  }

  @Test
  void aGridTakesItsLdsFromOnePlace() {
    WorkgroupMemory plan =
        WorkgroupMemory.after(0).add("a", WorkgroupMemory.Type.INT, 8).plan(Arch.resolve("gfx942"));
    Grid grid = Grid.blocks(1);
    assertThat(grid.withWorkgroupMemory(plan).withBlock(64).shape.lds()).isEqualTo(32);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> grid.withLds(16).withWorkgroupMemory(plan))
        .withMessageContaining("16");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> grid.withWorkgroupMemory(plan).withLds(16));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> grid.withWorkgroupMemory(plan).withWorkgroupMemory(plan));
  }

  @Test
  void negativeAndEmptyShapesAreRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> Grid.covering(1, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> Grid.blocks(1).withBlock(0));
    assertThatIllegalArgumentException().isThrownBy(() -> HostData.of(new int[2]).slice(2, 4));
  }
}

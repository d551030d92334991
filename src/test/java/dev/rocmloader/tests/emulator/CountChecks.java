package dev.rocmloader.tests.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.emulator.Emulator;
import dev.rocmloader.emulator.InstructionKind;
import dev.rocmloader.emulator.KernelCounts;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.KernelTimer;
import dev.rocmloader.junit.GpuAssertions;
import dev.rocmloader.junit.OnEachGpu;
import dev.rocmloader.tests.gpu.Warnings;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Counts and traces. */
class CountChecks extends OnBugs {
  private static final int SIDE = 128;
  private static final int BYTES = 4 * SIDE * SIDE;

  CountChecks() {
    super("order.hip");
  }

  private KernelCounts count(Device gpu, String kernel, Grid grid, Object... arguments) {
    return Emulator.count(gpu, () -> module(gpu).kernel(kernel).launch(grid, arguments));
  }

  private KernelCounts tiles(Device gpu, int pitch) {
    Grid grid = Grid.blocks(SIDE / 32, SIDE / 32).withBlock(32, 32).withLds(4 * 32 * pitch);
    return count(
        gpu,
        "transpose_tiles",
        grid,
        zeros(gpu, SIDE * SIDE),
        zeros(gpu, SIDE * SIDE),
        SIDE,
        pitch);
  }

  @OnEachGpu
  void anUncoalescedTransposeTouchesALineForEachElement(Device gpu) {
    KernelCounts plain =
        count(
            gpu,
            "transpose",
            Grid.blocks(1, SIDE).withBlock(SIDE),
            zeros(gpu, SIDE * SIDE),
            zeros(gpu, SIDE * SIDE),
            SIDE);
    assertThat(plain.globalBytesWritten()).isEqualTo(BYTES);
    assertThat(plain.globalBytesRead()).isEqualTo(BYTES);
    assertThat(plain.cacheLines()).isEqualTo(BYTES / 128 + SIDE * SIDE);
    assertThat(tiles(gpu, 33).cacheLines()).isEqualTo(2 * BYTES / 128);
  }

  @OnEachGpu
  void bankConflictsAreCountedAtTheirLine(Device gpu) {
    KernelCounts square = tiles(gpu, 32);
    assertThat(square.ldsBankConflicts()).isEqualTo(31 * SIDE * SIDE / 32);
    assertThat(square.byLine().get(at("column").replace(",", "")).ldsBankConflicts())
        .isEqualTo(square.ldsBankConflicts());
    assertThatThrownBy(() -> GpuAssertions.assertThat(square).hasNoLdsBankConflicts())
        .hasMessageContainingAll("found 15872", "transpose_tiles", "order.hip:");
    GpuAssertions.assertThat(tiles(gpu, 33))
        .hasNoLdsBankConflicts()
        .hasAtMostGlobalBytes(2 * BYTES)
        .hasAtMostIdleLaneShare(0);
  }

  @OnEachGpu
  void theyAreTheSameOnEveryRunAndWithoutChecks(Device gpu) {
    String first = tiles(gpu, 32).toString();
    set("checks", "off");
    assertThat(tiles(gpu, 32)).hasToString(first);
  }

  @OnEachGpu
  void eachLaunchHasItsOwnInstructionsAndIdleLanes(Device gpu) {
    DeviceBuffer p = zeros(gpu, 128);
    KernelCounts both =
        Emulator.count(
            gpu,
            () -> List.of(128, 1).forEach(n -> module(gpu).kernel("twice").launch(BLOCK, p, n)));
    int waves = 128 / module(gpu).kernel("twice").waveSize();
    assertThat(both.launches()).map(KernelCounts::name).containsExactly("twice", "twice");
    assertThat(both.launches()).map(KernelCounts::globalBytesWritten).containsExactly(512L, 4L);
    assertThat(both.launches().get(0).idleLaneShare()).isZero();
    assertThat(both.launches().get(1).idleLaneShare()).isGreaterThan(0.25);
    assertThat(both.launches().get(0).instructions(InstructionKind.BRANCH))
        .as("a skip and an end for each wave")
        .isEqualTo(2 * waves);
    assertThatThrownBy(
            () -> GpuAssertions.assertThat(Emulator.count(gpu, () -> {})).hasAtMostCacheLines(1))
        .hasMessageContaining("No kernel ran");
  }

  @Test
  void aTimingSaysThatItIsEmulated() {
    try (KernelTimer timer = new KernelTimer(Hip.device(0).defaultStream())) {
      assertThat(timer.budget(Duration.ofMillis(1)).time(stream -> {}))
          .matches(timing -> timing.emulated())
          .asString()
          .endsWith("emulated)");
    }
  }

  @OnEachGpu
  void aTraceHasOneThreadsInstructionsLinesAndValues(Device gpu) {
    DeviceBuffer p = own(gpu.upload(IntStream.range(1000, 1128).toArray()));
    try (Warnings log = new Warnings()) {
      set("trace", "twice:0:70");
      run(gpu, "twice", BLOCK, p, 128);
      run(gpu, "twice", BLOCK, p, 70);
      run(gpu, "twice", Grid.blocks(1).withBlock(64), p, 0);
      List<String> traces = log.about("Thread (70, 0, 0) of block (0, 0, 0) in the kernel twice:");
      assertThat(traces.get(0))
          .contains(at("twice").replace(",", " "), "(1070)", "(2140)", "global_store", "s_endpgm")
          .doesNotContain("(1071)");
      assertThat(traces.get(1)).contains("becomes inactive").doesNotContain("global_store");
      assertThat(traces.get(2)).endsWith("The launch has no such thread.");
    }
  }
}

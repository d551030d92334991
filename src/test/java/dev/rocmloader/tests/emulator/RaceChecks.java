package dev.rocmloader.tests.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.junit.OnEachGpu;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Races in global memory, on every run, and no report for the sound ways to share it. */
class RaceChecks extends OnBugs {
  private static final Grid MANY = Grid.blocks(40).withBlock(128);

  RaceChecks() {
    super("order.hip");
  }

  @OnEachGpu
  void aLostUpdateIsReportedEveryTimeWithBothLines(Device gpu) {
    for (int run = 0; run < 20; run++) {
      assertThat(faultOf(gpu, "lost_update", Grid.blocks(2).withBlock(1), zeros(gpu, 1)))
          .contains(
              "in a race",
              "wave 0 of block (",
              "The other access was at order.hip:",
              at("lost write"));
    }
  }

  @OnEachGpu
  void wavesOfABlockNeedABarrier(Device gpu) {
    DeviceBuffer out = zeros(gpu, 128);
    assertThat(faultOf(gpu, "neighbour", BLOCK, zeros(gpu, 128), out, 0))
        .contains("in a race", "nothing orders the two");
    run(gpu, "neighbour", BLOCK, zeros(gpu, 128), out, 1);
    assertThat(out.downloadInts()).startsWith(65, 66);
  }

  @OnEachGpu
  void lanesAndBlocksMayWriteOnlyTheSameValue(Device gpu) {
    DeviceBuffer p = zeros(gpu, 1);
    assertThat(faultOf(gpu, "by_lanes", Grid.blocks(1).withBlock(2), p, 1))
        .contains("in a race: lane 0 of the same wave", "thread (1, 0, 0)");
    run(gpu, "by_lanes", MANY, p, 0);
    assertThat(p.downloadInts()).containsExactly(5);
    DeviceBuffer out = zeros(gpu, 40 * 128);
    run(gpu, "same_table", MANY, zeros(gpu, 128), out);
    assertThat(out.downloadInts()).endsWith(3 * 63 + 1);
  }

  @OnEachGpu
  void neighbouringBytesAreNoRace(Device gpu) {
    DeviceBuffer p = own(gpu.allocate(3 * 128));
    run(gpu, "bytes", Grid.blocks(3).withBlock(128), p, 1);
    assertThat(faultOf(gpu, "bytes", Grid.blocks(3).withBlock(128), p, 0))
        .contains("wrote 1 byte", "in a race");
  }

  @OnEachGpu
  void anAtomicRacesWithAPlainAccess(Device gpu) {
    assertThat(faultOf(gpu, "reset_while_counting", MANY, zeros(gpu, 1)))
        .contains("in a race", "atomically updated");
    assertThat(
            faultOf(
                gpu,
                "read_while_counting",
                Grid.blocks(4).withBlock(1),
                zeros(gpu, 1),
                zeros(gpu, 4)))
        .contains("in a race", "atomically updated");
  }

  @OnEachGpu
  void theLastBlockMayReadWhatTheOthersFenced(Device gpu) {
    DeviceBuffer total = zeros(gpu, 1);
    run(gpu, "last_block", Grid.blocks(500).withBlock(128), zeros(gpu, 500), zeros(gpu, 1), total);
    assertThat(total.downloadInts()).containsExactly(500 * 501 / 2);
  }

  /** Elsewhere the compiler's wait for some other load may do what the fence would. */
  @Test
  void aMissingFenceIsNamedOnGfx942() {
    Device gpu = Hip.device(0);
    assertThat(
            faultOf(gpu, "last_block_unfenced", MANY, zeros(gpu, 40), zeros(gpu, 1), zeros(gpu, 1)))
        .contains("signalled with no fence in between");
  }

  @OnEachGpu
  void locksCountersAndLoopsOfCompareAndSwapAreSound(Device gpu) {
    List<DeviceBuffer> totals =
        List.of(zeros(gpu, 1), zeros(gpu, 1), own(gpu.upload(new int[] {1})));
    run(gpu, "locked", MANY, zeros(gpu, 1), totals.get(0));
    run(gpu, "count_then_read", MANY, zeros(gpu, 40), zeros(gpu, 1), totals.get(1));
    run(gpu, "multiply", Grid.blocks(10).withBlock(128), totals.get(2));
    assertThat(totals).map(total -> total.downloadInts()[0]).containsExactly(80, 40, 1 << 20);
  }

  @OnEachGpu
  void aPlainFlagIsSoundIfItsLoopHasAFence(Device gpu) {
    DeviceBuffer total = zeros(gpu, 1);
    run(gpu, "in_turn", MANY, own(gpu.upload(new int[] {-1})), total);
    assertThat(total.downloadInts()).containsExactly(40);
  }

  @OnEachGpu
  void anAtomicOf16BytesIsNeverTorn(Device gpu) {
    DeviceBuffer torn = zeros(gpu, 1);
    set("checks", "off");
    for (int stride : new int[] {4, 5000}) {
      run(gpu, "wide_atomics", Grid.blocks(6).withBlock(2), zeros(gpu, 2 * stride), stride, torn);
    }
    assertThat(torn.downloadInts()).containsExactly(0);
  }

  @OnEachGpu
  void aLookBackOrdersAllTheBlocksBeforeIt(Device gpu) {
    DeviceBuffer sums = zeros(gpu, 300);
    DeviceBuffer ones = own(gpu.upload(IntStream.generate(() -> 1).limit(300).toArray()));
    run(gpu, "look_back", Grid.blocks(300).withBlock(1), ones, sums, zeros(gpu, 300));
    assertThat(sums.downloadInts()).containsExactly(IntStream.rangeClosed(1, 300).toArray());
  }

  @OnEachGpu
  void aFlagInABlockIsSoundWhetherOrNotItIsSetWhenFirstRead(Device gpu) {
    for (int kind = 0; kind < 4; kind++) {
      DeviceBuffer data = zeros(gpu, 2);
      run(gpu, "flag_in_block", BLOCK, zeros(gpu, 1), data, 64 * (kind & 1), kind >> 1);
      assertThat(data.downloadInts()).containsExactly(7, 7);
    }
  }

  @OnEachGpu
  void oneCheckCanBeSilencedForOneKernel(Device gpu) {
    set("ignore", "bounds:by_lanes, races:Lost_*");
    run(gpu, "lost_update", Grid.blocks(2).withBlock(1), zeros(gpu, 1));
    assertThat(faultOf(gpu, "by_lanes", BLOCK, zeros(gpu, 1), 1)).contains("in a race");
    assertThat(faultOf(gpu, "lost_update", BLOCK, zeros(gpu, 0))).contains("past the end");
  }

  /** The heap has 128 MiB, and the kernel touches 18 MiB in the worst way. */
  @Test
  void theHistoryTakesAtMostFourTimesWhatIsTouched() {
    Device gpu = Hip.device(0);
    int side = 1536;
    DeviceBuffer in = own(gpu.allocate(4L * side * side));
    DeviceBuffer out = own(gpu.allocate(4L * side * side));
    in.fill32(9, gpu.defaultStream());
    run(gpu, "transpose", Grid.blocks(side / 128, side).withBlock(128), in, out, side);
    assertThat(out.slice(0, 8).downloadInts()).containsExactly(9, 9);
  }
}

package dev.rocmloader.tests.emulator;

import static dev.rocmloader.tests.emulator.OnEmulator.ints;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.junit.OnEachGpu;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Bugs in how a block uses LDS and barriers, its time limit, and how blocks are spread. */
class BlockChecks extends OnBugs {
  BlockChecks() {
    super("bugs.hip");
  }

  @OnEachGpu
  void ldsHasBounds(Device gpu) {
    DeviceBuffer out = zeros(gpu, 128);
    run(gpu, "lds_at", BLOCK, 0, 0, out);
    assertThat(ints(out)).isEqualTo(IntStream.range(0, 128).toArray());
    String outside = " 4 bytes at offset 512, outside its 512 bytes of LDS";
    assertThat(faultOf(gpu, "lds_at", BLOCK, 1, 0, out))
        .contains("wrote" + outside, "thread (127, 0, 0)", at("lds write"));
    assertThat(faultOf(gpu, "lds_at", BLOCK, 0, 1, out))
        .contains("read" + outside, "thread (127, 0, 0)", at("lds read"));
    assertThat(faultOf(gpu, "lds_at", BLOCK, -1, 0, out)).contains("at offset -4, outside");
  }

  @OnEachGpu
  void dynamicLdsEndsWhereTheLaunchSays(Device gpu) {
    DeviceBuffer out = zeros(gpu, 128);
    run(gpu, "dynamic_lds", BLOCK.withLds(512), out);
    assertThat(ints(out)).startsWith(127, 126);
    assertThat(faultOf(gpu, "dynamic_lds", BLOCK.withLds(511), out))
        .contains("outside its 511 bytes of LDS");
  }

  @OnEachGpu
  void aMissingBarrierIsARace(Device gpu) {
    DeviceBuffer out = zeros(gpu, 128);
    run(gpu, "reverse_twice", BLOCK, 1, 1, out);
    assertThat(ints(out)).isEqualTo(IntStream.range(1000, 1128).toArray());
    assertThat(faultOf(gpu, "reverse_twice", BLOCK, 0, 1, out))
        .containsPattern("read 4 bytes .* in a race: wave . wrote there with no barrier")
        .contains(at("early read"));
    assertThat(faultOf(gpu, "reverse_twice", BLOCK, 1, 0, out))
        .containsPattern("in a race: wave . (read|wrote) there with no barrier");
  }

  @OnEachGpu
  void writesRaceOnlyIfTheyDiffer(Device gpu) {
    DeviceBuffer out = zeros(gpu, 1);
    run(gpu, "all_write", BLOCK, 0, out);
    assertThat(ints(out)).containsExactly(7);
    assertThat(faultOf(gpu, "all_write", BLOCK, 1, out))
        .containsPattern("wrote 4 bytes .* in a race: wave 0 wrote there");
  }

  @OnEachGpu
  void aFlagOrdersWavesWhicheverRunsFirst(Device gpu) {
    for (int giver : new int[] {0, 127}) {
      DeviceBuffer out = zeros(gpu, 1);
      run(gpu, "hand_over", BLOCK, giver, 127 - giver, out);
      assertThat(ints(out)).containsExactly(42);
    }
  }

  @OnEachGpu
  void wavesMayShareAWord(Device gpu) {
    DeviceBuffer out = zeros(gpu, 128);
    run(gpu, "interleave", BLOCK, out);
    assertThat(ints(out)).startsWith(0, 64, 1, 65);
    for (int index = 0; index < 3; index++) {
      run(gpu, "count_short_in_lds", BLOCK, index, out);
      assertThat(ints(out)).startsWith(128);
    }
  }

  @OnEachGpu
  void atomicsDoNotRaceButNeedAStart(Device gpu) {
    DeviceBuffer out = zeros(gpu, 4);
    run(gpu, "histogram", BLOCK, 1, out);
    assertThat(ints(out)).containsOnly(32);
    assertThat(faultOf(gpu, "histogram", BLOCK, 0, out)).contains("which nothing had written");
  }

  @OnEachGpu
  void unwrittenLdsCountsOnlyIfItIsUsed(Device gpu) {
    DeviceBuffer out = zeros(gpu, 128);
    run(gpu, "partly_filled", BLOCK, 100, 100, out);
    assertThat(ints(out)).containsSequence(98, 99, -1);
    assertThat(faultOf(gpu, "partly_filled", BLOCK, 100, 101, out))
        .contains(
            "read 4 bytes at offset 400 of its 512 bytes of LDS, which nothing had written",
            "thread (100, 0, 0), at " + at("unwritten read"),
            "The value reached global memory at " + at("unwritten use"));
    assertThat(faultOf(gpu, "branch_on_unwritten", Grid.blocks(1).withBlock(1), 1, out))
        .contains("which nothing had written", "The value decided a branch");
  }

  @OnEachGpu
  void aBarrierThatSomeThreadsPassByIsAFault(Device gpu) {
    DeviceBuffer out = zeros(gpu, 128);
    run(gpu, "barrier_for_some", BLOCK, 128, out);
    run(gpu, "barrier_for_some", BLOCK, 0, out);
    for (int some : new int[] {64, 112}) {
      assertThat(faultOf(gpu, "barrier_for_some", BLOCK, some, out))
          .contains("a barrier that thread (" + some + ", 0, 0) never reaches", at("barrier"));
    }
    assertThat(faultOf(gpu, "barriers_in_a_loop", BLOCK, out))
        .containsPattern("a barrier that thread \\((72|96), 0, 0\\) never reaches")
        .contains(at("loop barrier"), "That thread waited at");
  }

  @OnEachGpu
  void threadsMayReturnBeforeABarrier(Device gpu) {
    for (int some : new int[] {16, 64}) {
      DeviceBuffer out = zeros(gpu, 128);
      run(gpu, "return_early", BLOCK, some, out);
      assertThat(Arrays.stream(ints(out)).sum()).isEqualTo(some);
    }
  }

  @OnEachGpu
  void aKernelThatNeverEndsIsStoppedWithWhereItWas(Device gpu) {
    DeviceBuffer flag = zeros(gpu, 1);
    set("watchdog", "0.3");
    assertThat(faultOf(gpu, "for_ever", Grid.blocks(2).withBlock(128), flag))
        .contains("over 0.3 s of CPU time", "block (1, 0, 0), thread (70, 0, 0)", at("for ever"));
  }

  @OnEachGpu
  void eachCheckCanBeLeftOut(Device gpu) {
    DeviceBuffer out = zeros(gpu, 128);
    set("checks", "bounds, Unwritten");
    run(gpu, "all_write", BLOCK, 1, out);
    run(gpu, "barrier_for_some", BLOCK, 16, out);
    assertThat(faultOf(gpu, "histogram", BLOCK, 0, out)).contains("which nothing had written");
    set("checks", "races");
    run(gpu, "histogram", BLOCK, 0, out);
    run(gpu, "lds_at", BLOCK, 1, 1, out);
    assertThat(ints(out)).endsWith(126, 0);
    assertThat(faultOf(gpu, "all_write", BLOCK, 1, out)).contains("in a race");
    set("checks", "off");
    run(gpu, "reverse_twice", BLOCK, 0, 0, out);
  }

  @Test
  void aWrongSettingFailsTheLaunchAndSaysWhatIsRight() {
    Device gpu = devices().get(0);
    DeviceBuffer out = zeros(gpu, 1);
    set("watchdog", "1m");
    assertThatThrownBy(() -> run(gpu, "count_at", BLOCK, out, 0))
        .hasMessageContaining("watchdog is \"1m\". Use a number of seconds");
    set("checks", "race");
    assertThatThrownBy(() -> run(gpu, "count_at", BLOCK, out, 0))
        .hasMessageContainingAll("checks is \"race\"", "bounds, races, unwritten, barriers");
  }

  /** The test's JVM has a heap of a tenth of the LDS that these blocks have together. */
  @Test
  void onlyTheBlocksInFlightTakeMemory() {
    Device gpu = devices().get(0);
    DeviceBuffer count = zeros(gpu, 1);
    run(gpu, "count_blocks", Grid.blocks(40_960).withBlock(1), count);
    assertThat(ints(count)).containsExactly(40_960);
  }

  @Test
  void blocksRunOnEveryCore() throws InterruptedException {
    Device gpu = devices().get(0);
    int cores = Runtime.getRuntime().availableProcessors();
    HostBuffer flag = own(gpu.allocatePinned(4));
    DeviceBuffer out = zeros(gpu, 1);
    flag.asByteBuffer().putInt(0, 0);
    // More blocks than all the threads could hold at once, so that each thread finds some.
    Grid many = Grid.blocks(400 * cores).withBlock(1).withLds(64 << 10);
    set("checks", "off");
    module(gpu).kernel("wait_then_set").launch(many, flag, out);
    long most = 0;
    for (int looks = 0; most < cores && looks < 3000; looks++) {
      Thread.sleep(10);
      most = threadsInABlock();
    }
    flag.asByteBuffer().putInt(0, 1);
    gpu.synchronize();
    assertThat(most).isEqualTo(cores);
  }

  private static long threadsInABlock() {
    return Thread.getAllStackTraces().values().stream()
        .filter(
            frames ->
                Arrays.stream(frames).anyMatch(frame -> frame.getClassName().endsWith("Workgroup")))
        .count();
  }
}

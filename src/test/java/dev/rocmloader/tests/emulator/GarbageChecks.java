package dev.rocmloader.tests.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.junit.OnEachGpu;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Values that a card would not have: too early, never written, or another buffer's. */
class GarbageChecks extends OnBugs {
  private static final Grid ONE = OnEmulator.ONE_THREAD;
  private static final Grid WAVE = Grid.blocks(1).withBlock(32);

  GarbageChecks() {
    super("garbage.hip");
  }

  private DeviceBuffer unwritten(Device gpu, int ints) {
    return own(gpu.allocateUninitialized(4L * ints));
  }

  @OnEachGpu
  void eachCounterMustCoverTheLoadThatIsUsed(Device gpu) {
    for (String kind : List.of("global", "lds", "scalar")) {
      DeviceBuffer p = own(gpu.upload(new int[] {7, 0}));
      run(gpu, kind + "_waited", ONE, p);
      assertThat(p.downloadInts()).containsExactly(7, 7);
      assertThat(faultOf(gpu, kind + "_early", ONE, p))
          .contains("with no wait for the load", "v_mov_b32", "That load is at garbage.hip:");
    }
  }

  @Test
  void aMatrixProductNeedsItsWaitStates() {
    Device gpu = Hip.device(0);
    DeviceBuffer p = own(gpu.allocate(4 * 64));
    run(gpu, "product_waited", Grid.blocks(1).withBlock(64), p);
    assertThat(p.downloadFloats()).containsOnly(4);
    assertThat(faultOf(gpu, "product_early", Grid.blocks(1).withBlock(64), p))
        .contains("read v8 too soon", "1 more wait state", "v_mfma");
  }

  @OnEachGpu
  void aRegisterThatNothingWroteCountsIfItsValueIsUsed(Device gpu) {
    DeviceBuffer p = zeros(gpu, 32);
    run(gpu, "unwritten_register", WAVE, p, 0);
    assertThat(p.downloadInts()).containsOnly(1);
    assertThat(faultOf(gpu, "unwritten_register", WAVE, p, 1))
        .contains("a copy of v20, which nothing had written", "reached global memory");
    assertThat(faultOf(gpu, "unwritten_scalar", ONE, p)).contains("s40, which nothing had written");
    assertThat(faultOf(gpu, "unreserved_register", ONE))
        .contains("v200, which is beyond the registers");
  }

  @OnEachGpu
  void inAnUninitializedBufferARegistersGarbageCountsOnceItIsRead(Device gpu) {
    DeviceBuffer p = unwritten(gpu, 32);
    run(gpu, "unwritten_register", WAVE, p, 1);
    assertThat(faultOf(gpu, "add_if", WAVE, p, zeros(gpu, 32), 1))
        .contains("which nothing had written");
  }

  @OnEachGpu
  void unwrittenMemoryCountsIfItsValueIsUsed(Device gpu) {
    DeviceBuffer in = unwritten(gpu, 32);
    DeviceBuffer out = unwritten(gpu, 32);
    run(gpu, "fill", WAVE, in, 20);
    run(gpu, "add_if", WAVE, in, out, 20);
    assertThat(faultOf(gpu, "add_if", WAVE, in, out, 21))
        .contains("(offset 80), which nothing had written", "thread (20, 0, 0)");
    in.slice(80, 4).upload(new int[1]);
    in.slice(84, 4).fill32(0, gpu.defaultStream());
    run(gpu, "add_if", WAVE, in, out, 22);
    assertThat(out.downloadInts()).startsWith(2).containsSequence(2, 1, 1, 0);
  }

  @OnEachGpu
  void itCountsByTheByteForAtomicsAndAsAnIndex(Device gpu) {
    DeviceBuffer out = zeros(gpu, 1);
    run(gpu, "sum_bytes", ONE, unwritten(gpu, 2), 5, 5, out);
    assertThat(faultOf(gpu, "sum_bytes", ONE, unwritten(gpu, 2), 5, 6, out))
        .contains("(offset 5), which nothing had written");
    assertThat(faultOf(gpu, "count", ONE, unwritten(gpu, 1)))
        .contains("atomically updated", "nothing had written");
    assertThat(faultOf(gpu, "gather", ONE, unwritten(gpu, 1), zeros(gpu, 4), out))
        .contains("nothing had written", "decided an address");
  }

  @OnEachGpu
  void memoryFromThePoolHoldsGarbageAndNotItsEarlierResult(Device gpu) {
    for (int round = 0; round < 3; round++) {
      try (DeviceBuffer p = gpu.allocateUninitialized(4 * 32)) {
        module(gpu).kernel("fill").launch(WAVE, p, round == 1 ? 32 : 2);
        assertThat(p.downloadInts()).startsWith(1, 1, round == 1 ? 1 : 0x7f7f7f7f);
      }
    }
  }

  @OnEachGpu
  void scratchMemoryIsCheckedToo(Device gpu) {
    DeviceBuffer out = zeros(gpu, 1);
    run(gpu, "local_array", ONE, 30, 29, out);
    assertThat(out.downloadInts()).containsExactly(29);
    assertThat(faultOf(gpu, "local_array", ONE, 30, 30, out))
        .contains("scratch memory, which nothing had written");
  }

  @OnEachGpu
  void copyingAStructsPaddingIsNoUse(Device gpu) {
    DeviceBuffer from = unwritten(gpu, 4);
    DeviceBuffer to = unwritten(gpu, 4);
    assertThat(faultOf(gpu, "copy_padded", ONE, from, to)).contains("nothing had written");
    run(gpu, "make_padded", ONE, from);
    run(gpu, "copy_padded", ONE, from, to);
    assertThat(to.slice(8, 8).downloadDoubles()).containsExactly(2);
  }

  @OnEachGpu
  void aSliceEndsWhereItsNeighbourBegins(Device gpu) {
    DeviceBuffer all = zeros(gpu, 64);
    DeviceBuffer low = all.slice(0, 128);
    DeviceBuffer high = all.slice(128, 128);
    run(gpu, "copy_at", WAVE, low, 0L, high, 0L);
    assertThat(faultOf(gpu, "copy_at", WAVE, low, 1L, high, 0L))
        .contains(
            "read 4 bytes",
            "past the end of a slice of 128 bytes",
            "(offset 128)",
            "thread (31, 0, 0)");
    assertThat(faultOf(gpu, "copy_at", WAVE, low, 0L, high, -1L))
        .contains("wrote 4 bytes", "before the start of a slice");
    run(gpu, "copy_at", WAVE, all, 32L, low, 0L);
  }

  @OnEachGpu
  void anOverrunIntoAnotherBufferIsReported(Device gpu) {
    DeviceBuffer a = zeros(gpu, 32);
    DeviceBuffer b = zeros(gpu, 32);
    assertThat(faultOf(gpu, "copy_at", WAVE, a, 0L, a, (b.address() - a.address()) / 4))
        .contains("a buffer of 128 bytes", "and in another buffer");
  }

  @OnEachGpu
  void aPointerThatCameAnotherWayIsNotHeldToASlice(Device gpu) {
    DeviceBuffer all = zeros(gpu, 64);
    run(gpu, "either", WAVE, all.slice(0, 128), all.slice(128, 128));
    assertThat(all.downloadInts()).startsWith(1, 0, 1).endsWith(0, 1);
    DeviceBuffer table = own(gpu.upload(new long[] {all.address() + 4}));
    run(gpu, "through_table", WAVE, all.slice(0, 4), table.untyped());
    assertThat(all.downloadInts()).startsWith(1, 2, 2);
  }

  @OnEachGpu
  void aFloatAtomicOnHostMemoryIsReportedWhereTheChipDropsIt(Device gpu) {
    HostBuffer total = own(gpu.allocatePinned(4));
    if (List.of("gfx90a", "gfx1100").contains(gpu.target().processor())) {
      assertThat(faultOf(gpu, "add_float", WAVE, total)).contains("hardware float atomic");
      set("ignore", "atomics:add_float");
    }
    run(gpu, "add_float", WAVE, total);
    assertThat(total.downloadFloats()).containsExactly(32);
  }

  @OnEachGpu
  void aTrapOfASyncFunctionBlamesItsMask(Device gpu) {
    run(gpu, "shuffle", WAVE, zeros(gpu, 32), 0xffff_ffffL);
    assertThat(faultOf(gpu, "shuffle", WAVE, zeros(gpu, 32), 0xffffL))
        .contains(
            "its mask lacks an active lane", "the mask was 0xffff,", "lanes were 0xffffffff.");
  }
}

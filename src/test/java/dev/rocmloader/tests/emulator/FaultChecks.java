package dev.rocmloader.tests.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuEvent;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What ends a kernel, how a wait says so, and that the device goes on. */
class FaultChecks extends OnEmulator {
  private final DeviceBuffer out = own(gpu.upload(new int[2]));

  @AfterEach
  void theDeviceStillComputes() {
    launch("store", out, 0L, 77);
    assertThat(ints(out)[0]).isEqualTo(77);
  }

  private void launchTrapAndClose() {
    launch("trap");
    try (DeviceBuffer used = gpu.allocate(4)) {
      used.fill32(0, stream);
    }
  }

  private void assertFault(String... parts) {
    assertThatThrownBy(stream::synchronize)
        .isInstanceOf(GpuException.class)
        .hasMessageContainingAll(parts);
  }

  @Test
  void aWriteOutsideMemoryNamesTheKernelInstructionAndThread() {
    module.kernel("store").launch(stream, Grid.blocks(1).withBlock(8), out, 1L << 44, 5);
    assertFault(
        "kernel store",
        "emulated " + gpu.target().processor(),
        "wrote 4 bytes at 0x" + Long.toHexString(out.address() + (4L << 44)),
        "outside the GPU's memory",
        "block (0, 0, 0), thread (0, 0, 0)",
        "\"global_store_");
  }

  @Test
  void aNullPointerIsAFault() {
    launch("load", null, out);
    assertFault("kernel load", "read 4 bytes at 0x0,");
  }

  @Test
  void freedMemoryIsAFault() {
    long address;
    try (DeviceBuffer large = gpu.allocate(64 << 20)) {
      address = large.address();
    }
    gpu.memoryPool().trim();
    launch("store", out, (address - out.address()) / Integer.BYTES, 1);
    assertFault("outside the GPU's memory");
  }

  @Test
  void ldsOutOfBoundsIsAFault() {
    launch("store_to_lds", 64, out);
    assertFault("wrote 4 bytes at offset 256, outside its 256 bytes of LDS", "\"ds_");
  }

  @Test
  void aStackOverflowIsAFault() {
    launch("recurse", 5, out);
    assertThat(ints(out)[0]).isEqualTo(15);
    launch("recurse", 1_000_000, out);
    assertFault("kernel recurse", "overflowing its stack");
  }

  @Test
  void aTrapIsAFault() {
    launch("trap");
    assertFault("kernel trap", "trapped", "s_trap");
  }

  @Test
  void aMisalignedAtomicIsAFault() {
    launch("misaligned", out);
    assertFault("atomically updated 4 bytes", "not a multiple of 4");
  }

  @Test
  void anUnknownInstructionFaultsOnlyWhenItIsReached() {
    launch("unknown_instruction", 0, out);
    assertThat(ints(out)).containsExactly(1, 2);
    launch("unknown_instruction", 1, out);
    assertFault("kernel unknown_instruction", "the instruction s_sethalt", "does not know");
  }

  @Test
  void anUnknownModifierIsNotIgnored() {
    launch("unknown_modifier");
    assertFault("the modifier clamp", "u64_u32");
  }

  @Test
  void bytesThatAreNoInstructionFaultOnlyWhenTheyAreReached() {
    launch("no_instruction", 0, out);
    assertThat(ints(out)).containsExactly(1, 2);
    launch("no_instruction", 1, out);
    assertFault("reached the bytes ff ff ff ff");
  }

  @Test
  void aCallToNowhereIsAFault() {
    launch("call", 0x1000L);
    assertFault("executed 4 bytes at 0x1000");
  }

  /** Some such bytes crash the disassembler. */
  @Test
  void runningRandomBytesIsAFaultAndNoCrash() {
    DeviceBuffer code = own(gpu.allocate(256));
    Random random = new Random(1);
    for (int i = 0; i < 40; i++) {
      int[] words = random.ints(64).toArray();
      // Only the first instruction runs, since a later one could loop for ever.
      words[2] = words[3] = -1;
      code.upload(words);
      launch("call", code.address());
      assertFault("kernel call");
    }
  }

  @Test
  void everyKindOfWaitReportsItOnce() {
    GpuEvent event = own(gpu.newEvent());
    for (Runnable wait :
        List.<Runnable>of(
            gpu::synchronize,
            () -> out.download(new int[2]),
            () -> out.download(new int[2], stream),
            () -> {
              stream.record(event);
              event.synchronize();
            })) {
      launch("trap");
      assertThatThrownBy(wait::run).isInstanceOf(GpuException.class).hasMessageContaining("trap");
      wait.run();
    }
  }

  @Test
  void aFutureFailsWithIt() {
    launch("trap");
    assertThatThrownBy(() -> stream.whenDone().join())
        .cause()
        .isInstanceOf(GpuException.class)
        .hasMessageContaining("kernel trap");
  }

  @Test
  void closingABufferDoesNotSwallowIt() {
    launchTrapAndClose();
    assertFault("kernel trap");
  }

  @Test
  void aStreamThatDoesNotDependOnItIsNotAffected() {
    GpuStream other = own(gpu.newStream());
    DeviceBuffer unrelated = own(gpu.allocate(4));
    GpuEvent before = own(gpu.newEvent());
    stream.record(before);
    launchTrapAndClose();
    other.waitFor(before);
    before.synchronize();
    unrelated.fill32(3, other);
    other.whenDone().join();
    assertThat(unrelated.downloadInts(other)).containsExactly(3);
    assertFault("kernel trap");
  }

  @Test
  void itReachesWorkThatUsesItsBufferOrWaitsForItsStreamThoughItHasEnded() {
    GpuStream second = own(gpu.newStream());
    GpuStream third = own(Hip.device(1).newStream());
    launch("misaligned", out);
    own(gpu.allocate(4)).fill32(0, stream);
    launchTrapAndClose();
    out.slice(0, 4).fill32(0, second);
    third.waitFor(second);
    assertThatThrownBy(third::synchronize).hasMessageContaining("kernel misaligned");
    second.synchronize();
    assertFault("kernel trap");
  }

  @Test
  void anotherDeviceIsNotAffected() {
    Device other = Hip.device(1);
    launchTrapAndClose();
    other.synchronize();
    assertFault("kernel trap");
  }
}

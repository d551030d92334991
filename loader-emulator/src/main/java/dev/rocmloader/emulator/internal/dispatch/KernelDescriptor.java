package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.checks.Rules;
import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.effects.RegisterSet;
import dev.rocmloader.emulator.internal.inspection.Inspector;
import dev.rocmloader.emulator.internal.inspection.PointerArguments;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.wave.Mode;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The 64 bytes in which a kernel says how its waves start, as LLVM's AMDGPU guide lays them out.
 */
final class KernelDescriptor {
  // The fields' offsets.
  private static final int ARGUMENTS_SIZE = 8;
  static final int ENTRY = 16;
  private static final int RESOURCES_3 = 44;
  private static final int RESOURCES_1 = 48;
  private static final int RESOURCES_2 = 52;
  private static final int PROPERTIES = 56;

  // The bits of PROPERTIES. Each of the first seven asks for scalar registers, in this order.
  private static final int SCRATCH_BUFFER = 0;
  private static final int PACKET_POINTER = 1;
  private static final int QUEUE_POINTER = 2;
  private static final int ARGUMENTS_POINTER = 3;
  private static final int DISPATCH_ID = 4;
  private static final int FLAT_SCRATCH = 5;
  private static final int SCRATCH_SIZE = 6;
  private static final int WAVE32 = 10;

  // The bits of RESOURCES_2.
  private static final int FIRST_BLOCK_ID = 7;
  private static final int BLOCK_INFO = 10;

  // The bits of RESOURCES_1.
  private static final int CLAMPS_NAN = 21;
  private static final int IEEE = 23;
  private static final int HALVES_SATURATE = 26;
  private static final int PAIRS_COMPUTE_UNITS = 29;

  /** The last two words of a buffer descriptor of any size, to which each lane adds its id. */
  private static final long SCRATCH_BUFFER_FORMAT = 1L << (32 + 23) | 0xffff_ffffL;

  /** The code that loads arguments where the firmware does not preload them. */
  private static final int PRELOAD_PROLOGUE = 256;

  final long entry;
  final int waveSize;

  private final Generation generation;
  private final int resources;
  private final int mode;
  private final int[] userScalars = Wave.newScalars();
  private int userCount;
  private final int argumentsSize;
  private final int[] preloading;
  private final BitSet unreserved = new BitSet();

  /** Those of the last block, whose size the next likely shares. */
  private @Nullable ThreadIds threadIds;

  private Size3 lastSize = new Size3(0, 0, 0);

  KernelDescriptor(Packet packet, EmulatedChip chip, GlobalMemory memory) {
    generation = chip.generation();
    long at = packet.descriptor();
    int properties = memory.readInt(at + PROPERTIES);
    resources = memory.readInt(at + RESOURCES_2);
    mode = mode(memory.readInt(at + RESOURCES_1), generation);
    waveSize = !generation.isCdna() && Wave.has(properties, WAVE32) ? 32 : 64;

    checkRegisters(memory.readInt(at + RESOURCES_1), chip, packet.block().volume());
    // Scratch memory is each wave's own, so its base is 0 wherever one is asked for.
    give(properties, SCRATCH_BUFFER, 0);
    give(properties, SCRATCH_BUFFER, SCRATCH_BUFFER_FORMAT);
    give(properties, PACKET_POINTER, packet.address());
    give(properties, QUEUE_POINTER, packet.queue());
    give(properties, ARGUMENTS_POINTER, packet.arguments());
    give(properties, DISPATCH_ID, packet.id());
    give(properties, FLAT_SCRATCH, 0);
    if (Wave.has(properties, SCRATCH_SIZE)) {
      userScalars[userCount++] = packet.scratchSize();
    }
    int preloaded = properties >> 16 & 0x7f;
    argumentsSize = memory.readInt(at + ARGUMENTS_SIZE);
    preloading = new int[] {userCount, 4 * (properties >>> 23), preloaded};
    reserve(memory.readInt(at + RESOURCES_1), memory.readInt(at + RESOURCES_3), chip);
    for (int i = 0; i < preloaded; i++) {
      userScalars[userCount++] =
          memory.readInt(packet.arguments() + 4L * ((properties >>> 23) + i));
    }
    long distance =
        Integer.toUnsignedLong(memory.readInt(at + ENTRY))
            | (long) memory.readInt(at + ENTRY + 4) << 32;
    entry = at + distance + (preloaded > 0 ? PRELOAD_PROLOGUE : 0);
  }

  /** All the waves of a block have to be on one multiprocessor at once. */
  private void checkRegisters(int firstResources, EmulatedChip chip, long threads) {
    int registers = ((firstResources & 0x3f) + 1) * chip.registerStep(waveSize);
    int simds = generation.isCdna() || Wave.has(firstResources, PAIRS_COMPUTE_UNITS) ? 4 : 2;
    int most = chip.wavesPerSimd(registers, waveSize) * simds * waveSize;
    if (threads > most) {
      throw new KernelFault(
          "has blocks of %s threads, but with %s vector registers each only %s fit"
              .formatted(threads, registers, most));
    }
  }

  /** From gfx90a, the accumulators take the upper part of the vector registers. */
  private void reserve(int firstResources, int thirdResources, EmulatedChip chip) {
    int all = ((firstResources & 0x3f) + 1) * chip.registerStep(waveSize);
    boolean shared = generation.isCdna() && generation != Generation.CDNA1;
    int vectors =
        Math.min(shared ? ((thirdResources & 0x3f) + 1) * 4 : all, Wave.FIRST_ACCUMULATOR);
    int accumulators = Math.min(shared ? Math.max(0, all - vectors) : all, Wave.FIRST_ACCUMULATOR);
    unreserved.set(
        RegisterSet.FIRST_VECTOR + vectors, RegisterSet.FIRST_VECTOR + Wave.FIRST_ACCUMULATOR);
    unreserved.set(
        RegisterSet.FIRST_VECTOR + Wave.FIRST_ACCUMULATOR + accumulators, RegisterSet.LIMIT);
    if (generation.isCdna()) {
      // Hardware gives them in sixteens, though the field counts eights.
      unreserved.set(
          Math.min(((firstResources >> 7 & 7) + 1) * 16, Wave.FLAT_SCRATCH), Wave.FLAT_SCRATCH);
    }
  }

  Inspector.Start inspection(Rules rules, Packet packet, GlobalMemory memory) {
    BitSet unwritten = new BitSet();
    unwritten.set(0, Wave.FLAT_SCRATCH);
    unwritten.clear(
        0,
        (resources >> 1 & 0x1f)
            + Integer.bitCount(resources >> FIRST_BLOCK_ID & 0xf)
            + (resources & 1));
    unwritten.set(
        RegisterSet.FIRST_VECTOR + (generation.packsThreadIds() ? 1 : (resources >> 11 & 3) + 1),
        RegisterSet.LIMIT);
    return new Inspector.Start(
        rules,
        generation,
        Arrays.copyOf(unwritten.toLongArray(), RegisterSet.WORDS),
        Arrays.copyOf(unreserved.toLongArray(), RegisterSet.WORDS),
        new PointerArguments(memory, packet.arguments(), argumentsSize, packet.slices()),
        preloading);
  }

  private static int mode(int resources, Generation generation) {
    // gfx12 gave these two bits other meanings, and always clamps NaN.
    boolean fixed = generation == Generation.RDNA4;
    int clamps = fixed || Wave.has(resources, CLAMPS_NAN) ? Mode.CLAMPS_NAN : 0;
    int ieee = !fixed && Wave.has(resources, IEEE) ? Mode.IEEE : 0;
    int saturates = Wave.has(resources, HALVES_SATURATE) ? Mode.SATURATES : 0;
    return (resources >> 12 & 0xff) | clamps | ieee | saturates;
  }

  private void give(int properties, int bit, long value) {
    if (Wave.has(properties, bit)) {
      userScalars[userCount++] = (int) value;
      userScalars[userCount++] = (int) (value >> 32);
    }
  }

  /** Sets the first state of a wave, which has this index in a block of that position and size. */
  void start(Wave wave, int index, Size3 block, Size3 size) {
    wave.reset(userScalars);
    wave.pc = entry;
    wave.index = index;
    wave.mode = mode;

    int next = resources >> 1 & 0x1f;
    int[] ids = {(int) block.x(), (int) block.y(), (int) block.z()};
    for (int axis = 0; axis < ids.length; axis++) {
      if (Wave.has(resources, FIRST_BLOCK_ID + axis)) {
        wave.scalars[next++] = ids[axis];
      }
    }
    if (Wave.has(resources, BLOCK_INFO)) {
      int waves = (int) (size.volume() + waveSize - 1) / waveSize;
      wave.scalars[next++] = waves | (index == 0 ? 1 << 31 : generation.isCdna() ? 0 : index << 20);
    }
    if (Wave.has(resources, 0)) {
      wave.scalars[next] = 0; // The wave's offset in scratch memory.
    }
    if (generation.hasBlockIdsInTrapRegisters()) {
      wave.scalars[Wave.TTMP + 9] = ids[0];
      wave.scalars[Wave.TTMP + 7] = (ids[1] & 0xffff) | ids[2] << 16;
      wave.scalars[Wave.TTMP + 8] = index << 25;
    }
    if (threadIds == null || !size.isSameAs(lastSize)) {
      lastSize = size;
      int axes = Math.min((resources >> 11 & 3) + 1, 3);
      threadIds = ThreadIds.of(size, waveSize, axes, generation.packsThreadIds());
    }
    int lanes = Math.min(waveSize, (int) size.volume() - index * waveSize);
    wave.setMask(Wave.EXEC, -1L >>> (Long.SIZE - lanes));
    threadIds.giveTo(wave);
  }
}

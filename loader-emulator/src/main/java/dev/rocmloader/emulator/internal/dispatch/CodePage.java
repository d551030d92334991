package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.dispatch.Decoder.Decoded;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.Operation;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a page of code, with the instructions that any dispatch has reached in it. Threads may
 * race to fill these in, as each would put the same.
 */
final class CodePage {
  static final int SIZE = 4096;

  /** How often an instruction runs by itself before a stretch starts there. Tests change this. */
  private static final int VISITS = Integer.getInteger("dev.rocmloader.emulator.joinAfter", 16);

  /** After so many, a stretch probably has an instruction that is never admitted. */
  private static final int MOST_REFUSALS = 8;

  final long start;

  /** The page, and what its last instruction may need of the next. */
  final byte[] bytes;

  /** By their offset in words. */
  final @Nullable Decoded[] instructions;

  /** Two for each slot: one with accesses to memory, and one that ends before them. */
  private final @Nullable Stretch[] stretches;

  private final int[] visits;

  private CodePage(long start, ByteBuffer code) {
    this.start = start;
    bytes = new byte[code.capacity()];
    code.get(0, bytes);
    instructions = new Decoded[Math.min(bytes.length, SIZE) / Integer.BYTES];
    stretches = new Stretch[2 * instructions.length];
    visits = new int[instructions.length];
  }

  /** The page around an address: the known one if memory still has its bytes, or else a new one. */
  static CodePage around(GlobalMemory memory, long address, @Nullable CodePage known) {
    int index = memory.locate(address, Integer.BYTES, Operation.EXECUTE);
    int before = Math.min((int) address & (SIZE - 1), index & -Integer.BYTES);
    int length = Math.min(SIZE + Decoder.LONGEST, memory.bytes().capacity() - (index - before));
    ByteBuffer code = memory.bytes().slice(index - before, length);
    long start = address - before;
    return known != null && known.start == start && code.equals(ByteBuffer.wrap(known.bytes))
        ? known
        : new CodePage(start, code);
  }

  /** Whether one of its instructions can start there. */
  boolean has(long address) {
    return (address & 3) == 0 && (address - start) >>> 2 < instructions.length;
  }

  /** The one that starts at an address, which a wave has reached. */
  Stretch stretchAt(long address, boolean withMemory) {
    int slot = slotOf(address);
    Stretch known = stretches[2 * slot + (withMemory ? 0 : 1)];
    if (known == null && ++visits[slot] > VISITS) {
      known = Stretch.at(this, address, withMemory);
      stretches[2 * slot + (withMemory ? 0 : 1)] = known;
    }
    return known == null ? Stretch.NONE : known;
  }

  /** Notes that an inspector did not admit the one at an address. */
  void refuse(Stretch stretch, long address, boolean withMemory) {
    if (++stretch.refusals > MOST_REFUSALS) {
      stretches[2 * slotOf(address) + (withMemory ? 0 : 1)] = stretch.firstHalf();
    }
  }

  int slotOf(long address) {
    return (int) (address - start) >> 2;
  }
}

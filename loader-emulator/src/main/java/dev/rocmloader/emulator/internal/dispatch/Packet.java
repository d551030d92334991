package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.memory.Extent;
import java.util.List;

/**
 * A kernel that a queue has reached.
 *
 * @param threads the size of the grid in threads, which need not be whole blocks
 * @param address where the packet itself is
 * @param queue the address of the runtime's description of the queue
 * @param id the packet's number in its queue
 * @param slices those of its buffers that are only a part of an allocation
 */
public record Packet(
    String kernel,
    Size3 threads,
    Size3 block,
    int scratchSize,
    int ldsSize,
    long descriptor,
    long arguments,
    long address,
    long queue,
    long id,
    List<Extent> slices) {

  /** The size of the grid in blocks. */
  Size3 blocks() {
    return new Size3(
        (threads.x() + block.x() - 1) / block.x(),
        (threads.y() + block.y() - 1) / block.y(),
        (threads.z() + block.z() - 1) / block.z());
  }

  /** The position of a thread in its block. Both are given by their numbers. */
  Size3 threadAt(long block, long thread) {
    return sizeOf(blocks().position(block)).position(thread);
  }

  /** The size of a block, which is smaller at the grid's far edges. */
  Size3 sizeOf(Size3 position) {
    return new Size3(
        Math.min(block.x(), threads.x() - position.x() * block.x()),
        Math.min(block.y(), threads.y() - position.y() * block.y()),
        Math.min(block.z(), threads.z() - position.z() * block.z()));
  }
}

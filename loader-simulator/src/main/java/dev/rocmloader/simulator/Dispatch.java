package dev.rocmloader.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A kernel launch, as it reached a simulated or emulated GPU. */
public final class Dispatch {
  private final int gpu;
  private final int queue;
  private final Extent workItems;
  private final Extent block;
  private final int lds;
  private final int scratch;
  private final String kernel;
  private final byte[] arguments;

  /** Reads the next entry that journal.c wrote. */
  Dispatch(ByteBuffer journal) {
    gpu = journal.getInt();
    queue = journal.getInt();
    workItems = extent(journal);
    block = extent(journal);
    lds = journal.getInt();
    scratch = journal.getInt();
    byte[] name = new byte[journal.getInt()];
    arguments = new byte[journal.getInt()];
    journal.get(name).get(arguments);
    kernel = new String(name, UTF_8);
  }

  private static Extent extent(ByteBuffer journal) {
    return new Extent(
        Integer.toUnsignedLong(journal.getInt()),
        Integer.toUnsignedLong(journal.getInt()),
        Integer.toUnsignedLong(journal.getInt()));
  }

  /**
   * Returns the GPU's place in the setting {@code simulate}, from 0, with each partition counted.
   * It differs from HIP's ordinal when a mask hides or reorders GPUs.
   */
  public int gpu() {
    return gpu;
  }

  /** Returns the number of the hardware queue. HIP spreads its streams over a few of them. */
  public int queue() {
    return queue;
  }

  /** Returns the kernel's symbol, which is mangled unless the kernel is {@code extern "C"}. */
  public String kernel() {
    return kernel;
  }

  /** Returns the number of blocks, counting a partial one. */
  public Extent grid() {
    return new Extent(
        blocks(workItems.x(), block.x()),
        blocks(workItems.y(), block.y()),
        blocks(workItems.z(), block.z()));
  }

  private static long blocks(long workItems, long size) {
    return size == 0 ? 0 : (workItems + size - 1) / size;
  }

  /** Returns the number of threads in a block. */
  public Extent block() {
    return block;
  }

  /** Returns a block's bytes of LDS: the kernel's own, plus what the launch asked for. */
  public int lds() {
    return lds;
  }

  /** Returns a thread's bytes of scratch memory. */
  public int scratch() {
    return scratch;
  }

  /**
   * Returns the argument bytes, little-endian and read-only. Each argument is aligned as in a C
   * struct, with any value in the gaps, and HIP's hidden arguments follow.
   */
  public ByteBuffer arguments() {
    return ByteBuffer.wrap(arguments).asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public String toString() {
    return "%s on simulated GPU %s, grid %s, block %s, LDS %s"
        .formatted(kernel, gpu, grid(), block, lds);
  }
}

package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.target.KernelInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works a grid out for one kernel, and checks it. HSA never looks at a packet; the GPU does. */
final class GridFitting {
  private static final int DEFAULT_WAVES = 4;
  private static final long MOST_THREADS_ALONG_AN_AXIS = 0xffffffffL;

  /** What every chip's register can hold: 8,191 KiB. */
  private static final int MOST_SCRATCH_OF_A_WAVE = 8191 * 1024;

  private final KernelInfo kernel;
  private final OpenAgent agent;
  private final long ownLds;
  private final long ownScratch;
  private final int maxThreads;
  private final @Nullable Extent required;

  GridFitting(
      KernelInfo kernel, OpenAgent agent, int threadsWithRegisters, long lds, long scratch) {
    this.kernel = kernel;
    this.agent = agent;
    ownLds = Math.max(lds, kernel.lds());
    ownScratch = Math.max(scratch, kernel.scratch());
    maxThreads =
        Math.min(Math.min(kernel.maxWorkgroupSize(), agent.maxThreads), threadsWithRegisters);
    List<Integer> size = kernel.requiredWorkgroupSize();
    required = size.isEmpty() ? null : new Extent(size.get(0), size.get(1), size.get(2));
  }

  Geometry fit(Shape grid) {
    Extent block = grid.block() != null ? grid.block() : required;
    if (block == null) {
      block = new Extent(Math.min(DEFAULT_WAVES * kernel.waveSize(), maxThreads), 1, 1);
    }
    checkBlock(block);
    Extent blocks =
        new Extent(blocks(grid, block, 0), blocks(grid, block, 1), blocks(grid, block, 2));
    return new Geometry(blocks, block, grid.lds(), lds(grid), scratch(grid));
  }

  private void checkBlock(Extent block) {
    boolean fits = true;
    for (int axis = 0; axis < 3; axis++) {
      fits &= block.along(axis) >= 1 && block.along(axis) <= agent.maxBlock[axis];
    }
    if (!fits || block.x() * block.y() * block.z() > maxThreads) {
      throw wrong("a block of " + block + " threads does not fit its limit of " + maxThreads);
    }
    if (required != null && !required.equals(block)) {
      throw wrong("it needs blocks of " + required + " threads, not " + block);
    }
  }

  private long blocks(Shape grid, Extent block, int axis) {
    long size = grid.size().along(axis);
    long width = block.along(axis);
    long count = grid.covers() && size > 0 ? (size - 1) / width + 1 : size;
    long most = Math.min(agent.maxGrid[axis], MOST_THREADS_ALONG_AN_AXIS / width);
    if (count > most) {
      throw wrong(
          "the grid has "
              + count
              + " blocks along "
              + "xyz".charAt(axis)
              + ", and the agent takes "
              + most
              + " of "
              + width
              + " threads");
    }
    return count;
  }

  private int lds(Shape grid) {
    if (ownLds + grid.lds() > agent.lds) {
      throw wrong(
          grid.lds()
              + " bytes of dynamic LDS and its own "
              + ownLds
              + " exceed the agent's "
              + agent.lds
              + " for a block");
    }
    return (int) ownLds + grid.lds();
  }

  private int scratch(Shape grid) {
    long bytes = ownScratch + (kernel.usesDynamicStack() ? (grid.stack() + 15L) & -16 : 0);
    int most = MOST_SCRATCH_OF_A_WAVE / Math.max(32, kernel.waveSize());
    if (bytes > most) {
      throw wrong("a thread would have " + bytes + " bytes of stack, and can have " + most);
    }
    return (int) bytes;
  }

  private IllegalArgumentException wrong(String problem) {
    return new IllegalArgumentException("Cannot dispatch " + kernel.name() + ": " + problem + ".");
  }
}

package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.hsa.internal.launch.LaunchLimits.Extent;
import dev.rocmloader.target.WorkgroupMemory;

/** Works a grid out for one kernel, and checks it: the runtimes' own checks differ by version. */
public final class GridFitting {
  private static final int DEFAULT_WAVES = 4;

  private final String kernel;
  private final KernelFacts facts;
  private final LaunchLimits limits;
  private final int maxThreads;
  private final int ldsLimit;
  private final Extent row;
  private final Extent rows;

  public GridFitting(String kernel, KernelFacts facts, LaunchLimits limits, int ldsLimit) {
    this.kernel = kernel;
    this.facts = facts;
    this.limits = limits;
    maxThreads = Math.min(facts.maxThreads(), limits.threads());
    this.ldsLimit = ldsLimit;
    int width = Math.min(facts.waveSize(), maxThreads);
    int waves = Math.min(DEFAULT_WAVES, maxThreads / width);
    Extent required = facts.requiredBlock();
    row = required != null ? required : new Extent(width * waves, 1, 1);
    rows = required != null ? required : new Extent(width, waves, 1);
  }

  public int maxThreads() {
    return maxThreads;
  }

  public Geometry fit(Shape grid) {
    long x = grid.inWaves() ? (long) grid.blockX() * facts.waveSize() : grid.blockX();
    int y = grid.blockY();
    int z = grid.blockZ();
    if (grid.blockX() == Shape.UNSET) {
      Extent block = grid.covers() && grid.y() > 1 ? rows : row;
      x = block.x();
      y = block.y();
      z = block.z();
    } else {
      checkBlock(x, y, z);
    }
    Extent most = limits.grid();
    return new Geometry(
        blocks(grid, grid.x(), (int) x, most.x(), 'x'),
        blocks(grid, grid.y(), y, most.y(), 'y'),
        blocks(grid, grid.z(), z, most.z(), 'z'),
        (int) x,
        y,
        z,
        lds(grid),
        grid.cooperative());
  }

  private void checkBlock(long x, int y, int z) {
    Extent most = limits.block();
    Extent required = facts.requiredBlock();
    if (x > most.x() || y > most.y() || z > most.z() || x * y * z > maxThreads) {
      throw wrong(
          ("a block of %s x %s x %s threads is too large. The kernel takes %s in all, and the"
                  + " device %s along the axes")
              .formatted(x, y, z, maxThreads, most));
    }
    if (required != null && (x != required.x() || y != required.y() || z != required.z())) {
      throw wrong("it needs blocks of " + required + " threads, not " + x + " x " + y + " x " + z);
    }
  }

  private int blocks(Shape grid, long size, int block, int most, char axis) {
    long count = grid.covers() && block > 1 && size > 0 ? (size - 1) / block + 1 : size;
    if (count > most || count * block > limits.items()) {
      throw tooLarge(grid, Math.min(most, limits.items() / block), block, axis);
    }
    return (int) count;
  }

  private IllegalArgumentException tooLarge(Shape grid, long most, int block, char axis) {
    return wrong(
        "%s is too large. The device takes %s blocks of %s along %s"
            .formatted(grid, most, block, axis));
  }

  private int lds(Shape grid) {
    if (grid.lds() == Shape.UNSET) {
      return 0;
    }
    WorkgroupMemory plan = grid.plan();
    // NVIDIA reports the static size with its padding, so either form may match.
    if (plan != null
        && plan.staticBytes() != facts.lds()
        && plan.totalBytes() - plan.dynamicBytes() != facts.lds()) {
      throw wrong(
          ("its workgroup memory was planned after %s bytes of static LDS, but it has %s. Plan"
                  + " after Kernel.lds()")
              .formatted(plan.staticBytes(), facts.lds()));
    }
    if (grid.lds() > ldsLimit - facts.lds()) {
      throw wrong(
          "%s bytes of dynamic LDS and its own %s exceed the device's %s for a block"
              .formatted(grid.lds(), facts.lds(), ldsLimit));
    }
    return grid.lds();
  }

  public IllegalArgumentException wrong(String problem) {
    return new IllegalArgumentException("Cannot launch " + kernel + ": " + problem + ".");
  }
}

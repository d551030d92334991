package dev.rocmloader.hip;

import dev.rocmloader.target.WorkgroupMemory;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a launch. It is immutable, and belongs to no device: sizes given in waves are worked
 * out at the launch, from the kernel's wave size. A grid with a size of 0 launches nothing.
 *
 * <p>Unless a block is given, it is the one that the kernel requires, or else four waves: in a row
 * for a grid of one dimension, and one above the other for more.
 */
public final class Grid {
  static final int UNSET = -1;

  final long x;
  final long y;
  final long z;

  /** Whether the sizes count threads, rather than blocks. */
  final boolean covers;

  /** Threads; or waves, in x alone, if {@link #inWaves}; or all {@link #UNSET}. */
  final int blockX;

  final int blockY;
  final int blockZ;
  final boolean inWaves;
  final int lds;

  final @Nullable WorkgroupMemory plan;

  private Grid(long x, long y, long z, boolean covers) {
    if ((x | y | z) < 0) {
      throw new IllegalArgumentException("A grid cannot be " + x + " x " + y + " x " + z + ".");
    }
    this.x = x;
    this.y = y;
    this.z = z;
    this.covers = covers;
    blockX = UNSET;
    blockY = UNSET;
    blockZ = UNSET;
    inWaves = false;
    lds = UNSET;
    plan = null;
  }

  private Grid(
      Grid from,
      int blockX,
      int blockY,
      int blockZ,
      boolean inWaves,
      int lds,
      @Nullable WorkgroupMemory plan) {
    x = from.x;
    y = from.y;
    z = from.z;
    covers = from.covers;
    this.blockX = blockX;
    this.blockY = blockY;
    this.blockZ = blockZ;
    this.inWaves = inWaves;
    this.lds = lds;
    this.plan = plan;
  }

  /** Enough whole blocks for this many threads. The kernel must ignore the ones beyond. */
  public static Grid covering(long x) {
    return covering(x, 1, 1);
  }

  /** Enough whole blocks for this many threads in two dimensions. */
  public static Grid covering(long x, long y) {
    return covering(x, y, 1);
  }

  /** Enough whole blocks for this many threads in three dimensions. */
  public static Grid covering(long x, long y, long z) {
    return new Grid(x, y, z, true);
  }

  /** This many blocks. Unless a block is given, each is a row of four waves. */
  public static Grid blocks(int x) {
    return blocks(x, 1, 1);
  }

  /** This many blocks in two dimensions. */
  public static Grid blocks(int x, int y) {
    return blocks(x, y, 1);
  }

  /** This many blocks in three dimensions. */
  public static Grid blocks(int x, int y, int z) {
    return new Grid(x, y, z, false);
  }

  /** Returns this grid with blocks of this many threads. */
  public Grid withBlock(int x) {
    return withBlock(x, 1, 1);
  }

  /** Returns this grid with blocks of two dimensions. */
  public Grid withBlock(int x, int y) {
    return withBlock(x, y, 1);
  }

  /** Returns this grid with blocks of three dimensions. */
  public Grid withBlock(int x, int y, int z) {
    if (x < 1 || y < 1 || z < 1) {
      throw new IllegalArgumentException("A block cannot be " + x + " x " + y + " x " + z + ".");
    }
    return new Grid(this, x, y, z, false, lds, plan);
  }

  /** Returns this grid with blocks that are a row of whole waves, of 32 or 64 threads each. */
  public Grid withWaves(int wavesPerBlock) {
    if (wavesPerBlock < 1) {
      throw new IllegalArgumentException("A block cannot have " + wavesPerBlock + " waves.");
    }
    return new Grid(this, wavesPerBlock, 1, 1, true, lds, plan);
  }

  /** Returns this grid with dynamic LDS, which a kernel declares {@code extern __shared__}. */
  public Grid withLds(int bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("A block cannot have " + bytes + " bytes of LDS.");
    }
    if (plan != null) {
      throw sizedTwice();
    }
    return new Grid(this, blockX, blockY, blockZ, inWaves, bytes, null);
  }

  /**
   * Returns this grid with the dynamic LDS of a plan, which must be made for the kernel's own
   * static LDS.
   *
   * @throws IllegalArgumentException if the grid already declares a size
   */
  public Grid withWorkgroupMemory(WorkgroupMemory plan) {
    if (lds != UNSET) {
      throw sizedTwice();
    }
    return new Grid(this, blockX, blockY, blockZ, inWaves, plan.dynamicBytes(), plan);
  }

  @Override
  public String toString() {
    String block =
        inWaves ? blockX + " waves" : blockX + " x " + blockY + " x " + blockZ + " threads";
    return "Grid["
        + x
        + " x "
        + y
        + " x "
        + z
        + (covers ? " threads" : " blocks")
        + (blockX == UNSET ? "" : ", blocks of " + block)
        + (lds == UNSET ? "" : ", " + lds + " bytes of LDS")
        + "]";
  }

  private IllegalArgumentException sizedTwice() {
    return new IllegalArgumentException(
        "The launch already declares "
            + lds
            + " bytes of dynamic LDS. Put all of its arrays in one WorkgroupMemory plan.");
  }
}

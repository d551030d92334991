package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.target.WorkgroupMemory;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a launch as the user gave it, for no kernel in particular.
 *
 * @param covers whether the sizes count threads, rather than blocks
 * @param blockX threads; or waves, if {@code inWaves}; or {@link #UNSET}, as are y and z then
 */
public record Shape(
    long x,
    long y,
    long z,
    boolean covers,
    int blockX,
    int blockY,
    int blockZ,
    boolean inWaves,
    int lds,
    @Nullable WorkgroupMemory plan,
    boolean cooperative) {
  static final int UNSET = -1;

  public static Shape of(long x, long y, long z, boolean covers) {
    if ((x | y | z) < 0) {
      throw new IllegalArgumentException("A grid cannot be " + x + " x " + y + " x " + z + ".");
    }
    return new Shape(x, y, z, covers, UNSET, UNSET, UNSET, false, UNSET, null, false);
  }

  public Shape withBlock(int width, int height, int depth) {
    if (width < 1 || height < 1 || depth < 1) {
      throw new IllegalArgumentException(
          "A block cannot be " + width + " x " + height + " x " + depth + ".");
    }
    return new Shape(x, y, z, covers, width, height, depth, false, lds, plan, cooperative);
  }

  public Shape withWaves(int waves) {
    if (waves < 1) {
      throw new IllegalArgumentException("A block cannot have " + waves + " waves.");
    }
    return new Shape(x, y, z, covers, waves, 1, 1, true, lds, plan, cooperative);
  }

  public Shape withLds(int bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("A block cannot have " + bytes + " bytes of LDS.");
    }
    if (plan != null) {
      throw sizedTwice();
    }
    return new Shape(x, y, z, covers, blockX, blockY, blockZ, inWaves, bytes, null, cooperative);
  }

  public Shape withPlan(WorkgroupMemory memory) {
    if (lds != UNSET) {
      throw sizedTwice();
    }
    int bytes = memory.dynamicBytes();
    return new Shape(x, y, z, covers, blockX, blockY, blockZ, inWaves, bytes, memory, cooperative);
  }

  public Shape cooperating() {
    return new Shape(x, y, z, covers, blockX, blockY, blockZ, inWaves, lds, plan, true);
  }

  /** By the name that the user knows it under. */
  @Override
  public String toString() {
    String size = x + " x " + y + " x " + z + (covers ? " threads" : " blocks");
    String block =
        inWaves ? blockX + " waves" : blockX + " x " + blockY + " x " + blockZ + " threads";
    return "Grid["
        + size
        + (blockX == UNSET ? "" : ", blocks of " + block)
        + (lds == UNSET ? "" : ", " + lds + " bytes of LDS")
        + (cooperative ? ", cooperative]" : "]");
  }

  private IllegalArgumentException sizedTwice() {
    return new IllegalArgumentException(
        "The launch already declares "
            + lds
            + " bytes of dynamic LDS. Put all of its arrays in one WorkgroupMemory plan.");
  }
}

package dev.rocmloader.hsa;

import dev.rocmloader.hsa.internal.launch.Shape;
import dev.rocmloader.hsa.internal.work.AgentKernel;
import dev.rocmloader.target.KernelInfo;

/**
 * The threads of a dispatch, in whole blocks, which HSA calls workgroups. Unless it is given, a
 * block has the size that the kernel requires, or else four waves. A grid never changes.
 */
public final class HsaGrid {
  final Shape shape;
  final int stack;

  private HsaGrid(Shape shape, int stack) {
    this.shape = shape;
    this.stack = stack;
  }

  /** Returns a row of enough blocks for this many threads. The kernel must skip the spare ones. */
  public static HsaGrid covering(long threads) {
    return new HsaGrid(Shape.of(threads, 1, 1, true), AgentKernel.DEFAULT_STACK);
  }

  /** Returns a row of blocks. */
  public static HsaGrid blocks(long x) {
    return blocks(x, 1, 1);
  }

  /** Returns a box of blocks. */
  public static HsaGrid blocks(long x, long y, long z) {
    return new HsaGrid(Shape.of(x, y, z, false), AgentKernel.DEFAULT_STACK);
  }

  /** Returns this grid with a row of threads in each block. */
  public HsaGrid withBlock(int x) {
    return withBlock(x, 1, 1);
  }

  /** Returns this grid with a box of threads in each block. */
  public HsaGrid withBlock(int x, int y, int z) {
    return new HsaGrid(shape.withBlock(x, y, z), stack);
  }

  /** Returns this grid with dynamic LDS for each block, on top of the kernel's own. */
  public HsaGrid withLds(int bytes) {
    return new HsaGrid(shape.withLds(bytes), stack);
  }

  /**
   * Returns this grid with another stack for each thread than 1,024 bytes, on top of the kernel's
   * own scratch. It counts only if {@link KernelInfo#usesDynamicStack}.
   */
  public HsaGrid withStack(int bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("A stack cannot have " + bytes + " bytes.");
    }
    return new HsaGrid(shape, bytes);
  }

  @Override
  public String toString() {
    return shape.toString();
  }
}

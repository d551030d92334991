package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.launch.FittedShape;
import dev.rocmloader.hsa.internal.launch.Shape;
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
  final Shape shape;

  /** Threads that race may each make one. */
  private @Nullable FittedShape fitted;

  private Grid(Shape shape) {
    this.shape = shape;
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
    return new Grid(Shape.of(x, y, z, true));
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
    return new Grid(Shape.of(x, y, z, false));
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
    return new Grid(shape.withBlock(x, y, z));
  }

  /** Returns this grid with blocks that are a row of whole waves, of 32 or 64 threads each. */
  public Grid withWaves(int wavesPerBlock) {
    return new Grid(shape.withWaves(wavesPerBlock));
  }

  /** Returns this grid with dynamic LDS, which a kernel declares {@code extern __shared__}. */
  public Grid withLds(int bytes) {
    return new Grid(shape.withLds(bytes));
  }

  /**
   * Returns this grid with the dynamic LDS of a plan, which must be made for the kernel's own
   * static LDS.
   *
   * @throws IllegalArgumentException if the grid already declares a size
   */
  public Grid withWorkgroupMemory(WorkgroupMemory plan) {
    return new Grid(shape.withPlan(plan));
  }

  /**
   * Returns this grid for a cooperative launch, whose blocks all run at once and so may wait for
   * each other. It may have at most {@link Kernel#maxCooperativeBlocks}, and cannot be captured.
   */
  public Grid cooperative() {
    return new Grid(shape.cooperating());
  }

  @Override
  public String toString() {
    return shape.toString();
  }

  FittedShape fitted() {
    FittedShape known = fitted;
    if (known == null) {
      known = new FittedShape(shape);
      fitted = known;
    }
    return known;
  }
}

package dev.rocmloader.simulator;

/**
 * The size of a grid or a block.
 *
 * @param x the first dimension
 * @param y the second, or 1
 * @param z the third, or 1
 */
public record Extent(long x, long y, long z) {
  @Override
  public String toString() {
    return x + "x" + y + "x" + z;
  }
}

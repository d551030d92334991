package dev.rocmloader.hsa.internal.launch;

/**
 * The largest launch that a device takes.
 *
 * @param threads in a block
 * @param block threads along each axis of a block
 * @param grid blocks along each axis
 * @param items threads along any one axis of the whole grid
 */
public record LaunchLimits(int threads, Extent block, Extent grid, long items) {
  /** A size in three dimensions. */
  public record Extent(int x, int y, int z) {
    @Override
    public String toString() {
      return x + " x " + y + " x " + z;
    }
  }
}

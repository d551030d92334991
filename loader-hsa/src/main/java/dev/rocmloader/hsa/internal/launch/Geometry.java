package dev.rocmloader.hsa.internal.launch;

/** A launch's sizes, checked against its kernel and device. {@code lds} is the dynamic part. */
public record Geometry(
    int gridX,
    int gridY,
    int gridZ,
    int blockX,
    int blockY,
    int blockZ,
    int lds,
    boolean cooperative) {
  public int dimensions() {
    return gridZ != 1 || blockZ > 1 ? 3 : gridY != 1 || blockY > 1 ? 2 : 1;
  }

  public boolean hasWork() {
    return gridX != 0 && gridY != 0 && gridZ != 0;
  }
}

package dev.rocmloader.hip;

import org.jspecify.annotations.Nullable;

/** Makes a device's caches cold, so that a timed kernel finds nothing of its last run. */
final class CacheFlush {
  /** Enough blocks that every compute unit runs some. */
  private static final int BLOCKS_PER_UNIT = 60;

  private final DeviceBuffer overwritten;
  private final @Nullable GpuModule module;
  private final @Nullable Launch invalidate;

  CacheFlush(Device device) {
    String statements = device.backend().instructionCacheFlush();
    if (statements.isEmpty()) {
      module = null;
      invalidate = null;
    } else {
      String source = "extern \"C\" __global__ void flush_instructions() {" + statements + "}";
      module = device.load(Hiprtc.compile(source, device.target()));
      int blocks = BLOCKS_PER_UNIT * device.info().arch().computeUnits();
      invalidate = module.kernel("flush_instructions").prepare(Grid.blocks(blocks).withWaves(1));
    }
    // A fifth more than the L2, as its replacement is not strictly by age.
    overwritten = device.allocate((device.info().l2Cache() * 6L / 5) & -4);
  }

  void run(GpuStream stream) {
    overwritten.fill32(0, stream);
    if (invalidate != null) {
      invalidate.run(stream);
    }
  }

  void close() {
    overwritten.close();
    if (module != null) {
      module.close();
    }
  }
}

package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.lanes.LanePattern;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The first vector registers of each wave in a block, which tell a thread where it is. */
final class ThreadIds {
  private static final int MOST_KEPT = 256;
  private static final int FIELD_BITS = 10;
  private static final Map<Long, ThreadIds> KEPT = new ConcurrentHashMap<>();

  // By the wave, and then by the register.
  private final int[][] firsts;
  private final LanePattern[][] patterns;

  private ThreadIds(Size3 block, int waveSize, int axes, boolean packed) {
    int waves = (int) (block.volume() + waveSize - 1) / waveSize;
    firsts = new int[waves][packed ? 1 : 3];
    patterns = new LanePattern[waves][packed ? 1 : 3];
    for (int wave = 0; wave < waves; wave++) {
      int[][] ids = new int[firsts[wave].length][waveSize];
      for (int lane = 0; lane < waveSize; lane++) {
        int[] place = place(wave * waveSize + lane, block);
        for (int axis = 0; axis < axes; axis++) {
          ids[packed ? 0 : axis][lane] |= place[axis] << (packed ? FIELD_BITS * axis : 0);
        }
      }
      for (int register = 0; register < ids.length; register++) {
        firsts[wave][register] = ids[register][0];
        patterns[wave][register] = Objects.requireNonNull(LanePattern.of(ids[register]));
      }
    }
  }

  /** Takes how many axes the kernel asks for, and whether they share a register. */
  static ThreadIds of(Size3 block, int waveSize, int axes, boolean packed) {
    if (KEPT.size() > MOST_KEPT) {
      KEPT.clear();
    }
    long shape = block.x() << 48 | block.y() << 32 | block.z() << 16;
    long key = shape | (long) waveSize << 8 | (long) axes << 1 | (packed ? 1 : 0);
    return KEPT.computeIfAbsent(key, unused -> new ThreadIds(block, waveSize, axes, packed));
  }

  /** Lanes past the last thread go on along the block's last axis, which keeps patterns even. */
  private static int[] place(int thread, Size3 block) {
    int width = (int) block.x();
    int height = (int) block.y();
    if (block.z() > 1) {
      return new int[] {thread % width, thread / width % height, thread / width / height};
    }
    return height > 1 ? new int[] {thread % width, thread / width, 0} : new int[] {thread, 0, 0};
  }

  /** Sets the active lanes. */
  void giveTo(Wave wave) {
    int[] own = firsts[wave.index];
    for (int register = 0; register < own.length; register++) {
      wave.register(register).set(own[register], patterns[wave.index][register], wave.exec());
    }
  }
}

package dev.rocmloader.target.internal.elf;

import dev.rocmloader.target.internal.chips.Chip;
import dev.rocmloader.target.internal.chips.Family;
import java.nio.ByteBuffer;

/**
 * What a kernel's descriptor reserves for each wave. The GPU goes by this, whatever a note says.
 */
public record WaveResources(int waveSize, int vgprs, boolean computeUnitMode) {
  static final int RESOURCES_1 = 48;
  static final int PROPERTIES = 56;
  private static final int WAVE32 = 1 << 10;
  private static final int WORKGROUP_PROCESSOR_MODE = 1 << 29;

  /** Reads a descriptor in little-endian order. */
  public static WaveResources of(ByteBuffer descriptor, Family family) {
    int resources = descriptor.getInt(RESOURCES_1);
    boolean wave32 =
        family == Family.GFX125
            || (family.isGfx10OrLater() && (descriptor.getShort(PROPERTIES) & WAVE32) != 0);
    int granule = family == Family.GFX125 ? 16 : wave32 || family.sharesVgprsWithAgprs() ? 8 : 4;
    return new WaveResources(
        wave32 ? 32 : 64,
        ((resources & 0x3f) + 1) * granule,
        family.isGfx10OrLater() && (resources & WORKGROUP_PROCESSOR_MODE) == 0);
  }

  /** The largest block whose waves all get their registers. */
  public int mostThreads(Chip chip) {
    int simds = chip.family.pairsComputeUnits() && computeUnitMode ? 2 : 4;
    return chip.wavesByVgprs(vgprs, waveSize) * simds * waveSize;
  }
}

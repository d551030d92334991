package dev.rocmloader.target;

import dev.rocmloader.target.internal.chips.Chip;
import dev.rocmloader.target.internal.chips.Figures;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a compiler needs to know about a chip: its instructions, registers, LDS and size.
 *
 * <p>A <em>multiprocessor</em> is the unit that holds a workgroup, as HIP counts them: a compute
 * unit, or on RDNA a workgroup processor of two compute units.
 */
public final class ArchInfo {
  private static final int KIB = 1024;

  private final TargetId target;

  /** Null on NVIDIA. */
  private final @Nullable Chip chip;

  private final Figures figures;

  private ArchInfo(TargetId target, Figures figures) {
    this.target = target;
    this.figures = figures;
    chip = target.isNvidia() ? null : Chip.nearest(target.processor());
  }

  /**
   * Returns the table's figures for a target. A chip that the table lacks gets those of its nearest
   * relative, and {@link #known()} is false.
   */
  public static ArchInfo of(TargetId target) {
    if (!target.target.namesChip()) {
      throw new IllegalArgumentException(
          "The target " + target + " has no figures. Name a chip, such as gfx942.");
    }
    return new ArchInfo(target, Figures.of(target.target));
  }

  /** Returns the target that this describes. */
  public TargetId target() {
    return target;
  }

  /** Returns false if the chip is not in the table, so that the figures are a relative's. */
  public boolean known() {
    return chip == null
        ? Figures.nvidiaSharedKib(target.target.capability()) != 0
        : chip.name.equals(target.processor());
  }

  /** Returns the optional instruction groups that the chip has; none on NVIDIA. */
  public Set<Feature> features() {
    Set<Feature> features = EnumSet.noneOf(Feature.class);
    for (Feature feature : Feature.values()) {
      if (has(feature)) {
        features.add(feature);
      }
    }
    return Collections.unmodifiableSet(features);
  }

  /** Returns whether the chip has a group of instructions. */
  public boolean has(Feature feature) {
    return chip != null && chip.has(feature);
  }

  /** Returns the scalar registers of one SIMD; 0 on NVIDIA. From gfx10 on they limit nothing. */
  public int sgprsPerSimd() {
    return chip == null ? 0 : 800;
  }

  /**
   * Returns the vector registers of one SIMD, per lane of a default-sized wave. AGPRs are included
   * where they share the register file.
   */
  public int vgprsPerSimd() {
    return chip == null ? 512 : chip.vgprsPerSimd;
  }

  /** Returns the most threads that a workgroup may have. */
  public int maxWorkgroupSize() {
    return 1024;
  }

  /** Returns the bytes of last-level cache on the chip's largest model, or 0 if unknown. */
  public long lastLevelCache() {
    return chip != null && known() ? (long) chip.cacheKib * KIB : 0;
  }

  /** Returns the number of threads in a wave, as compilers choose it by default. */
  public int waveSize() {
    return figures.waveSize();
  }

  /** Returns the most waves that one SIMD can hold. */
  public int wavesPerSimd() {
    return figures.wavesPerSimd();
  }

  /** Returns the number of SIMDs in a multiprocessor. */
  public int simdsPerMultiprocessor() {
    return figures.simdsPerMultiprocessor();
  }

  /** Returns the bytes of LDS that the workgroups on a multiprocessor share. */
  public int ldsPerMultiprocessor() {
    return figures.ldsPerMultiprocessor();
  }

  /** Returns the most bytes of LDS that one workgroup may use. */
  public int ldsPerWorkgroup() {
    return figures.ldsPerWorkgroup();
  }

  /** Returns the number of compute units. The table gives a low estimate for the chip. */
  public int computeUnits() {
    return figures.computeUnits();
  }

  /** Returns HIP's count of multiprocessors, which on RDNA are pairs of compute units. */
  public int multiprocessors() {
    return figures.multiprocessors();
  }

  /** Returns the number of compute dies. The table gives the most that the chip comes with. */
  public int xccs() {
    return figures.xccs();
  }

  /** Not API: loader-hip gives a device's own figures through this, in a type that is hidden. */
  @SuppressWarnings("exports")
  public ArchInfo with(Figures own) {
    return new ArchInfo(target, own);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ArchInfo that
        && target.equals(that.target)
        && figures.equals(that.figures);
  }

  @Override
  public int hashCode() {
    return target.hashCode() * 31 + figures.hashCode();
  }

  @Override
  public String toString() {
    return figures
        .toString()
        .replace("Figures[", "ArchInfo[" + target + ", features=" + features() + ", ");
  }
}

package dev.rocmloader.target;

import dev.rocmloader.target.internal.chips.Chip;

/** How many waves of a kernel an AMD chip runs at once, and which resource sets that number. */
public final class Occupancy {
  /** A resource that limits occupancy. */
  public enum Limit {
    /** Nothing: every wave slot is filled. */
    NONE,
    /** Vector registers, AGPRs included. */
    VGPRS,
    /** Scalar registers, before gfx10. */
    SGPRS,
    /** Static and dynamic LDS. */
    LDS,
    /** Whole workgroups of this size do not fill the wave slots, or run out of barriers. */
    WORKGROUP_SIZE
  }

  /** What an unknown SGPR count is taken to be. */
  private static final int MOST_SGPRS = 106;

  private final int wavesPerSimd;
  private final int maxWavesPerSimd;
  private final int workgroupsPerMultiprocessor;
  private final Limit limit;

  private Occupancy(ArchInfo arch, KernelInfo kernel, int blockSize, long lds) {
    Chip chip = Chip.nearest(arch.target().processor());
    boolean paired = chip.family.pairsComputeUnits() && arch.simdsPerMultiprocessor() >= 4;
    // Under -mcumode, each half of a workgroup processor is filled on its own.
    int units = paired && kernel.computeUnitMode() ? 2 : 1;
    int simds = arch.simdsPerMultiprocessor() / units;
    int barriers = paired && units == 1 ? 32 : 16;
    maxWavesPerSimd = arch.wavesPerSimd();

    int wavesPerGroup = divideUp(blockSize, kernel.waveSize());
    int groupsBySlots = maxWavesPerSimd * simds / wavesPerGroup;
    if (wavesPerGroup > 1) {
      groupsBySlots = Math.min(groupsBySlots, barriers);
    }
    int granule = chip.family.ldsGranule();
    long allocated = (lds + granule - 1) / granule * granule;
    long groupsByLds = arch.ldsPerMultiprocessor() / units / Math.max(1, allocated);
    int groups = (int) Math.min(groupsBySlots, groupsByLds);

    int byGroups = divideUp(groups * wavesPerGroup, simds);
    int byVgprs = chip.wavesByVgprs(kernel.vgprs(), kernel.waveSize());
    int bySgprs = chip.family.isGfx10OrLater() ? maxWavesPerSimd : wavesBySgprs(kernel);
    int byRegisters = Math.min(byVgprs, bySgprs);
    wavesPerSimd = Math.min(byGroups, byRegisters);
    workgroupsPerMultiprocessor =
        units * Math.min(groups, Math.min(byRegisters, maxWavesPerSimd) * simds / wavesPerGroup);

    if (wavesPerSimd == maxWavesPerSimd) {
      limit = Limit.NONE;
    } else if (wavesPerSimd == byRegisters) {
      limit = byVgprs <= bySgprs ? Limit.VGPRS : Limit.SGPRS;
    } else {
      boolean ldsCostsWaves = byGroups < divideUp(groupsBySlots * wavesPerGroup, simds);
      limit = ldsCostsWaves ? Limit.LDS : Limit.WORKGROUP_SIZE;
    }
  }

  /** Returns the occupancy of a launch with {@code blockSize} threads and no dynamic LDS. */
  public static Occupancy of(ArchInfo arch, KernelInfo kernel, int blockSize) {
    return of(arch, kernel, blockSize, 0);
  }

  /**
   * Returns the occupancy of a launch.
   *
   * @param blockSize the threads in a workgroup
   * @param dynamicLds the bytes of LDS that the launch adds to the kernel's own
   * @throws IllegalArgumentException if the kernel is for another chip, or the block or its LDS is
   *     more than the kernel or the chip allows
   */
  public static Occupancy of(ArchInfo arch, KernelInfo kernel, int blockSize, int dynamicLds) {
    String start =
        "Cannot compute the occupancy of " + kernel.name() + " on " + arch.target() + ": ";
    if (arch.target().isNvidia() || !kernel.target().runsOn(arch.target())) {
      throw new IllegalArgumentException(start + "it was compiled for " + kernel.target() + ".");
    }
    int largest = Math.min(kernel.maxWorkgroupSize(), arch.maxWorkgroupSize());
    if (blockSize < 1 || blockSize > largest) {
      throw new IllegalArgumentException(
          start + "the block size is " + blockSize + ", and must be 1 to " + largest + ".");
    }
    long lds = (long) kernel.lds() + dynamicLds;
    if (dynamicLds < 0 || lds > arch.ldsPerWorkgroup()) {
      throw new IllegalArgumentException(
          "%sit has %s bytes of static LDS and %s of dynamic, and a workgroup may use 0 to %s."
              .formatted(start, kernel.lds(), dynamicLds, arch.ldsPerWorkgroup()));
    }
    return new Occupancy(arch, kernel, blockSize, lds);
  }

  /** LLVM's steps for the 800 SGPRs of gfx8 and gfx9. */
  private static int wavesBySgprs(KernelInfo kernel) {
    int sgprs = kernel.sgprs().orElse(MOST_SGPRS);
    return sgprs <= 80 ? 10 : sgprs <= 88 ? 9 : sgprs <= 100 ? 8 : 7;
  }

  private static int divideUp(int value, int divisor) {
    return (int) (((long) value + divisor - 1) / divisor);
  }

  /**
   * Returns the waves on the fullest SIMD. Clang up to 22 reports more if LDS is the limit and is
   * not a whole number of the chip's allocation units.
   */
  public int wavesPerSimd() {
    return wavesPerSimd;
  }

  /** Returns the most waves that a SIMD of the chip can hold. */
  public int maxWavesPerSimd() {
    return maxWavesPerSimd;
  }

  /** Returns how many whole workgroups a multiprocessor holds at once. */
  public int workgroupsPerMultiprocessor() {
    return workgroupsPerMultiprocessor;
  }

  /** Returns the resource that sets {@link #wavesPerSimd()}; in a tie, the first in the enum. */
  public Limit limit() {
    return limit;
  }

  @Override
  public String toString() {
    return "%s of %s waves per SIMD%s"
        .formatted(
            wavesPerSimd, maxWavesPerSimd, limit == Limit.NONE ? "" : ", limited by " + limit);
  }
}

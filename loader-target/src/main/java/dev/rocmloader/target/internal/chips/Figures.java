package dev.rocmloader.target.internal.chips;

/** The figures of a chip that its device may know better than the table. ArchInfo explains them. */
public record Figures(
    int waveSize,
    int wavesPerSimd,
    int simdsPerMultiprocessor,
    int ldsPerMultiprocessor,
    int ldsPerWorkgroup,
    int computeUnits,
    int multiprocessors,
    int xccs) {
  private static final int KIB = 1024;

  /** The table's, for a target that names a chip. */
  public static Figures of(Target target) {
    return target.isNvidia() ? nvidia(target.capability()) : amd(Chip.nearest(target.processor));
  }

  private static Figures amd(Chip chip) {
    Family family = chip.family;
    return new Figures(
        family.waveSize,
        family.wavesPerSimd,
        4,
        family.ldsPerMultiprocessor(),
        family.ldsPerWorkgroup,
        (family.pairsComputeUnits() ? 2 : 1) * chip.multiprocessors,
        chip.multiprocessors,
        chip.xccs);
  }

  private static Figures nvidia(int capability) {
    int warps =
        switch (capability) {
          case 75 -> 32;
          case 86, 87, 88, 89 -> 48;
          default -> capability >= 110 ? 48 : 64;
        };
    int shared = nvidiaSharedKib(capability);
    // A workgroup gets more than 48 KiB only if its kernel opts in.
    return new Figures(32, warps / 4, 4, (shared == 0 ? 64 : shared) * KIB, 48 * KIB, 1, 1, 1);
  }

  /** Shared memory per multiprocessor, or 0 for a compute capability that is not listed. */
  public static int nvidiaSharedKib(int capability) {
    return switch (capability) {
      case 75 -> 64;
      case 70, 72 -> 96;
      case 86, 89, 120, 121 -> 100;
      case 80, 87 -> 164;
      case 90, 100, 103, 110 -> 228;
      default -> 0;
    };
  }
}

package dev.rocmloader.simulator.internal;

import java.util.List;

/**
 * A typical product built on a chip: what a simulated GPU is like until an option says otherwise.
 *
 * @param chip the processor's name
 * @param computeUnits as the driver counts them, so not in pairs
 * @param xccs dies with a command processor of their own
 * @param memoryGib the size of device memory
 * @param integrated whether the GPU is part of a CPU
 */
record Board(String chip, int computeUnits, int xccs, int memoryGib, boolean integrated) {
  static final List<Board> KNOWN =
      List.of(
          discrete("gfx900", 64, 16),
          discrete("gfx906", 60, 32),
          discrete("gfx908", 120, 32),
          discrete("gfx90a", 104, 64),
          integrated("gfx90c", 8),
          new Board("gfx942", 304, 8, 192, false),
          new Board("gfx950", 256, 8, 288, false),
          discrete("gfx1010", 40, 8),
          discrete("gfx1011", 36, 8),
          discrete("gfx1012", 22, 8),
          discrete("gfx1030", 80, 16),
          discrete("gfx1031", 40, 12),
          discrete("gfx1032", 32, 8),
          integrated("gfx1033", 8),
          discrete("gfx1034", 16, 4),
          integrated("gfx1035", 12),
          integrated("gfx1036", 2),
          discrete("gfx1100", 96, 24),
          discrete("gfx1101", 60, 16),
          discrete("gfx1102", 32, 8),
          integrated("gfx1103", 12),
          integrated("gfx1150", 16),
          integrated("gfx1151", 40),
          integrated("gfx1152", 8),
          integrated("gfx1153", 4),
          discrete("gfx1200", 32, 16),
          discrete("gfx1201", 64, 16));

  static Board discrete(String chip, int computeUnits, int memoryGib) {
    return new Board(chip, computeUnits, 1, memoryGib, false);
  }

  private static Board integrated(String chip, int computeUnits) {
    return new Board(chip, computeUnits, 1, 2, true);
  }

  int major() {
    return Integer.parseInt(chip.substring("gfx".length(), chip.length() - 2));
  }

  /** The driver's {@code gfx_target_version}: 90010 for gfx90a. */
  int targetVersion() {
    int minor = Character.digit(chip.charAt(chip.length() - 2), 16);
    int stepping = Character.digit(chip.charAt(chip.length() - 1), 16);
    return major() * 10_000 + minor * 100 + stepping;
  }

  boolean isRdna() {
    return major() >= 10;
  }

  boolean hasSramEcc() {
    return !isRdna() && !integrated && targetVersion() >= 90006;
  }

  int wavesPerSimd() {
    if (isRdna()) {
      return targetVersion() < 100300 ? 20 : 16;
    }
    return integrated || targetVersion() < 90010 ? 10 : 8;
  }

  int ldsKib() {
    return chip.equals("gfx950") ? 160 : 64;
  }

  /** The amdgpu driver's family number. */
  int family() {
    return switch (major()) {
      case 9 -> 141;
      case 10 -> 143;
      case 11 -> 145;
      default -> 152;
    };
  }
}

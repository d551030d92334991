package dev.rocmloader.emulator.internal.chips;

import static dev.rocmloader.emulator.internal.chips.Generation.CDNA2;
import static dev.rocmloader.emulator.internal.chips.Generation.CDNA3;
import static dev.rocmloader.emulator.internal.chips.Generation.CDNA4;
import static dev.rocmloader.emulator.internal.chips.Generation.RDNA2;
import static dev.rocmloader.emulator.internal.chips.Generation.RDNA3;
import static dev.rocmloader.emulator.internal.chips.Generation.RDNA4;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A chip whose code the emulator runs. */
public record Chip(String name, Generation generation) {
  public static final List<Chip> ALL =
      List.of(
          new Chip("gfx90a", CDNA2),
          new Chip("gfx942", CDNA3),
          new Chip("gfx950", CDNA4),
          new Chip("gfx1030", RDNA2),
          new Chip("gfx1031", RDNA2),
          new Chip("gfx1032", RDNA2),
          new Chip("gfx1034", RDNA2),
          new Chip("gfx1035", RDNA2),
          new Chip("gfx1036", RDNA2),
          new Chip("gfx1100", RDNA3),
          new Chip("gfx1101", RDNA3),
          new Chip("gfx1102", RDNA3),
          new Chip("gfx1103", RDNA3),
          new Chip("gfx1150", RDNA3),
          new Chip("gfx1151", RDNA3),
          new Chip("gfx1200", RDNA4),
          new Chip("gfx1201", RDNA4));

  public static @Nullable Chip named(String name) {
    for (Chip chip : ALL) {
      if (chip.name.equals(name)) {
        return chip;
      }
    }
    return null;
  }

  /** How many waves with so many vector registers one SIMD holds. */
  public int wavesPerSimd(int registers, int waveSize) {
    boolean large = generation == RDNA4 || List.of("gfx1100", "gfx1101", "gfx1151").contains(name);
    int total = generation.isCdna() ? 512 : (large ? 1536 : 1024) * 32 / waveSize;
    int granule = total / 64;
    return 64 / ((registers + granule - 1) / granule);
  }
}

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
public record EmulatedChip(String name, Generation generation) {
  public static final List<EmulatedChip> ALL =
      List.of(
          new EmulatedChip("gfx90a", CDNA2),
          new EmulatedChip("gfx942", CDNA3),
          new EmulatedChip("gfx950", CDNA4),
          new EmulatedChip("gfx1030", RDNA2),
          new EmulatedChip("gfx1031", RDNA2),
          new EmulatedChip("gfx1032", RDNA2),
          new EmulatedChip("gfx1034", RDNA2),
          new EmulatedChip("gfx1035", RDNA2),
          new EmulatedChip("gfx1036", RDNA2),
          new EmulatedChip("gfx1100", RDNA3),
          new EmulatedChip("gfx1101", RDNA3),
          new EmulatedChip("gfx1102", RDNA3),
          new EmulatedChip("gfx1103", RDNA3),
          new EmulatedChip("gfx1150", RDNA3),
          new EmulatedChip("gfx1151", RDNA3),
          new EmulatedChip("gfx1200", RDNA4),
          new EmulatedChip("gfx1201", RDNA4));

  public static @Nullable EmulatedChip named(String name) {
    return ALL.stream().filter(chip -> chip.name.equals(name)).findAny().orElse(null);
  }

  /** How many waves with so many vector registers one SIMD holds. */
  public int wavesPerSimd(int registers, int waveSize) {
    boolean large = generation == RDNA4 || List.of("gfx1100", "gfx1101", "gfx1151").contains(name);
    int total = generation.isCdna() ? 512 : (large ? 1536 : 1024) * 32 / waveSize;
    int granule = total / 64;
    return 64 / ((registers + granule - 1) / granule);
  }
}

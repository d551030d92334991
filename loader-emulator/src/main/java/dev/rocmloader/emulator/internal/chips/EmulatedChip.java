package dev.rocmloader.emulator.internal.chips;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A chip whose code the emulator runs. */
public record EmulatedChip(String name, Generation generation) {
  public static final List<EmulatedChip> ALL =
      Stream.of(
              of(Generation.CDNA1, "900 906 908 90c"),
              of(Generation.CDNA2, "90a"),
              of(Generation.CDNA3, "942"),
              of(Generation.CDNA4, "950"),
              of(Generation.RDNA2, "1010 1011 1012 1030 1031 1032 1033 1034 1035 1036"),
              of(Generation.RDNA3, "1100 1101 1102 1103 1150 1151 1152 1153"),
              of(Generation.RDNA4, "1200 1201"))
          .flatMap(chips -> chips)
          .toList();

  private static final Set<String> DROPPING =
      Set.of(
          "gfx908", "gfx90a", "gfx1010", "gfx1011", "gfx1012", "gfx1030", "gfx1031", "gfx1032",
          "gfx1034", "gfx1100", "gfx1101", "gfx1102");

  private static Stream<EmulatedChip> of(Generation generation, String numbers) {
    return Stream.of(numbers.split(" ", -1))
        .map(each -> new EmulatedChip("gfx" + each, generation));
  }

  public static @Nullable EmulatedChip named(String name) {
    return ALL.stream().filter(chip -> chip.name.equals(name)).findAny().orElse(null);
  }

  /** Whether its float atomics need coarse-grained memory. Those that are part of a CPU may not. */
  public boolean dropsFloatAtomics() {
    return DROPPING.contains(name);
  }

  /** How many vector registers one step in a kernel's descriptor stands for. */
  public int registerStep(int waveSize) {
    return waveSize == 32 || (generation.isCdna() && generation != Generation.CDNA1) ? 8 : 4;
  }

  /** How many waves with so many vector registers one SIMD holds. */
  public int wavesPerSimd(int registers, int waveSize) {
    boolean large =
        generation == Generation.RDNA4 || List.of("gfx1100", "gfx1101", "gfx1151").contains(name);
    int total =
        generation.isCdna() ? 64 * registerStep(waveSize) : (large ? 1536 : 1024) * 32 / waveSize;
    int granule = total / (name.startsWith("gfx101") ? 128 : 64);
    return total / granule / ((registers + granule - 1) / granule);
  }
}

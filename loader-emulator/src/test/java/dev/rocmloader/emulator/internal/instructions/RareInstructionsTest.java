package dev.rocmloader.emulator.internal.instructions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.emulator.internal.chips.Generation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** What compilers seldom emit, held to results that were worked out from AMD's manuals. */
class RareInstructionsTest {
  @ParameterizedTest(name = "{0}: {2}")
  @CsvFileSource(resources = "rare-instructions.txt", delimiter = ';')
  void itGives(Generation generation, String before, String instructions, String after) {
    OneWave wave = new OneWave(generation).with(before).run(instructions);
    for (String each : after.split(" +")) {
      String[] sides = each.split("=");
      assertThat(wave.hex(sides[0]))
          .as(sides[0])
          .isEqualTo("%08x".formatted(Long.parseLong(sides[1], 16)));
    }
  }
}

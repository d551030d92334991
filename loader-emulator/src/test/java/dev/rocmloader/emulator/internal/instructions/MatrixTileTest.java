package dev.rocmloader.emulator.internal.instructions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.Lds;
import dev.rocmloader.emulator.internal.operands.SmallFloat;
import dev.rocmloader.emulator.internal.wave.Temporaries;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fast way must give the bits of the general one, or leave the product to that. */
class MatrixTileTest {
  private static final int FACTORS = 16;
  private static final int RESULTS = 16;
  private static final int RUNS = 300;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          RDNA3 | 32 | v_wmma_f32_16x16x16_f16 v[16:23], v[0:7], v[8:15], v[16:23]
          RDNA3 | 32 | v_wmma_f32_16x16x16_bf16 v[16:23], v[0:7], v[8:15], v[16:23]
          RDNA3 | 64 | v_wmma_f32_16x16x16_f16 v[16:19], v[0:7], v[8:15], v[20:23]
          RDNA3 | 32 | v_wmma_f32_16x16x16_f16 v[16:23], v[0:7], v[8:15], 0
          CDNA3 | 64 | v_mfma_f32_16x16x16_f16 v[16:19], v[0:1], v[2:3], v[16:19]
          CDNA3 | 64 | v_mfma_f32_16x16x16_bf16 v[16:19], v[0:1], v[2:3], 0
          CDNA3 | 64 | v_mfma_f32_32x32x8_f16 v[16:31], v[0:1], v[2:3], v[16:31]
          CDNA3 | 64 | v_mfma_f32_32x32x8_bf16 v[16:31], v[0:1], v[2:3], v[16:31]
          """)
  void givesTheSameBits(Generation generation, int size, String line) {
    MatrixProducts product = (MatrixProducts) InstructionSet.translate(line, 0, generation);
    SmallFloat format = line.contains("bf16") ? SmallFloat.BFLOAT : SmallFloat.HALF;
    int tiled = 0;
    for (int seed = 0; seed < RUNS; seed++) {
      Wave wave = wave(new Random(seed), size, format, generation == Generation.RDNA3);
      Wave general = wave.copy(wave.lds);
      product.multiply(general);
      if (product.multiplyAsTile(wave)) {
        tiled++;
      } else {
        product.multiply(wave);
      }
      for (int register = FACTORS; register < FACTORS + RESULTS; register++) {
        assertThat(wave.read(register)).as("seed %d", seed).isEqualTo(general.read(register));
      }
    }
    assertThat(tiled).isBetween(RUNS / 3, RUNS - 10);
  }

  private static Wave wave(Random random, int size, SmallFloat format, boolean repeats) {
    Wave wave = new Wave(size, new GlobalMemory(address -> null), new Lds(0), 0, new Temporaries());
    Numbers factors = Numbers.draw(random, format == SmallFloat.HALF ? 15 : 33);
    Numbers addends = Numbers.draw(random, random.nextBoolean() ? 20 : 100);
    boolean same = repeats && random.nextInt(20) != 0;
    for (int register = 0; register < FACTORS; register++) {
      int[] lanes = wave.vector(register);
      Arrays.setAll(
          lanes,
          lane ->
              same && lane >= 16
                  ? lanes[lane - 16]
                  : format.bits(factors.next(), 0) << 16 | format.bits(factors.next(), 0));
    }
    for (int register = FACTORS; register < FACTORS + RESULTS; register++) {
      Arrays.setAll(
          wave.vector(register), lane -> Float.floatToRawIntBits((float) addends.next() + 0f));
    }
    if (random.nextInt(8) == 0) {
      int[] odd = {0x7f80_7c00, 0x8000_0000, 0x7fc0_7e00, 1};
      Arrays.fill(wave.vector(random.nextBoolean() ? 0 : FACTORS), odd[random.nextInt(odd.length)]);
    }
    return wave;
  }

  /** Few digits make for ties and sums that cancel, and many zeros for steps without a top. */
  private record Numbers(Random random, int least, int spread, int digits, int zeros) {
    static Numbers draw(Random random, int most) {
      int spread = 1 + random.nextInt(most);
      int least = random.nextInt(2 * most - spread) - most - (most == 15 ? random.nextInt(8) : 0);
      return new Numbers(random, least, spread, 1 + random.nextInt(24), random.nextInt(4));
    }

    double next() {
      double size = 1 + Math.scalb((double) random.nextInt(1 << (digits - 1)), 1 - digits);
      double value = Math.scalb(size, least + random.nextInt(spread));
      return (random.nextInt(4) < zeros ? 0 : value) * (random.nextBoolean() ? 1 : -1);
    }
  }
}

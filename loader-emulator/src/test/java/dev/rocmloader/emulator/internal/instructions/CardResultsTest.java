package dev.rocmloader.emulator.internal.instructions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.operands.Type;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Sums as real cards gave them: a W7900, an R9700 and an MI300X. AMD published the figures in
 * ROCm/rocm-systems, with the tests of rocjitsu.
 */
class CardResultsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      textBlock =
          """
          RDNA3 v_dot2_f32_f16 48004200 44004800 bf800000 425c0001
          RDNA3 v_dot2_f32_f16 3c00bc00 3c003c00 3f800000 3f7fffff
          RDNA3 v_dot2_f32_f16 3c003c00 3c003c00 c0000000 34000000
          RDNA3 v_dot2_f32_f16 4800c800 48004800 3f800000 3f7fffc0
          RDNA3 v_dot2_f32_f16 3c00bc00 3c000000 00000000 3f7fffff
          RDNA3 v_dot2_f32_f16 3c003c00 3c000000 80000000 3f800001
          RDNA3 v_dot2_f32_f16 80008000 3c003c00 00800000 00800000
          RDNA3 v_dot2_f32_f16 00000001 3c008001 00000000 a7880000
          RDNA3 v_dot2_f32_f16 058ef3f3 2b241c4a b8eed486 c2886106
          RDNA3 v_dot2_f32_f16 cd6c4d6c 78af78af 00000000 bd000000
          RDNA3 v_dot2_f32_f16 84950495 3d283d28 80000000 2c800000
          RDNA3 v_dot2_f32_f16 8000fc00 04013c00 00800000 ff800000
          RDNA3 v_dot2_f32_bf16 3f804000 3f803f80 c0000000 3f800002
          RDNA3 v_dot2_f32_bf16 00800000 3f808000 00000001 00000000
          RDNA3 v_dot2_f32_bf16 00000001 3f804980 00000000 00000000
          RDNA3 v_dot2_f32_bf16 00800080 3f003f00 00000000 00800000
          RDNA3 v_dot2_f32_bf16 ff7f7f7f 7f7f7f7f 00000000 ff800000
          RDNA3 v_dot2_f32_bf16 c395629b d9633359 dc60025c 5d504185
          RDNA3 v_dot2_f32_bf16 ce354e35 7bfd7bfd 00000000 fe000000
          RDNA3 v_dot2_f32_bf16 afb72fb7 0d170d17 00000000 00000000
          RDNA4 v_dot4_f32_fp8_fp8 00000000 38383838 80000000 00000000
          RDNA4 v_dot4_f32_fp8_fp8 8ce4e56e 196c840a b45d9f7c c58feb44
          RDNA4 v_dot4_f32_fp8_fp8 95cff4cc 019e6d87 49f39990 49f12997
          RDNA4 v_dot4_f32_fp8_fp8 491f743c 548c59f0 29f4f309 454f5ff4
          RDNA4 v_dot4_f32_fp8_bf8 faa13c0c 793a811c 0a3ba790 cb480001
          RDNA4 v_dot4_f32_fp8_bf8 eccb224a 98c6e76b c15f0abe 4689f67e
          RDNA4 v_dot4_f32_fp8_bf8 c532e112 bb0d5eda 0a14c091 c65812a0
          RDNA4 v_dot4_f32_bf8_fp8 c532e112 bb0d5eda 0a14c091 c68bf245
          RDNA4 v_dot4_f32_bf8_fp8 7b4acc9f 79fe8393 981a5df5 4b7beb00
          RDNA4 v_dot4_f32_bf8_bf8 152852f6 f1a534ed b02f5151 4cefffff
          RDNA4 v_dot4_f32_bf8_bf8 b4d32ce7 f8bb2c40 3b5f39f9 4591880e
          RDNA4 v_dot4_f32_bf8_bf8 8ce4e56e 196c840a b45d9f7c ca7ffffd
          RDNA4 v_dot4_f32_bf8_bf8 1ee3f168 7916e0ef 04611f2a cb0fff12
          """)
  void aDotProduct(Generation generation, String name, String a, String b, String c, String d) {
    OneWave wave = new OneWave(generation).with("v0=%s v1=%s v2=%s".formatted(a, b, c));
    assertThat(wave.run(name + " v3, v0, v1, v2").hex("v3")).isEqualTo(d);
  }

  /** Each has a row of A, a column of B, the addend and the result, all as floats. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "f16;f16;"
            + "3e9c4000 3ed32000 3f694000 bd542000 3f116000 3f168000 be1a6000 bc804000 3f6a2000 "
            + "bf5fe000 bf5b4000 3e450000 bea7c000 3f0ec000 bea16000 3f332000 3ed7cc17 be8b4426 ",
        "f16;f16;"
            + "c4800000 44800000 bf000000 44800000 40400000 3f800000 3f802000 c0400000 bf802000 "
            + "c4800000 3f800000 44800000 3f000000 80000000 3f000000 c4800000 ba800000 45801380 ",
        "f16;f16;"
            + "44800000 bf802000 ba800000 c4800000 ba800000 3f000000 bf400000 80000000 bf000000 "
            + "3f400000 bf800000 bf400000 ba800000 3a800000 c4800000 c4800000 3f800000 bf400000 "
            + "bf800000 c4800000 00000000 80000000 bf000000 3a800000 ba800000 3f802000 bf400000 "
            + "bf802000 3f400000 3f000000 bf400000 00000000 bf802000 49803812 ",
        "bf16;bf16;"
            + "ce100000 35870000 a5cc0000 22940000 5cc40000 25620000 5bbc0000 d42f0000 cf8a0000 "
            + "b92b0000 4af00000 d7240000 41650000 a8e40000 c5670000 d1220000 c1c28f9f 65dcd64f ",
        "bf8;fp8;"
            + "c6000000 c7200000 47400000 3a200000 bb000000 42400000 c0600000 3ac00000 41000000 "
            + "c4a00000 38c00000 be600000 c1000000 b7c00000 39600000 bf400000 39600000 00000000 "
            + "c1600000 45000000 ba000000 c0600000 c6400000 c6a00000 b8e00000 39e00000 bd000000 "
            + "3ac00000 45800000 45600000 c5600000 3ce00000 43300000 40a00000 bfd00000 bf900000 "
            + "3fb00000 c2500000 3cd00000 3dc00000 42300000 41500000 3e600000 bd100000 bf200000 "
            + "bfc00000 c2900000 3f800000 bf200000 40000000 40a00000 42700000 3e700000 c0e00000 "
            + "3fe00000 3d500000 bde00000 3e000000 3fd00000 bd100000 43700000 bd100000 3d100000 "
            + "3c200000 3e87cadf c921a950 ",
      })
  void aMatrixProductOnCdna3(String left, String right, String words) {
    int[] bits =
        Arrays.stream(words.split(" "))
            .mapToInt(each -> Integer.parseUnsignedInt(each, 16))
            .toArray();
    int depth = bits.length / 2 - 1;
    boolean tiny = left.endsWith("8");
    int side = depth == (tiny ? 32 : 16) ? 16 : 32;
    OneWave wave = new OneWave(Generation.CDNA3);
    for (int factor = 0; factor < 2; factor++) {
      String type = factor == 0 ? left : right;
      int size = tiny ? 8 : 16;
      for (int k = 0; k < depth; k++) {
        double value = Float.intBitsToFloat(bits[factor * depth + k]);
        long element =
            tiny
                ? TinyFloat.named(type, Generation.CDNA3).bits(value, 0)
                : Type.in(type).get(0).encode(Type.value(value));
        int at = k * size;
        wave.wave.vector(2 * factor + at / 32 % 2)[at / 64 * side] |= (int) element << at;
      }
    }
    wave.wave.vector(4)[0] = bits[2 * depth];
    wave.run(
        "v_mfma_f32_%1$sx%1$sx%2$s_%3$s v[4:19], v[0:1], v[2:3], v[4:19]"
            .formatted(side, depth, tiny ? left + '_' + right : left));
    assertThat(wave.wave.vector(4)[0]).isEqualTo(bits[2 * depth + 1]);
  }
}

package dev.rocmloader.emulator.internal.instructions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.Lds;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Temporaries;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstructionSetTest {
  private static final int KEEPS_SUBNORMALS = 0xf0;

  private final Wave wave =
      new Wave(64, new GlobalMemory(address -> null), new Lds(0), 0, new Temporaries());

  InstructionSetTest() {
    wave.setMask(Wave.EXEC, -1);
    wave.mode = KEEPS_SUBNORMALS;
  }

  private static List<Instruction> program(Generation generation, String lines) {
    return lines.lines().map(line -> InstructionSet.translate(line, 0, generation)).toList();
  }

  private void run(List<Instruction> program) {
    program.forEach(instruction -> instruction.execute(wave));
  }

  @Test
  void theCompilersDivisionOfFloatsIsCorrectlyRounded() {
    List<Instruction> program =
        program(
            Generation.CDNA3,
            """
            v_div_scale_f32 v2, s[0:1], v1, v1, v0
            v_rcp_f32_e32 v3, v2
            v_div_scale_f32 v4, vcc, v0, v1, v0
            v_fma_f32 v5, -v2, v3, 1.0
            v_fmac_f32_e32 v3, v5, v3
            v_mul_f32_e32 v5, v4, v3
            v_fma_f32 v6, -v2, v5, v4
            v_fmac_f32_e32 v5, v6, v3
            v_fma_f32 v2, -v2, v5, v4
            v_div_fmas_f32 v2, v2, v3, v5
            v_div_fixup_f32 v2, v2, v1, v0""");
    Random random = new Random(1);
    float[] expected = new float[64];
    float[] actual = new float[64];
    for (int round = 0; round < 20_000; round++) {
      Arrays.setAll(wave.vector(0), lane -> (int) (extreme(random, 23) >> 32));
      Arrays.setAll(wave.vector(1), lane -> (int) (extreme(random, 23) >> 32));
      run(program);
      for (int lane = 0; lane < 64; lane++) {
        expected[lane] =
            Float.intBitsToFloat(wave.vector(0)[lane]) / Float.intBitsToFloat(wave.vector(1)[lane]);
        actual[lane] = Float.intBitsToFloat(wave.vector(2)[lane]);
      }
      assertThat(actual).isEqualTo(expected);
    }
  }

  @Test
  void theCompilersDivisionOfDoublesIsCorrectlyRounded() {
    List<Instruction> program =
        program(
            Generation.CDNA3,
            """
            v_div_scale_f64 v[4:5], s[0:1], v[2:3], v[2:3], v[0:1]
            v_rcp_f64_e32 v[6:7], v[4:5]
            v_div_scale_f64 v[8:9], vcc, v[0:1], v[2:3], v[0:1]
            v_fma_f64 v[10:11], -v[4:5], v[6:7], 1.0
            v_fmac_f64_e32 v[6:7], v[6:7], v[10:11]
            v_fma_f64 v[10:11], -v[4:5], v[6:7], 1.0
            v_fmac_f64_e32 v[6:7], v[6:7], v[10:11]
            v_mul_f64 v[10:11], v[8:9], v[6:7]
            v_fma_f64 v[4:5], -v[4:5], v[10:11], v[8:9]
            v_div_fmas_f64 v[4:5], v[4:5], v[6:7], v[10:11]
            v_div_fixup_f64 v[4:5], v[4:5], v[2:3], v[0:1]""");
    Random random = new Random(2);
    double[] expected = new double[64];
    double[] actual = new double[64];
    for (int round = 0; round < 10_000; round++) {
      for (int i = 0; i < 128; i++) {
        long bits = extreme(random, 52);
        wave.vector(i / 64 * 2)[i % 64] = (int) bits;
        wave.vector(i / 64 * 2 + 1)[i % 64] = (int) (bits >> 32);
      }
      run(program);
      Arrays.setAll(expected, lane -> pair(0, lane) / pair(2, lane));
      Arrays.setAll(actual, lane -> pair(4, lane));
      assertThat(actual).isEqualTo(expected);
    }
  }

  /** A float's bits, at the top of 64, often with an extreme exponent or a plain fraction. */
  private static long extreme(Random random, int fractionBits) {
    int exponentBits = fractionBits == 52 ? 11 : 8;
    int most = (1 << exponentBits) - 1;
    long[] exponents = {
      random.nextInt(most),
      random.nextInt(4),
      most - random.nextInt(4),
      most / 2 + random.nextInt(-30, 30)
    };
    long[] fractions = {
      random.nextLong(),
      random.nextLong(),
      random.nextLong() << 60,
      -1,
      random.nextLong() >>> random.nextInt(64)
    };
    return random.nextLong(2) << 63
        | exponents[random.nextInt(exponents.length)] << (63 - exponentBits)
        | fractions[random.nextInt(fractions.length)] >>> (exponentBits + 1);
  }

  private double pair(int register, int lane) {
    return Double.longBitsToDouble(
        Integer.toUnsignedLong(wave.vector(register)[lane])
            | (long) wave.vector(register + 1)[lane] << 32);
  }

  @ParameterizedTest
  @CsvSource({"CDNA2,0x00000003", "RDNA2,0x12340003"})
  void aShortResultClearsTheUpperHalfOnlyOnCdna(Generation generation, int expected) {
    wave.vector(0)[0] = 0x1234_0001;
    run(program(generation, "v_max_u16_e32 v0, 3, v0"));
    assertThat(wave.vector(0)[0]).isEqualTo(expected);
  }

  @Test
  void aHalfThatTheTextLeavesOutIsTakenFromTheEncoding() {
    wave.vector(1)[0] = 0x4000_3c00; // 2 and 1
    // As LLVM 22 encodes v_add_f16 v0.h, v1.h, v1.l for gfx1201, and then prints it.
    InstructionSet.translate("v_add_f16_e64 v0, v1, v1", 0xd532_4800, Generation.RDNA4)
        .execute(wave);
    assertThat(wave.vector(0)[0]).isEqualTo(0x4200_0000);
  }

  @Test
  void aComparisonOfHalvesNarrowsExec() {
    wave.vector(0)[3] = 0x4000_0000;
    run(program(Generation.RDNA3, "v_cmpx_lt_f16_e64 1.0, |v0.h| op_sel:[0,1]"));
    assertThat(wave.exec()).isEqualTo(1 << 3);
  }

  @Test
  void bothHalvesOfADualInstructionReadFirst() {
    wave.vector(0)[0] = 5;
    run(program(Generation.RDNA3, "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0"));
    assertThat(List.of(wave.vector(0)[0], wave.vector(1)[0])).containsExactly(0, 5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          v_frobnicate_b32 v0, v1; the instruction v_frobnicate_b32
          v_add_f32_e64 v0, v1, v2 sparkle:1; the modifier sparkle
          v_add_f32_e64 v0, v1, v2 op_sel:[1,0,0]; the modifier op_sel
          v_add_f32_e64 v0, v1, v2, v3; the operand v3
          v_add_f32_e64 v0, v1; with 2 operands
          v_mov_b32_e32 v0, src_lds_direct; the operand src_lds_direct
          ds_read_b32 v0, v1 offset:far; the value "far"
          v_mov_b32_dpp v0, v1 quad_perm:[0,x,2,3]; the value "x"
          v_mov_b32_e32 v0, 99999999999999999999; the value "99999999999999999999"
          global_atomic_add v0; with 1 operands
          ds_add_u32 v0, v1 gds; the modifier gds
          buffer_load_dword v0, v1, s[0:3], 0 offen tfe; the modifier tfe
          s_getreg_b32 s0, hwreg(HW_REG_TRAPSTS); the hardware register TRAPSTS
          """)
  void whatIsNotKnownIsRefusedByName(String text, String named) {
    assertThatThrownBy(() -> program(Generation.CDNA3, text))
        .isInstanceOf(KernelFault.class)
        .hasMessageContaining(named);
  }

  @Test
  void aRoundingModeIsObeyedOrRefused() {
    wave.vector(1)[0] = Float.floatToRawIntBits(1.0001f);
    run(program(Generation.RDNA3, "s_round_mode 0x5\nv_cvt_f16_f32_e32 v0.l, v1"));
    assertThat(wave.vector(0)[0]).isEqualTo(0x3c01);
    assertThatThrownBy(() -> run(program(Generation.RDNA3, "v_div_fmas_f32 v0, v1, v1, v1")))
        .hasMessageContaining("rounding mode");
  }
}

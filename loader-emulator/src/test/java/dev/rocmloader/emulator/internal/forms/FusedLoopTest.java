package dev.rocmloader.emulator.internal.forms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.instructions.InstructionSet;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.Lds;
import dev.rocmloader.emulator.internal.wave.Temporaries;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A hot operation must do just what a cold one does. */
class FusedLoopTest {
  private static final int KEEPS_SUBNORMALS = 0xf0;
  private static final int ROUNDS_UP = 1;
  private static final int REGISTERS = 8;
  private static final int[] EDGES = {
    0, 1, -1, 31, 32, 0x8000, 0x7f80_0000, 0x8000_0000, 0x0080_0000, 0x3f80_0000, 0x807f_ffff
  };

  @ParameterizedTest
  @ValueSource(
      strings = {
        "v_mov_b32_e32 v0, s2",
        "v_mov_b32_e32 v0, v1",
        "v_mov_b64_e32 v[0:1], v[1:2]",
        "v_add_u32_e32 v0, v0, v1",
        "v_sub_u32_e64 v0, v1, v2 clamp",
        "v_add_i32 v0, v1, v2 clamp",
        "v_add_co_u32_e32 v0, vcc, s2, v1",
        "v_addc_co_u32_e32 v0, vcc, v1, v2, vcc",
        "v_subb_co_u32_e64 v0, s[2:3], s2, v2, s[2:3]",
        "v_mad_u64_u32 v[0:1], s[2:3], v1, v0, v[2:3]",
        "v_mad_i64_i32 v[0:1], s[2:3], v1, s4, 0",
        "v_mul_hi_i32 v0, v1, v2",
        "v_mul_i32_i24_e32 v0, v1, v2",
        "v_min3_i32 v0, v1, -3, v2",
        "v_max_u32_e32 v0, v1, v2",
        "v_lshlrev_b64 v[1:2], v0, v[0:1]",
        "v_ashrrev_i32_e32 v0, 31, v1",
        "v_bfe_u32 v0, v1, 10, 10",
        "v_cndmask_b32_e32 v0, v1, v2, vcc",
        "v_cndmask_b32_e64 v0, -v1, |v2|, s[2:3]",
        "v_cmp_lt_i32_e32 vcc, s2, v1",
        "v_cmp_ge_u64_e64 s[2:3], v[0:1], v[2:3]",
        "v_cmp_ngt_f32_e64 s[2:3], -v0, |v1|",
        "v_cmp_class_f32_e32 vcc, v0, v1",
        "v_add_f32_e64 v0, -v1, |v2| clamp mul:2",
        "v_fmac_f32_e32 v0, v1, v2",
        "v_fma_f64 v[0:1], v[2:3], -v[4:5], 1.0",
        "v_mul_f16_e32 v0, v1, v2",
        "v_fma_mixhi_f16 v0, v1, v2, v3 op_sel:[1,0,0] op_sel_hi:[1,1,0]",
        "v_cvt_f32_i32_e32 v0, v1",
        "v_cvt_u32_f64_e32 v0, v[0:1]",
        "v_cvt_f16_f32_e32 v0, v1",
        "v_add_u16_e32 v0, v1, v2",
        "v_cvt_i32_f32_e32 v0, v1",
        "v_cvt_u32_f32_e32 v0, v1",
        "v_rcp_f32_e64 v0, -|v1|",
        "v_mul_i32_i24_e32 v0, v1, v2",
        "v_mad_i16 v0, v1, v2, v3",
        "v_add_f16_e64 v0, -v1, |v2|",
        "v_cvt_f32_f16_e32 v0, v1",
        "v_add_f16_sdwa v0, v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE"
            + " src0_sel:WORD_1 src1_sel:DWORD",
        "v_max_i32_sdwa v0, sext(v1), v2 dst_sel:WORD_0 dst_unused:UNUSED_PAD"
            + " src0_sel:BYTE_1 src1_sel:WORD_1",
        "v_max_i16_sdwa v0, sext(v1), v2 dst_sel:DWORD dst_unused:UNUSED_PAD"
            + " src0_sel:BYTE_3 src1_sel:WORD_1",
        "v_add_u32_sdwa v0, sext(v1), v2 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE"
            + " src0_sel:BYTE_2 src1_sel:WORD_1",
        "v_add_u32_dpp v0, v0, v1 row_shr:3 row_mask:0xd bank_mask:0xe",
        "v_mov_b32_dpp v0, v0 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1"
      })
  void givesTheSameRegisters(String line) {
    for (int mode : new int[] {KEEPS_SUBNORMALS, 0}) {
      LaneOperation hot = translate(line);
      assertThat(hot.count(mode, false, HotShapes.LANES)).isTrue();
      assertThat(hot.count(mode, true, HotShapes.LANES)).isTrue();
      Random random = new Random(mode);
      for (long exec : new long[] {-1, 0xffff_ffffL, 7, 0, 1L << 63, random.nextLong(), -2}) {
        long seed = random.nextLong();
        assertThat(after(hot, wave(seed, exec, mode)))
            .as("lanes %x in mode %x", exec, mode)
            .isDeepEqualTo(after(translate(line), wave(seed, exec, mode)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s_mov_b32 s0, -1",
        "s_mov_b64 s[0:1], -2",
        "s_movk_i32 s0, 0x8000",
        "s_sext_i32_i8 s0, s1",
        "s_add_i32 s0, s0, s1",
        "s_addc_u32 s0, s1, 0x80000000",
        "s_addk_i32 s0, 0xffff",
        "s_ashr_i64 s[0:1], s[2:3], s4",
        "s_bfe_i32 s0, s1, s2",
        "s_cselect_b64 s[0:1], exec, 0",
        "s_mul_hi_i32 s0, s1, s2",
        "s_min_u32 s0, s1, s2",
        "s_pack_lh_b32_b16 s0, s1, s2",
        "s_cmp_lt_i32 s0, s1",
        "s_cmpk_gt_u32 s0, 0x8000",
        "s_cmp_eq_u64 s[0:1], s[2:3]",
        "s_bitcmp0_b64 s[0:1], s2",
        "s_and_saveexec_b64 s[0:1], s[0:1]",
        "s_andn2_wrexec_b64 s[0:1], vcc",
        "s_or_saveexec_b32 s0, src_scc"
      })
  void givesTheSameScalars(String line) {
    ScalarOperation hot = (ScalarOperation) InstructionSet.translate(line, 0, Generation.CDNA3);
    assertThat(hot.count(HotShapes.LANES)).isTrue();
    for (int seed = 0; seed < 200; seed++) {
      Wave fused = wave(seed, seed * 0x1234_5678_9abcL, 0);
      fused.scc = seed % 2 == 0;
      Wave cold = fused.copy(fused.lds);
      hot.execute(fused);
      InstructionSet.translate(line, 0, Generation.CDNA3).execute(cold);
      assertThat(fused.scalars).isEqualTo(cold.scalars);
      assertThat(fused.scc).isEqualTo(cold.scc);
    }
  }

  @Test
  void readsAndRoundsEveryHalfAlike() {
    for (String line : List.of("v_cvt_f32_f16_e32 v0, v1", "v_mul_f16_e32 v0, 0x3e00, v1")) {
      LaneOperation hot = translate(line);
      assertThat(hot.count(KEEPS_SUBNORMALS, false, HotShapes.LANES)).isTrue();
      Wave wave = wave(1, -1, KEEPS_SUBNORMALS);
      for (int first = 0; first < 1 << 16; first += wave.size) {
        int start = first;
        Arrays.setAll(wave.vector(1), lane -> start + lane);
        translate(line).execute(wave);
        int[] expected = wave.vector(0).clone();
        hot.execute(wave);
        assertThat(wave.vector(0)).as("%s from %x", line, first).isEqualTo(expected);
      }
    }
  }

  @Test
  void isLeftWhenTheModeChanges() {
    LaneOperation hot = translate("v_add_f32_e32 v0, v1, v2");
    assertThat(hot.count(KEEPS_SUBNORMALS, false, HotShapes.LANES)).isTrue();
    Wave flushing = wave(1, -1, 0);
    flushing.vector(1)[0] = 1;
    flushing.vector(2)[0] = 1;
    hot.execute(flushing);
    assertThat(flushing.vector(0)[0]).isZero();
    Wave roundingUp = wave(1, -1, KEEPS_SUBNORMALS | ROUNDS_UP);
    roundingUp.vector(1)[0] = Float.floatToRawIntBits(1);
    roundingUp.vector(2)[0] = 1;
    hot.execute(roundingUp);
    assertThat(Float.intBitsToFloat(roundingUp.vector(0)[0])).isEqualTo(Math.nextUp(1f));
  }

  private static LaneOperation translate(String line) {
    return (LaneOperation) InstructionSet.translate(line, 0, Generation.CDNA3);
  }

  private static Wave wave(long seed, long exec, int mode) {
    Wave wave = new Wave(64, new GlobalMemory(address -> null), new Lds(0), 0, new Temporaries());
    Random random = new Random(seed);
    Arrays.setAll(wave.scalars, i -> number(random));
    for (int register = 0; register < REGISTERS; register++) {
      Arrays.setAll(wave.vector(register), lane -> number(random));
    }
    wave.setMask(Wave.EXEC, exec);
    wave.mode = mode;
    return wave;
  }

  private static int number(Random random) {
    return random.nextInt(3) == 0 ? EDGES[random.nextInt(EDGES.length)] : random.nextInt();
  }

  private static int[][] after(LaneOperation operation, Wave wave) {
    operation.execute(wave);
    return IntStream.rangeClosed(0, REGISTERS)
        .mapToObj(i -> i < REGISTERS ? wave.vector(i) : wave.scalars)
        .toArray(int[][]::new);
  }
}

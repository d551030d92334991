package dev.rocmloader.emulator.internal.instructions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.Lds;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Temporaries;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A NaN has the same bits in the first round as after the JIT has compiled its instruction. */
class NanResultsTest {
  private static final int KEEPS_SUBNORMALS = 0xf0;
  private static final int LANES = 64;
  private static final int ROUNDS = 5000;

  /** The sources are v1, v3 and v5, which are also the upper halves of pairs. The result is v7. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          v_mul_f16_e32 v7, v1, v3;                   7d12;     ffff;     0;        7f12
          v_mul_f16_e32 v7, v3, v1;                   7d12;     ffff;     0;        ffff
          v_pk_add_f16 v7, v1, v3;                    3c007e01; fe027e03; 0;        fe027e01
          v_add_f32_e32 v7, v1, v3;                   7fc00001; ffc00002; 0;        7fc00001
          v_subrev_f32_e32 v7, v1, v3;                7fc00001; ffc00002; 0;        7fc00001
          v_add_f32_e32 v7, v1, v3;                   7f800000; ff800000; 0;        ffc00000
          v_max_f32_e32 v7, v1, v3;                   7f800001; ffc00002; 0;        7fc00001
          v_max_f32_e32 v7, v1, v3;                   7fc00001; 3f800000; 0;        3f800000
          v_fma_f32 v7, v1, v3, v5;                   7fc00001; 7fc00002; 7fc00003; 7fc00001
          v_fma_f32 v7, v1, v3, v5;                   0;        7f800000; 7f800003; 7fc00003
          v_fma_f64 v[6:7], v[0:1], v[2:3], v[4:5];   3ff00000; fff00002; 7ff80003; fff80002
          v_log_f32_e32 v7, v1;                       bf800000; 0;        0;        ffc00000
          v_ldexp_f64 v[6:7], v[0:1], v3;             7ff00001; 0;        0;        7ff80001
          v_div_fixup_f32 v7, v1, v3, v5;             7fc00001; 7fc00002; 7f800003; 7fc00003
          v_div_fixup_f32 v7, v1, v3, v5;             7fc00001; 0;        0;        ffc00000
          v_dot2_f32_f16 v7, v1, v3, v5;              7e017e02; 7e037e04; 0;        ffc00000
          v_mfma_f32_4x4x1_16b_f32 v[6:9], v1, v3, 0; 7fc00001; 7fc00002; 0;        ffc00000
          """)
  void aNanHasFixedBits(String line, String a, String b, String c, String expected) {
    assertThat(results(line, a, b, c)).containsExactly(expected);
  }

  /** LDS holds v1 before each update with v3. Both are also the upper halves of pairs. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          ds_add_f32 v9, v3 offset:4;     7fc00001; ffc00002; 7fc00001
          ds_add_f32 v9, v3 offset:4;     3f800000; ff800002; ffc00002
          ds_add_f32 v9, v3 offset:4;     7f800000; ff800000; ffc00000
          ds_max_f32 v9, v3 offset:4;     7fc00001; 3f800000; 3f800000
          ds_add_f64 v9, v[2:3];          fff00002; 7ff80003; fff80002
          ds_pk_add_f16 v9, v3 offset:4;  3c007e01; fe027e03; fe027e01
          ds_pk_add_bf16 v9, v3 offset:4; 7f807fc1; ff80ffc3; ffc07fc1
          """)
  void anAtomicLeavesANanWithFixedBits(String line, String old, String data, String expected) {
    String lines = "ds_write_b64 v9, v[0:1]\n" + line + "\nds_read_b64 v[6:7], v9";
    assertThat(results(lines, old, data, "0")).containsExactly(expected);
  }

  /** Each value that v7 has after a round. */
  private static Set<String> results(String lines, String a, String b, String c) {
    Wave wave =
        new Wave(
            LANES, new GlobalMemory(address -> null), new Lds(LANES * 8), 0, new Temporaries());
    wave.setMask(Wave.EXEC, -1);
    wave.mode = KEEPS_SUBNORMALS;
    Arrays.fill(wave.vector(1), Integer.parseUnsignedInt(a, 16));
    Arrays.fill(wave.vector(3), Integer.parseUnsignedInt(b, 16));
    Arrays.fill(wave.vector(5), Integer.parseUnsignedInt(c, 16));
    Arrays.setAll(wave.vector(9), lane -> lane * 8);
    List<Instruction> instructions =
        lines.lines().map(line -> InstructionSet.translate(line, 0, Generation.CDNA3)).toList();
    Set<String> seen = new TreeSet<>();
    for (int round = 0; round < ROUNDS; round++) {
      instructions.forEach(each -> each.execute(wave));
      Arrays.stream(wave.vector(7)).distinct().mapToObj(Integer::toHexString).forEach(seen::add);
    }
    return seen;
  }
}

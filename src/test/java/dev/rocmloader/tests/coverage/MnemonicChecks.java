package dev.rocmloader.tests.coverage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.emulator.internal.instructions.InstructionSet;
import dev.rocmloader.tests.coverage.Mnemonics.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** The emulator knows every mnemonic that the disassembler does, but for those named here. */
public class MnemonicChecks {
  private static final List<String> EXCLUDED =
      List.of(
          // Images and ray tracing, which need the texture unit.
          "image_.*",
          "ds_bvh_stack_.*",
          // The graphics pipeline.
          "exp|export",
          "v_interp_.*",
          "l?ds_(direct|param)_load",
          "ds_(add|sub)_gs_reg_rtn",
          "ds_ordered_count|global_atomic_ordered_add_b64|s_endpgm_ordered_ps_done",
          "v_mullit_f32|v_screen_partition_4se_b32",
          // The trap handler and the debugger.
          "s_rfe_(restore_)?b64|s_endpgm_saved",
          "s_sethalt|s_setkill|s_sendmsghalt",
          // Named barriers and dynamic registers, which HSA cannot give a kernel on these chips.
          "s_barrier_(init|join|leave)|s_get_barrier_state|s_alloc_vgpr",
          // LLVM never emits these, and has no builtin for them. Later chips dropped them.
          "s_cbranch_([gi]_fork|join)|s_setvskip|s_subvector_loop_(begin|end)",
          "s_scratch_(load|store)_dword.*|buffer_store_lds_dword|ds_.*_src2_.*",
          // Padding, and the first half of a scaled MFMA.
          "s_code_end|v_mfma_ld_scale_b32");

  /** An operand of zeros names nothing in these. */
  private static String withSoundOperands(String text) {
    return text.replace("hwreg(0,", "hwreg(HW_REG_MODE,")
        .replace(", sendmsg(0, 0, 0)", ", sendmsg(MSG_RTN_GET_REALTIME)")
        .replace("sendmsg(0, 0, 0)", "sendmsg(MSG_INTERRUPT)")
        .replaceFirst("^(s_barrier_(signal|wait)\\w*) .*", "$1 -1");
  }

  @Test
  void eachMnemonicRunsOrIsExcluded() {
    Set<String> unknown = new TreeSet<>();
    List<String> unused = new ArrayList<>(EXCLUDED);
    for (EmulatedChip chip : EmulatedChip.ALL) {
      var mnemonics = Mnemonics.of(chip.name());
      assertThat(mnemonics).as(chip.name()).hasSizeGreaterThan(1000);
      mnemonics.forEach(
          (name, samples) -> {
            // All of them, as none may make the emulator itself fail.
            if (samples.stream().filter(sample -> runs(sample, chip)).toList().isEmpty()) {
              unused.removeIf(name::matches);
              if (EXCLUDED.stream().noneMatch(name::matches)) {
                unknown.add(name + " on " + chip.generation());
              }
            }
          });
    }
    assertThat(unknown).isEmpty();
    assertThat(unused).as("exclusions that are not needed").isEmpty();
  }

  private static boolean runs(Sample sample, EmulatedChip chip) {
    try {
      InstructionSet.translate(withSoundOperands(sample.text()), sample.word(), chip.generation());
      return true;
    } catch (KernelFault refused) {
      return false;
    }
  }
}

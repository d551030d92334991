package dev.rocmloader.emulator.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.emulator.internal.checks.Check;
import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.checks.Rules;
import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.emulator.internal.decode.Disassembler.Line;
import dev.rocmloader.emulator.internal.effects.RegisterSet;
import dev.rocmloader.emulator.internal.inspection.Inspector;
import dev.rocmloader.emulator.internal.inspection.PointerArguments;
import dev.rocmloader.emulator.internal.memory.Extent;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.Lds;
import dev.rocmloader.emulator.internal.memory.Window;
import dev.rocmloader.emulator.internal.wave.Temporaries;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Random code, full of bugs, must get the same reports once its instructions have been joined. */
class StretchTest {
  private static final EmulatedChip CHIP = EmulatedChip.named("gfx942");
  private static final long CODE = 0x10000;
  private static final long ARGUMENTS = CODE + 0x2000;
  private static final long DATA = CODE + 0x3000;
  private static final int LENGTH = 60;

  /** Enough for stretches to be made, refused and halved. */
  private static final int RUNS = 90;

  private static final Pattern CHOICE = Pattern.compile("\\{(.*?)}");
  private static final String[] FORMS = {
    "s_load_dwordx2 s[{4:5,6:7}], s[0:1], {0x0,0x8}",
    "s_waitcnt lgkmcnt({0,0,1})",
    "s_waitcnt vmcnt({0,0,1,2})",
    "s_waitcnt vmcnt(0) lgkmcnt(0)",
    "s_mov_b64 s[{4:5,6:7}], s[{4:5,6:7}]",
    "s_add_u32 s4, s4, {4,s6}",
    "s_and_b32 s6, s6, -4",
    "s_mov_b64 exec, {-1,-1,15}",
    "v_mov_b32_e32 v{4,5,6}, {v4,v5,v7,s4,0}",
    "v_add_u32_e32 v{4,5,6}, v{0,4,5}, v{0,6}",
    "v_lshl_add_u64 v[2:3], s[{4:5,6:7}], 0, v[0:1]",
    "v_and_b32_e32 v2, -4, v2",
    "global_load_dword v{4,5,6}, v[2:3], off offset:{0,8,300}",
    "global_load_dword v{4,5,6}, v0, s[{4:5,6:7}] offset:{0,300}",
    "global_store_dword v0, v{4,5,6}, s[{4:5,6:7}] offset:{0,300}",
    "ds_read_b32 v{4,5,6}, v0",
    "ds_write_b32 v0, v{4,5,6}",
    "s_cbranch_{scc1,execz} 1",
  };

  @Test
  void isInspectedAsItsInstructionsAre() {
    List<String> all = new ArrayList<>();
    for (int seed = 0; seed < 150; seed++) {
      List<String> code = code(new Random(seed));
      Decoder decoder =
          new Decoder(CHIP, (chip, bytes) -> List.of(new Line(4, code.get(bytes[0]))));
      List<String> alone = run(decoder);
      for (int run = 1; run < RUNS; run++) {
        assertThat(run(decoder)).as("run %d of %s", run, code).isEqualTo(alone);
      }
      assertThat(decoder.knownPage(CODE).stretchAt(CODE, true).length).isBetween(1, LENGTH + 4);
      all.addAll(alone);
    }
    for (String report : List.of("no wait", "overwrote", "nothing had written", "of a slice")) {
      assertThat(all.stream().filter(each -> each.contains(report))).hasSizeGreaterThan(20);
    }
  }

  private static List<String> code(Random random) {
    List<String> code =
        new ArrayList<>(List.of("s_load_dwordx4 s[4:7], s[0:1], 0x0", "s_waitcnt lgkmcnt(0)"));
    for (int i = 0; i < LENGTH; i++) {
      code.add(
          CHOICE
              .matcher(FORMS[random.nextInt(FORMS.length)])
              .replaceAll(
                  match -> {
                    String[] choices = match.group(1).split(",");
                    return choices[random.nextInt(choices.length)];
                  }));
    }
    code.addAll(List.of("s_endpgm", "s_endpgm"));
    return code;
  }

  /** Gives each report and the last registers. It steps over an instruction that is reported. */
  private static List<String> run(Decoder decoder) {
    GlobalMemory memory = memory();
    Wave wave = new Wave(64, memory, new Lds(256), 0, new Temporaries());
    wave.pc = CODE;
    wave.turn = 1000;
    wave.setPair(0, ARGUMENTS);
    wave.setMask(Wave.EXEC, -1);
    Arrays.setAll(wave.vector(0), lane -> 4 * lane);
    Inspector inspector = inspector(memory);
    inspector.attend(wave, List.of());
    List<String> reports = new ArrayList<>();
    Program program = new Program(decoder);
    while (wave.state == Wave.State.RUNNING) {
      try {
        program.run(wave, inspector, 0);
      } catch (Doubt | KernelFault report) {
        KernelFault fault = report instanceof Doubt doubt ? doubt.asFault(0) : (KernelFault) report;
        reports.add(List.of(wave.pc, wave.turn, fault.getMessage(), fault.site()).toString());
        wave.pc += 4;
      }
    }
    reports.add(wave.turn + Arrays.toString(wave.scalars));
    for (int register = 0; register < 8; register++) {
      reports.add(Arrays.toString(wave.vector(register)));
    }
    return reports;
  }

  /** Each word of code is its own number. */
  private static GlobalMemory memory() {
    ByteBuffer bytes = ByteBuffer.allocate(0x4000).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < LENGTH + 4; i++) {
      bytes.putInt(4 * i, i);
    }
    bytes
        .putLong((int) (ARGUMENTS - CODE), DATA)
        .putLong((int) (ARGUMENTS - CODE) + 8, DATA + 1024);
    Window window = new Window(CODE, bytes, true, false, () -> {});
    return new GlobalMemory(address -> address >> 14 == CODE >> 14 ? window : null);
  }

  private static Inspector inspector(GlobalMemory memory) {
    long[] unwritten = new long[RegisterSet.WORDS];
    unwritten[RegisterSet.FIRST_VECTOR / Long.SIZE] = -4;
    List<Extent> slices = List.of(new Extent(DATA, 512, true), new Extent(DATA + 1024, 256, true));
    return new Inspector(
        new Inspector.Start(
            new Rules(EnumSet.allOf(Check.class), 0),
            CHIP.generation(),
            unwritten,
            new long[RegisterSet.WORDS],
            new PointerArguments(memory, ARGUMENTS, 16, slices),
            new int[3]),
        null);
  }
}

package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.emulator.internal.checks.Check;
import dev.rocmloader.emulator.internal.checks.Rules;
import dev.rocmloader.emulator.internal.chips.EmulatedChip;
import dev.rocmloader.emulator.internal.decode.Disassembler.Line;
import dev.rocmloader.emulator.internal.memory.Window;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads the classes that a first kernel needs, which can be done while ROCm is still starting. */
public final class Rehearsal {
  private static final long START = 0x10000;
  private static final int ENTRY = 64;

  /** Each instruction's bytes are its number. */
  private static final List<String> CODE =
      List.of(
          "s_mov_b64 s[0:1], " + START,
          "v_lshlrev_b32 v0, 2, v0",
          "s_load_dword s2, s[0:1], 0",
          "global_load_dword v1, v0, s[0:1]",
          "s_waitcnt vmcnt(0) lgkmcnt(0)",
          "global_store_dword v0, v1, s[0:1]",
          "s_endpgm");

  private Rehearsal() {}

  /** Runs a tiny kernel in memory of its own, and gives its fault if it has one. */
  public static @Nullable String run() {
    if (Setting.TRACE.value() != null) {
      return null; // It would show in the user's trace.
    }

    ByteBuffer bytes = ByteBuffer.allocateDirect(CodePage.SIZE);
    Window window = new Window(START, bytes, true, false, () -> {});
    bytes.putInt(KernelDescriptor.ENTRY, ENTRY);
    for (int i = 0; i < CODE.size(); i++) {
      bytes.putInt(ENTRY + Integer.BYTES * i, i);
    }
    Size3 one = new Size3(1, 1, 1);
    Decoder decoder =
        new Decoder(
            EmulatedChip.ALL.get(0),
            (chip, code) -> List.of(new Line(Integer.BYTES, CODE.get(code[0]))));
    return new KernelRun(
            new Packet("", one, one, 0, 0, START, 0, 0, 0, 0, List.of()),
            decoder,
            address -> window,
            new Rules(EnumSet.allOf(Check.class), Long.MAX_VALUE),
            System::nanoTime)
        .run(Runnable::run, 1, sites -> Map.of());
  }
}

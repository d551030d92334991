package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Type.U32;
import static dev.rocmloader.emulator.internal.operands.Type.U64;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.memory.FlatMemory;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Mode;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The MODE register, the clocks, and what else a wave can ask of its hardware. */
final class HardwareRegisters {
  private static final Pattern FIELD =
      Pattern.compile("hwreg\\((?:HW_REG_)?(?:WAVE_)?(\\w+)(?:, (\\d+), (\\d+))?\\)");

  /** The real-time clock runs at 100 MHz, as the simulated driver says. */
  private static final int NANOSECONDS_PER_TICK = 10;

  private record Bits(String register, int offset, int mask) {}

  private HardwareRegisters() {}

  static void define(Table t) {
    t.define("s_getreg_b32", HardwareRegisters::get);
    t.define("s_setreg{,_imm32}_b32", syntax -> set(bits(syntax, 0), syntax.operand(1)));
    t.define("s_round_mode", syntax -> set(new Bits("MODE", 0, 0xf), syntax.operand(0)));
    t.define("s_denorm_mode", syntax -> set(new Bits("MODE", 4, 0xf), syntax.operand(0)));
    t.define(
        "s_get_waveid_in_workgroup",
        syntax -> {
          Scalar target = new Scalar(syntax.operand(0), U32);
          return wave -> target.write(wave, wave.index);
        });
    t.define("s_memtime", syntax -> clock(syntax, U64, 1));
    t.define("s_memrealtime", syntax -> clock(syntax, U64, NANOSECONDS_PER_TICK));
    t.define(
        "s_sendmsg_rtn_{b32,b64}",
        syntax -> {
          if (!syntax.operandText(1).equals("sendmsg(MSG_RTN_GET_REALTIME)")) {
            throw KernelFault.unknown("that message");
          }
          return clock(syntax, Type.in(syntax.name()).get(0), NANOSECONDS_PER_TICK);
        });
  }

  private static Instruction clock(Syntax syntax, Type type, int nanoseconds) {
    Scalar target = new Scalar(syntax.operand(0), type);
    return wave -> target.write(wave, now(wave) / nanoseconds);
  }

  private static long now(Wave wave) {
    return wave.global.once(System::nanoTime);
  }

  private static Bits bits(Syntax syntax, int index) {
    Matcher match = FIELD.matcher(syntax.operandText(index));
    if (!match.matches()) {
      throw KernelFault.unknown("the operand " + syntax.operandText(index));
    }
    int offset = match.group(2) == null ? 0 : Integer.parseInt(match.group(2));
    int size = match.group(3) == null ? 32 : Integer.parseInt(match.group(3));
    return new Bits(match.group(1), offset, -1 >>> (32 - size));
  }

  private static Instruction get(Syntax syntax) {
    Scalar target = new Scalar(syntax.operand(0), U32);
    Bits bits = bits(syntax, 1);
    ToLongFunction<Wave> register =
        switch (bits.register) {
          case "MODE" -> wave -> wave.mode;
          case "SH_MEM_BASES" ->
              wave -> FlatMemory.LDS_APERTURE >> 32 | FlatMemory.SCRATCH_APERTURE >> 48;
          case "SHADER_CYCLES", "SHADER_CYCLES_LO" -> wave -> now(wave);
          case "SHADER_CYCLES_HI" -> wave -> now(wave) >> 32;
          // Every wave is on the first SIMD of the first compute unit.
          case "HW_ID", "HW_ID1", "HW_ID2", "XCC_ID" -> wave -> 0;
          default -> throw KernelFault.unknown("the hardware register " + bits.register);
        };
    return wave -> target.write(wave, (int) register.applyAsLong(wave) >>> bits.offset & bits.mask);
  }

  private static Instruction set(Bits bits, Operand operand) {
    if (bits.register.matches("FLAT_SCR_..|SCRATCH_BASE_..|SCHED_MODE")) {
      return wave -> {}; // Each wave's scratch memory is its own, and it has no timing to tune.
    }
    if (!bits.register.equals("MODE")) {
      throw KernelFault.unknown("the hardware register " + bits.register);
    }
    Scalar source = new Scalar(operand, U32);
    return wave -> {
      int changed = (wave.mode ^ (int) source.raw(wave) << bits.offset) & bits.mask << bits.offset;
      if ((changed & ~Mode.KNOWN) != 0) {
        throw KernelFault.unknown("the bits 0x" + Integer.toHexString(changed) + " of MODE");
      }
      wave.mode ^= changed;
    };
  }
}

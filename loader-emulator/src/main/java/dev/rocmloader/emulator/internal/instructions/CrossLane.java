package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Type.U32;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.LaneFunction;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.Result;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;

/** Moves between the lanes of a wave. */
final class CrossLane {
  private static final int HALF = 32;
  private static final int ROW = 16;

  private CrossLane() {}

  static void define(Table t) {
    t.define(
        "v_readfirstlane_b32",
        syntax -> read(syntax, wave -> Long.numberOfTrailingZeros(wave.exec())));
    t.define("v_readlane_b32", syntax -> read(syntax, new Scalar(syntax.operand(2), U32)::raw));
    t.define("v_writelane_b32", CrossLane::write);
    t.integer("v_mbcnt_lo_u32_b32", countBelow(0)).readsLane();
    t.integer("v_mbcnt_hi_u32_b32", countBelow(HALF)).readsLane();

    t.define("ds_bpermute{,_fi}_b32", syntax -> permute(syntax, true));
    t.define("ds_permute_b32", syntax -> permute(syntax, false));
    t.define("ds_swizzle_b32", CrossLane::swizzle);
    t.define("v_permlane{,x}16{,_var}_b32", CrossLane::permuteRows);
    t.define("v_permlane64_b32", CrossLane::swapHalves);
    t.define("v_permlane16_swap_b32", syntax -> exchange(syntax, ROW));
    t.define("v_permlane32_swap_b32", syntax -> exchange(syntax, HALF));
  }

  private static Instruction read(Syntax syntax, ToLongFunction<Wave> lane) {
    Scalar target = new Scalar(syntax.operand(0), U32);
    int source = syntax.vector(1);
    return wave ->
        target.write(wave, wave.read(source)[(int) lane.applyAsLong(wave) & (wave.size - 1)]);
  }

  private static Instruction write(Syntax syntax) {
    int target = syntax.vector(0);
    Scalar source = new Scalar(syntax.operand(1), U32);
    Scalar lane = new Scalar(syntax.operand(2), U32);
    return wave ->
        wave.vector(target)[(int) lane.raw(wave) & (wave.size - 1)] = (int) source.raw(wave);
  }

  private static LaneFunction.Int3 countBelow(int firstLane) {
    return (mask, sum, lane) -> Long.bitCount(mask << firstLane & ((1L << lane) - 1)) + sum;
  }

  /** Each lane names the one that it pulls from, or pushes to. An inactive one gives 0. */
  private static Instruction permute(Syntax syntax, boolean pulls) {
    int target = syntax.vector(0);
    int address = syntax.vector(1);
    int source = syntax.vector(2);
    int offset = syntax.number("offset", 0);
    boolean readsInactive = syntax.name().contains("_fi_");
    boolean wide = syntax.generation().permutesAcrossHalves();
    return wave -> {
      long exec = wave.exec();
      int within = (wide ? wave.size : HALF) - 1;
      int[] addresses = wave.read(address);
      int[] values = wave.read(source);
      int[] out = wave.temporaries.permuted[0];
      if (pulls) {
        pull(addresses, offset, within, values, out, readsInactive ? -1 : exec);
      } else {
        Arrays.fill(out, 0);
        for (long left = exec; left != 0; left &= left - 1) {
          int i = Long.numberOfTrailingZeros(left);
          out[(i & ~within) | ((addresses[i] + offset) >> 2 & within)] = values[i];
        }
      }
      wave.register(target).assign(out, exec);
    };
  }

  private static void pull(
      int[] addresses, int offset, int within, int[] values, int[] out, long readable) {
    if (within == addresses.length - 1 && Long.bitCount(readable) > within) {
      for (int i = 0; i < addresses.length; i++) {
        out[i] = values[(addresses[i] + offset) >> 2 & within];
      }
      return;
    }
    for (int i = 0; i < addresses.length; i++) {
      int from = (i & ~within) | ((addresses[i] + offset) >> 2 & within);
      out[i] = values[from] & -((int) (readable >>> from) & 1);
    }
  }

  private static Instruction swizzle(Syntax syntax) {
    int target = syntax.vector(0);
    int source = syntax.vector(1);
    syntax.take("offset"); // It is printed in seven ways, but is always the first 16 bits.
    IntUnaryOperator pattern = swizzlePattern(syntax.word() & 0xffff);
    return wave -> {
      long exec = wave.exec();
      long[] out = wave.temporaries.results[0];
      for (int i = 0; i < wave.size; i++) {
        int from = pattern.applyAsInt(i);
        out[i] = Wave.has(exec, from) ? wave.read(source)[from] : 0;
      }
      store(wave, target, out, exec);
    };
  }

  private static IntUnaryOperator swizzlePattern(int bits) {
    if (bits < 0x8000) {
      return lane -> (lane & HALF) | ((((lane & bits) | bits >> 5) ^ bits >> 10) & (HALF - 1));
    }
    if (bits < 0xc000) {
      return lane -> (lane & ~3) | (bits >> (2 * (lane & 3)) & 3);
    }
    if (bits < 0xe000) {
      int fixed = (bits & (HALF - 1)) | HALF;
      int distance = (bits >> 5 & (HALF - 1)) * (Wave.has(bits, 10) ? -1 : 1);
      return lane -> (lane & fixed) | ((lane + distance) & ~fixed & (HALF - 1));
    }
    // An FFT's order: the bits of the lane's number are reversed.
    int kept = bits & (HALF - 1);
    return lane -> (lane & (kept | HALF)) | Integer.reverse(lane) >>> 27 >> Integer.bitCount(kept);
  }

  /** Within a row, or from the neighbouring one. op_sel has DPP's fi and bound_ctrl. */
  private static Instruction permuteRows(Syntax syntax) {
    int target = syntax.vector(0);
    int source = syntax.vector(1);
    boolean perLane = syntax.name().contains("_var_");
    Source low = new Source(syntax.operand(2), U32, 0);
    Source high = new Source(syntax.operand(perLane ? 2 : 3), U32, 1);
    int across = syntax.name().contains("x16") ? ROW : 0;
    int options = syntax.bits("op_sel", 0);
    return wave -> {
      long exec = wave.exec();
      long written = exec;
      long[] lows = low.read(wave, wave.size);
      long[] highs = high.read(wave, wave.size);
      long[] out = wave.temporaries.results[0];
      for (int i = 0; i < wave.size; i++) {
        long selector = perLane ? lows[i] : (highs[i] << 32 | lows[i]) >> (4 * (i % ROW));
        int from = ((i & -ROW) ^ across) | ((int) selector & (ROW - 1));
        boolean readable = Wave.has(options, 0) || Wave.has(exec, from);
        out[i] = readable ? wave.read(source)[from] : 0;
        if (!readable && !Wave.has(options, 1)) {
          written &= ~(1L << i);
        }
      }
      store(wave, target, out, written);
    };
  }

  private static Instruction swapHalves(Syntax syntax) {
    int target = syntax.vector(0);
    int source = syntax.vector(1);
    return wave -> {
      if (wave.size > HALF) {
        long[] out = wave.temporaries.results[0];
        Arrays.setAll(out, i -> wave.read(source)[i ^ HALF]);
        store(wave, target, out, wave.exec());
      }
    };
  }

  /** Swaps the odd groups of lanes of the first register with the even ones of the second. */
  private static Instruction exchange(Syntax syntax, int group) {
    int first = syntax.vector(0);
    int second = syntax.vector(1);
    return wave -> {
      if (wave.exec() != -1) {
        throw KernelFault.unknown("this instruction with inactive lanes");
      }
      int[] odd = wave.vector(first);
      int[] even = wave.vector(second);
      for (int i = 0; i < wave.size; i++) {
        if ((i & group) == 0) {
          int kept = even[i];
          even[i] = odd[i + group];
          odd[i + group] = kept;
        }
      }
    };
  }

  private static void store(Wave wave, int register, long[] values, long lanes) {
    Result.store(wave.vector(register), values, 0, lanes);
  }
}

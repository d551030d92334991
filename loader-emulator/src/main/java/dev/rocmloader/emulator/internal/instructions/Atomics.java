package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Nans.settled;
import static dev.rocmloader.emulator.internal.operands.Type.BF16;
import static dev.rocmloader.emulator.internal.operands.Type.F16;
import static dev.rocmloader.emulator.internal.operands.Type.F32;
import static dev.rocmloader.emulator.internal.operands.Type.F64;
import static dev.rocmloader.emulator.internal.operands.Type.I32;
import static dev.rocmloader.emulator.internal.operands.Type.I64;
import static dev.rocmloader.emulator.internal.operands.Type.U32;
import static dev.rocmloader.emulator.internal.operands.Type.U64;
import static dev.rocmloader.emulator.internal.operands.Type.real;

import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Operand.Kind;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Float2;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.memory.AddressSpace;
import dev.rocmloader.emulator.internal.memory.AddressSpace.Change;
import dev.rocmloader.emulator.internal.operands.Result;
import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.operands.Subnormals;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;

/**
 * Updates of global memory and LDS in one step. Each is a function of the old value and the data.
 */
final class Atomics {
  private static final Int3 ADD = (old, a, none) -> old + a;

  private Atomics() {}

  static void define(Table t) {
    integers(t, "swap", "{swap,wrxchg,storexchg}", false, (old, a, none) -> a);
    integers(t, "add", "add", false, ADD);
    integers(t, "sub", "sub", false, (old, a, none) -> old - a);
    integers(t, "rsub", "rsub", false, (old, a, none) -> a - old);
    integers(t, "and", "and", false, (old, a, none) -> old & a);
    integers(t, "or", "or", false, (old, a, none) -> old | a);
    integers(t, "xor", "xor", false, (old, a, none) -> old ^ a);
    integers(t, "smin", "min", true, (old, a, none) -> Math.min(old, a));
    integers(t, "smax", "max", true, (old, a, none) -> Math.max(old, a));
    integers(t, "umin", "min", false, (old, a, none) -> below(old, a) ? old : a);
    integers(t, "umax", "max", false, (old, a, none) -> below(old, a) ? a : old);
    integers(t, "inc", "inc", false, (old, a, none) -> below(old, a) ? old + 1 : 0);
    integers(t, "dec", "dec", false, (old, a, none) -> old == 0 || below(a, old) ? a : old - 1);
    integers(t, "csub", "{csub,sub_clamp}", false, (old, a, none) -> below(old, a) ? 0 : old - a);
    integers(t, "cond_sub", "cond_sub", false, (old, a, none) -> below(old, a) ? old : old - a);

    Int3 swapIfEqual = (old, next, expected) -> old == expected ? next : old;
    define(t, "{global,flat}_atomic_cmpswap{,_b32} ds_cmpstore{,_rtn}_b32", U32, 2, swapIfEqual);
    define(t, "{global,flat}_atomic_cmpswap_{x2,b64} ds_cmpstore{,_rtn}_b64", U64, 2, swapIfEqual);
    Int3 expectedFirst = (old, expected, next) -> swapIfEqual.apply(old, next, expected);
    define(t, "ds_cmpst{,_rtn}_b32", U32, 2, expectedFirst);
    define(t, "ds_cmpst{,_rtn}_b64", U64, 2, expectedFirst);

    Int3 swapIfSame = (old, next, expected) -> real(old) == real(expected) ? next : old;
    Int3 sameFirst = (old, expected, next) -> swapIfSame.apply(old, next, expected);
    define(
        t,
        "{global,flat}_atomic_{fcmpswap,cmpswap_f32} ds_cmpstore{,_rtn}_f32",
        F32,
        2,
        swapIfSame);
    define(t, "{global,flat}_atomic_fcmpswap_x2 ds_cmpstore{,_rtn}_f64", F64, 2, swapIfSame);
    define(t, "ds_cmpst{,_rtn}_f32", F32, 2, sameFirst);
    define(t, "ds_cmpst{,_rtn}_f64", F64, 2, sameFirst);
    Int3 maskThenOr = (old, mask, bits) -> (old & ~mask) | bits;
    define(t, "ds_mskor{,_rtn}_b32", U32, 2, maskThenOr);
    define(t, "ds_mskor{,_rtn}_b64", U64, 2, maskThenOr);
    define(t, "ds_wrap_rtn_b32", U32, 2, (old, a, b) -> below(old, a) ? old + b : old - a);
    define(t, "ds_condxchg32_rtn_b64", U64, 1, (old, a, none) -> swapMarkedWords(old, a));
    t.define(
        "ds_{wrxchg2,wrxchg2st64,storexchg_2addr,storexchg_2addr_stride64}_rtn_{b32,b64}",
        Atomics::swapTwo);
    t.define("ds_{append,consume}", Atomics::count);
    floats(t, "add", "fadd", Double::sum);
    floats(t, "min{,_num}", "fmin", FloatArithmetic::min);
    floats(t, "max{,_num}", "fmax", FloatArithmetic::max);
    define(t, names("pk_add", "f16"), U32, 1, (old, a, none) -> addPairs(F16, old, a));
    define(t, names("pk_add", "bf16"), U32, 1, (old, a, none) -> addPairs(BF16, old, a));
  }

  private static String names(String operation, String type) {
    return "{global,flat}_atomic_"
        + operation
        + "_"
        + type
        + " ds_"
        + operation
        + "{,_rtn}_"
        + type;
  }

  /** Before gfx11, the global forms name no type. */
  private static void integers(
      Table t, String untyped, String typed, boolean signed, Int3 function) {
    String letter = signed ? "i" : "{u,b}";
    String older = " {global,flat}_atomic_" + untyped;
    define(t, names(typed, letter + "32") + older, signed ? I32 : U32, 1, function);
    define(t, names(typed, letter + "64") + older + "_x2", signed ? I64 : U64, 1, function);
  }

  private static void floats(Table t, String typed, String untyped, Float2 function) {
    Int3 onValues = (old, a, none) -> settled(function.apply(real(old), real(a)), old, a, a);
    String older = " {global,flat}_atomic_" + untyped;
    define(t, names(typed, "f32") + older, F32, 1, onValues);
    define(t, names(typed, "f64") + older + "_x2", F64, 1, onValues);
  }

  private static boolean below(long a, long b) {
    return Long.compareUnsigned(a, b) < 0;
  }

  /** A word's top bit says whether the rest of it is stored. */
  private static long swapMarkedWords(long old, long data) {
    long chosen = (data >>> 31 & 0x1_0000_0001L) * 0xffff_ffffL;
    return (old & ~chosen) | (data & chosen & 0x7fff_ffff_7fff_ffffL);
  }

  private static Instruction swapTwo(Syntax syntax) {
    int words = Type.in(syntax.name()).get(0).bits / 32;
    int stride = 4 * words * (syntax.name().matches(".*(st|stride)64.*") ? 64 : 1);
    Instruction[] swaps = new Instruction[2];
    for (int i = 0; i < swaps.length; i++) {
      swaps[i] =
          InstructionSet.translate(
              "ds_wrxchg_rtn_b%s v%s, %s, %s offset:%s"
                  .formatted(
                      32 * words,
                      LoadsToLds.DATA + i * words,
                      syntax.operandText(1),
                      syntax.operandText(2 + i),
                      stride * syntax.number("offset" + i, 0)),
              0,
              syntax.generation());
    }
    Instruction copy =
        LaneBits.writing(
            syntax.vector(0),
            0,
            32,
            2 * words,
            (wave, lane, i) -> wave.vector(LoadsToLds.DATA + i)[lane]);
    return wave -> {
      swaps[0].execute(wave);
      swaps[1].execute(wave);
      copy.execute(wave);
    };
  }

  /** Adds or takes the number of active lanes at M0, and gives each of them the old count. */
  private static Instruction count(Syntax syntax) {
    int target = syntax.vector(0);
    int offset = syntax.number("offset", 0);
    long sign = syntax.name().equals("ds_append") ? 1 : -1;
    return wave -> {
      long exec = wave.exec();
      long[] address = {(wave.scalars[Wave.M0] & 0xffffL) + offset};
      long[] olds = wave.temporaries.results[0];
      wave.lds.update(
          address,
          exec == 0 ? 0 : 1,
          4,
          (lane, old) -> U32.encode(old + sign * Long.bitCount(exec)),
          olds,
          true);
      Arrays.fill(olds, olds[0]);
      Result.store(wave.vector(target), olds, 0, exec);
    };
  }

  private static long addPairs(Type type, long a, long b) {
    long sums = 0;
    for (int shift = 0; shift < 32; shift += 16) {
      long x = type.decode(a >> shift);
      long y = type.decode(b >> shift);
      sums |= type.encode(settled(real(x) + real(y), x, y, y)) << shift;
    }
    return sums;
  }

  private static void define(Table t, String names, Type type, int arity, Int3 function) {
    t.define(names, syntax -> translate(syntax, type, arity, function));
  }

  private static Instruction translate(Syntax syntax, Type type, int arity, Int3 function) {
    // LDS takes each datum as an operand. The others take them in consecutive registers.
    boolean lds = syntax.name().startsWith("ds_");
    int plainCount = lds ? 1 + arity : syntax.name().startsWith("global_") ? 3 : 2;
    int at = syntax.operandCount() - plainCount;
    Result target = at == 0 ? null : new Result(syntax.operand(0), type.raw());
    Addressing addressing = Addressing.take(syntax, at, at + 2);
    Addressing.takeCachePolicy(syntax);
    int data = syntax.vector(at + 1);
    int more = arity == 1 ? data : lds ? syntax.vector(at + 2) : data + type.bits / 32;
    Source first = new Source(Operand.of(Kind.VECTOR, data), type, 1);
    Source second = new Source(Operand.of(Kind.VECTOR, more), type, 2);
    first.treat(Subnormals.KEPT);
    second.treat(Subnormals.KEPT);
    boolean adds = function.equals(ADD) && type == U32;
    boolean needsCoarse = !lds && (type.isFloat() || syntax.name().contains("_pk_"));
    return wave -> {
      long exec = wave.exec();
      long[] addresses = addressing.compute(wave);
      if (needsCoarse) {
        wave.global.requireCoarse(addresses, exec, type.bits / 8);
      }
      long[] a = first.read(wave, Wave.span(exec));
      long[] b = arity == 1 ? a : second.read(wave, Wave.span(exec));
      long[] olds = wave.temporaries.results[0];
      Change change =
          adds
              ? new AddressSpace.Sum(a)
              : (lane, old) -> type.encode(function.apply(type.decode(old), a[lane], b[lane]));
      addressing.space(wave).update(addresses, exec, type.bits / 8, change, olds, target != null);
      if (target != null) {
        target.write(wave, olds, exec);
        wave.polled();
      }
    };
  }
}

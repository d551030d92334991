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
import dev.rocmloader.emulator.internal.memory.AddressSpace.Change;
import dev.rocmloader.emulator.internal.operands.Result;
import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.operands.Subnormals;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;

/**
 * Updates of global memory and LDS in one step. Each is a function of the old value and the data.
 */
final class Atomics {
  private Atomics() {}

  static void define(Table t) {
    integers(t, "swap", "{swap,wrxchg,storexchg}", false, (old, a, none) -> a);
    integers(t, "add", "add", false, (old, a, none) -> old + a);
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
    Int3 onValues = function::of;
    String older = " {global,flat}_atomic_" + untyped;
    define(t, names(typed, "f32") + older, F32, 1, onValues);
    define(t, names(typed, "f64") + older + "_x2", F64, 1, onValues);
  }

  private static boolean below(long a, long b) {
    return Long.compareUnsigned(a, b) < 0;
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
    return wave -> {
      long exec = wave.exec();
      long[] addresses = addressing.compute(wave);
      long[] a = first.read(wave, Wave.span(exec));
      long[] b = second.read(wave, Wave.span(exec));
      long[] olds = wave.temporaries.results[0];
      Change change =
          (lane, old) -> type.encode(function.apply(type.decode(old), a[lane], b[lane]));
      addressing.space(wave).update(addresses, exec, type.bits / 8, change, olds, target != null);
      if (target != null) {
        target.write(wave, olds, exec);
        wave.polled();
      }
    };
  }
}

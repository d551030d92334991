package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Type.I16;
import static dev.rocmloader.emulator.internal.operands.Type.U32;

import dev.rocmloader.emulator.internal.forms.LaneFunction.Int2;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.ScalarMeaning.Condition;
import dev.rocmloader.emulator.internal.forms.ScalarOperation;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.Type;
import java.util.function.Function;

/** Integers in the scalar unit. Its floats share the vector unit's meanings. */
final class ScalarArithmetic {
  private static final Condition CARRY = (a, b, result) -> result >>> 32 != 0;
  private static final Condition OVERFLOW = (a, b, result) -> result != (int) result;

  private ScalarArithmetic() {}

  static void define(Table t) {
    moves(t);
    arithmetic(t);
    bits(t);
    logic(t, "and", (a, b) -> a & b);
    logic(t, "or", (a, b) -> a | b);
    logic(t, "xor", (a, b) -> a ^ b);
    logic(t, "nand", (a, b) -> ~(a & b));
    logic(t, "nor", (a, b) -> ~(a | b));
    logic(t, "xnor", (a, b) -> ~(a ^ b));
    logic(t, "{andn1,and_not0}", (a, b) -> ~a & b);
    logic(t, "{andn2,and_not1}", (a, b) -> a & ~b);
    logic(t, "{orn1,or_not0}", (a, b) -> ~a | b);
    logic(t, "{orn2,or_not1}", (a, b) -> a | ~b);
  }

  private static void moves(Table t) {
    t.scalar("s_mov_{b32,b64} s_sext_i32_{i8,i16}", a -> a);
    t.scalar("s_movk_i32", a -> a).source(0, I16);
    t.typedScalar("s_cselect_{b32,b64}", 2, type -> (a, b, scc) -> scc != 0 ? a : b);
    Function<Type, Int3> conditional = type -> (old, a, scc) -> scc != 0 ? a : old;
    t.typedScalar("s_cmov_{b32,b64}", 2, conditional).updates();
    t.typedScalar("s_cmovk_i32", 2, conditional).updates().source(1, I16);
    t.scalar("s_pack_ll_b32_b16", (a, b) -> a | b << 16);
    t.scalar("s_pack_lh_b32_b16", (a, b) -> a | (b & 0xffff_0000L)).source(1, U32);
    t.scalar("s_pack_hl_b32_b16", (a, b) -> a >> 16 | b << 16).source(0, U32);
    t.scalar("s_pack_hh_b32_b16", (a, b) -> a >> 16 | (b & 0xffff_0000L))
        .source(0, U32)
        .source(1, U32);
  }

  private static void arithmetic(Table t) {
    t.scalar("s_add{,_co}_u32", Long::sum).sets(CARRY);
    t.scalar("s_sub{,_co}_u32", (a, b) -> a - b).sets(CARRY);
    t.scalar("s_add{,_co}_i32", Long::sum).sets(OVERFLOW);
    t.scalar("s_sub{,_co}_i32", (a, b) -> a - b).sets(OVERFLOW);
    t.typedScalar("s_{addc,add_co_ci}_u32", 2, type -> (a, b, scc) -> a + b + scc).sets(CARRY);
    t.typedScalar("s_{subb,sub_co_ci}_u32", 2, type -> (a, b, scc) -> a - b - scc).sets(CARRY);
    t.scalar("s_addk{,_co}_i32", Long::sum).updates().source(1, I16).sets(OVERFLOW);
    t.scalar("s_add_nc_u64", Long::sum);
    t.scalar("s_sub_nc_u64", (a, b) -> a - b);
    for (int n = 1; n <= 4; n++) {
      int shift = n;
      t.scalar("s_lshl" + n + "_add_u32", (a, b) -> (a << shift) + b).sets(CARRY);
    }
    t.scalar("s_mul_{i32,u64}", (a, b) -> a * b);
    t.scalar("s_mulk_i32", (a, b) -> a * b).updates().source(1, I16);
    t.scalar("s_mul_hi_{i32,u32}", (a, b) -> (a * b) >> 32);
    t.scalar("s_min_{i32,u32}", (a, b) -> Math.min(a, b)).sets((a, b, result) -> a < b);
    t.scalar("s_max_{i32,u32}", (a, b) -> Math.max(a, b)).sets((a, b, result) -> a > b);
    t.scalar("s_abs_i32", a -> Math.abs(a)).setsNonZero();
    t.scalar("s_absdiff_i32", (a, b) -> Math.abs((long) (int) (a - b))).setsNonZero();
  }

  private static void bits(Table t) {
    t.scalar("s_not_{b32,b64}", a -> ~a).setsNonZero();
    withCount(t, "s_lshl_{b32,b64}", type -> (a, n, scc) -> a << (n & (type.bits - 1)));
    withCount(t, "s_lshr_{b32,b64}", type -> (a, n, scc) -> a >>> (n & (type.bits - 1)));
    withCount(t, "s_ashr_{i32,i64}", type -> (a, n, scc) -> a >> (n & (type.bits - 1)));
    withCount(
        t,
        "s_bfe_{u32,i32,u64,i64}",
        type -> (a, b, scc) -> BitOperations.field(type, a, b, b >> 16 & 0x7f));
    t.typedScalar("s_bfm_{b32,b64}", 2, type -> (a, b, scc) -> BitOperations.ones(type, a, b))
        .source(0, U32)
        .source(1, U32);
    t.typedScalar("s_bitset0_{b32,b64}", 2, type -> (a, n, scc) -> a & ~(1L << (n % type.bits)))
        .updates()
        .source(1, U32);
    t.typedScalar("s_bitset1_{b32,b64}", 2, type -> (a, n, scc) -> a | 1L << (n % type.bits))
        .updates()
        .source(1, U32);
    t.typedScalar(
        "s_brev_{b32,b64}", 1, type -> (a, b, scc) -> Long.reverse(a) >>> (64 - type.bits));
    t.scalar("s_bitreplicate_b64_b32", a -> gather(a, 32, 1, 2, 3));
    t.scalar("s_quadmask_{b32,b64}", a -> gather(a, 16, 4, 1, 1)).setsNonZero();
    t.scalar("s_wqm_{b32,b64}", a -> gather(a, 16, 4, 4, 15)).setsNonZero();
    t.scalar("s_bcnt1_i32_{b32,b64}", a -> Long.bitCount(a)).setsNonZero();
    t.typedScalar("s_bcnt0_i32_{b32,b64}", 1, type -> (a, b, scc) -> type.bits - Long.bitCount(a))
        .setsNonZero();
    t.scalar("s_{ff1,ctz}_i32_{b32,b64}", BitOperations::lowestOne);
    t.typedScalar(
        "s_ff0_i32_{b32,b64}", 1, type -> (a, b, scc) -> BitOperations.lowestOne(type.encode(~a)));
    t.typedScalar(
        "s_flbit_i32{,_b32,_b64,_i64} s_clz_i32_{u32,u64} s_cls_i32{,_i64}",
        1,
        type -> (a, b, scc) -> BitOperations.leadingBits(type, a));
  }

  /** For each group of bits that is not 0, sets a pattern in the result's group of that number. */
  private static long gather(long a, int groups, int width, int resultWidth, long pattern) {
    long result = 0;
    for (int i = 0; i < groups; i++) {
      result |= (a >>> (i * width) & ((1 << width) - 1)) == 0 ? 0 : pattern << (i * resultWidth);
    }
    return result;
  }

  private static void withCount(Table t, String names, Function<Type, Int3> function) {
    t.typedScalar(names, 2, function).source(1, U32).setsNonZero();
  }

  /** Each also has forms that combine a source with EXEC, and give its old or its new value. */
  private static void logic(Table t, String name, Int2 function) {
    t.scalar("s_" + name + "_{b32,b64}", function).setsNonZero();
    t.define(
        "s_" + name + "_{saveexec,wrexec}_{b32,b64}",
        syntax ->
            ScalarOperation.onExec(
                function,
                Type.in(syntax.name()).get(0),
                syntax.operand(0),
                syntax.operand(1),
                syntax.name().contains("saveexec")));
  }
}

package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.forms.Influence.ANY;
import static dev.rocmloader.emulator.internal.forms.Influence.FACTOR;
import static dev.rocmloader.emulator.internal.forms.Influence.ORDERLY;
import static dev.rocmloader.emulator.internal.forms.Influence.TERM;
import static dev.rocmloader.emulator.internal.operands.Type.MASK;
import static dev.rocmloader.emulator.internal.operands.Type.U32;
import static dev.rocmloader.emulator.internal.operands.Type.U8;

import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.LaneMeaning;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import java.util.function.Function;

/**
 * Integers in the vector unit. Results are exact here, and wrap or saturate as they are written.
 */
final class IntegerArithmetic {
  private static final String TYPES = "_{u16,i16,u32,i32}";

  private IntegerArithmetic() {}

  static void define(Table t) {
    t.integer("v_add{,_nc}" + TYPES, Long::sum).by(TERM, TERM);
    t.integer("v_sub{,_nc}" + TYPES, (a, b) -> a - b).by(TERM, TERM);
    t.integer("v_subrev{,_nc}" + TYPES, (a, b) -> b - a).by(TERM, TERM);
    t.integer("v_add3_u32", (a, b, c) -> a + b + c).by(TERM, TERM, TERM);
    t.integer("v_xad_u32", (a, b, c) -> (a ^ b) + c).by(ANY, ANY, TERM);
    t.integer("v_add_lshl_u32", (a, b, n) -> (a + b) << (n & 31)).by(TERM, TERM);
    t.integer("v_lshl_add_u32", (a, n, c) -> (a << (n & 31)) + c).by(TERM, ANY, TERM);
    t.integer("v_lshl_add_u64", (a, n, c) -> (a << (n & 7)) + c).source(1, U32).by(TERM, ANY, TERM);
    carries(t);
    products(t);
    orders(t);
    differences(t);
  }

  private static void carries(Table t) {
    withCarry(t, "v_add_co_u32", 2, (a, b, none) -> a + b);
    withCarry(t, "v_sub_co_u32", 2, (a, b, none) -> a - b);
    withCarry(t, "v_subrev_co_u32", 2, (a, b, none) -> b - a);
    withCarry(t, "v_{addc_co,add_co_ci}_u32", 3, (a, b, carry) -> a + b + carry);
    withCarry(t, "v_{subb_co,sub_co_ci}_u32", 3, (a, b, carry) -> a - b - carry);
    withCarry(t, "v_{subbrev_co,subrev_co_ci}_u32", 3, (a, b, carry) -> b - a - carry);
  }

  private static void withCarry(Table t, String names, int arity, Int3 function) {
    t.typed(names, arity, type -> function)
        .source(2, MASK)
        .flags(type -> LaneMeaning.CARRY)
        .by(TERM, TERM);
  }

  private static void products(Table t) {
    t.integer("v_mul_lo_{u16,u32,i32} v_mul_{u32_u24,i32_i24}", (a, b) -> a * b).by(FACTOR, FACTOR);
    t.integer("v_mul_hi_{u32,i32,u32_u24,i32_i24}", (a, b) -> (a * b) >> 32);
    Int3 multiplyAdd = (a, b, c) -> a * b + c;
    t.integer("v_mad{,_legacy}_{u16,i16} v_mad_{u32_u24,i32_i24,u32_u16,i32_i16}", multiplyAdd)
        .widens()
        .by(FACTOR, FACTOR, TERM);
    // The flag is bit 64 of the exact result, whether or not that has a sign.
    Int3 top = (a, b, c) -> ((a * b & c) | ((a * b | c) & ~(a * b + c))) >>> 63;
    t.integer("v_mad{,_co}_{u64_u32,i64_i32}", multiplyAdd)
        .widens()
        .flags(type -> top)
        .by(FACTOR, FACTOR, TERM);
  }

  private static void orders(Table t) {
    t.integer("v_min" + TYPES, (a, b) -> Math.min(a, b)).by(ORDERLY, ORDERLY);
    t.integer("v_max" + TYPES, (a, b) -> Math.max(a, b)).by(ORDERLY, ORDERLY);
    t.integer("v_min3" + TYPES, (a, b, c) -> Math.min(Math.min(a, b), c));
    t.integer("v_max3" + TYPES, (a, b, c) -> Math.max(Math.max(a, b), c));
    t.integer("v_minmax" + TYPES, (a, b, c) -> Math.max(Math.min(a, b), c));
    t.integer("v_maxmin" + TYPES, (a, b, c) -> Math.min(Math.max(a, b), c));
    t.integer("v_med3" + TYPES, (a, b, c) -> Math.max(Math.min(a, b), Math.min(Math.max(a, b), c)));
  }

  private static void differences(Table t) {
    overWords(t, "v_sad_{u8,u16,u32}", type -> (a, b, c) -> differences(type, a, b, false) + c);
    overWords(t, "v_sad_hi_u8", type -> (a, b, c) -> (differences(type, a, b, false) << 16) + c);
    overWords(t, "v_msad_u8", type -> (a, b, c) -> differences(type, a, b, true) + c);
    t.define("v_{,m}qsad_pk_u16_u8 v_mqsad_u32_u8", IntegerArithmetic::fourDifferences);
    overWords(t, "v_lerp_u8", type -> IntegerArithmetic::averageBytes);
  }

  /** For a name whose type is that of the parts of each operand. */
  private static void overWords(Table t, String names, Function<Type, Int3> function) {
    t.typed(names, 3, function::apply).result(U32).source(0, U32).source(1, U32).source(2, U32);
  }

  private static long differences(Type part, long a, long b, boolean skipsZeros) {
    long sum = 0;
    for (int shift = 0; shift < 32; shift += part.bits) {
      long reference = part.decode(b >> shift);
      sum += skipsZeros && reference == 0 ? 0 : Math.abs(part.decode(a >> shift) - reference);
    }
    return sum;
  }

  /** The differences from four windows of the first source, each a byte after the last. */
  private static Instruction fourDifferences(Syntax syntax) {
    Type sum = Type.in(syntax.name()).get(0);
    boolean masked = syntax.name().startsWith("v_m");
    boolean clamps = syntax.flag("clamp");
    int target = syntax.vector(0);
    LaneBits windows = new LaneBits(syntax.operand(1), Type.U64);
    LaneBits reference = new LaneBits(syntax.operand(2), U32);
    LaneBits addends = new LaneBits(syntax.operand(3), Type.U64);
    return LaneBits.writing(
        target,
        0,
        sum.bits,
        4,
        (wave, lane, i) -> {
          long total =
              addends.get(wave, lane, i * sum.bits, sum.bits)
                  + differences(
                      U8,
                      windows.get(wave, lane, 8 * i, 32),
                      reference.get(wave, lane, 0, 32),
                      masked);
          return clamps ? sum.saturate(total) : total;
        });
  }

  private static long averageBytes(long a, long b, long roundsUp) {
    long result = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      result |=
          (U8.decode(a >> shift) + U8.decode(b >> shift) + (roundsUp >> shift & 1)) >> 1 << shift;
    }
    return result;
  }
}

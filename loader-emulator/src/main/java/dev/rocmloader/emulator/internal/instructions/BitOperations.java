package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.forms.Influence.ANY;
import static dev.rocmloader.emulator.internal.forms.Influence.ORDERLY;
import static dev.rocmloader.emulator.internal.forms.Influence.TERM;
import static dev.rocmloader.emulator.internal.operands.Type.U16;
import static dev.rocmloader.emulator.internal.operands.Type.U32;
import static dev.rocmloader.emulator.internal.operands.Type.U8;

import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Influence;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int1;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int2;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.LaneMeaning;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.function.Function;

/** Logic, shifts, bit fields and counts in the vector unit. */
final class BitOperations {
  private BitOperations() {}

  static void define(Table t) {
    t.integer("v_not_{b16,b32}", a -> ~a);
    t.integer("v_and_{b16,b32}", (a, b) -> a & b).by(ORDERLY, ORDERLY);
    t.integer("v_or_{b16,b32}", (a, b) -> a | b).by(ORDERLY, ORDERLY);
    t.integer("v_xor_{b16,b32}", (a, b) -> a ^ b).by(ORDERLY, ORDERLY);
    t.integer("v_xnor_b32", (a, b) -> ~(a ^ b));
    t.integer("v_or3_b32", (a, b, c) -> a | b | c).by(ORDERLY, ORDERLY, ORDERLY);
    t.integer("v_xor3_b32", (a, b, c) -> a ^ b ^ c);
    t.integer("v_and_or_b32", (a, b, c) -> (a & b) | c).by(ORDERLY, ORDERLY, ORDERLY);
    t.integer("v_bfi_b32", (mask, a, b) -> (mask & a) | (~mask & b));
    t.define("v_bitop3_{b16,b32}", BitOperations::truthTable);

    shift(t, "v_lshlrev_{b16,b32,b64}", TERM, type -> (n, a) -> a << (n & (type.bits - 1)));
    shift(t, "v_lshrrev_{b16,b32,b64}", ORDERLY, type -> (n, a) -> a >>> (n & (type.bits - 1)));
    shift(t, "v_ashrrev_{i16,i32,i64}", ORDERLY, type -> (n, a) -> a >> (n & (type.bits - 1)));
    t.integer("v_lshl_or_b32", (a, n, c) -> a << (n & 31) | c).by(ANY, ANY, ORDERLY);
    t.integer("v_alignbit_b32", (high, low, n) -> (high << 32 | low) >>> (n & 31)).source(2, U16);
    t.integer("v_alignbyte_b32", (high, low, n) -> (high << 32 | low) >>> (8 * (n & 3)))
        .source(2, U16);
    t.integer("v_perm_b32", (high, low, selectors) -> selectBytes(high << 32 | low, selectors));

    t.typed("v_bfe_{u32,i32}", 3, type -> (Int3) (a, at, width) -> field(type, a, at, width & 31))
        .by(ORDERLY);
    t.integer("v_bfm_b32", (width, at) -> ones(U32, width, at));
    t.integer("v_bfrev_b32", a -> Integer.reverse((int) a));
    t.integer("v_prng_b32", BitOperations::nextRandom);
    t.integer("v_bcnt_u32_b32", (a, b) -> Long.bitCount(a) + b);
    t.integer("v_{ffbl,ctz_i32}_b32", BitOperations::lowestOne);
    t.typed(
        "v_ffbh_{u32,i32} v_clz_i32_u32 v_cls_i32", 1, type -> (Int1) a -> leadingBits(type, a));
  }

  private static void shift(
      Table t, String names, Influence shifted, Function<Type, Int2> function) {
    // The count of a 64-bit shift is one register.
    for (String name : Table.expand(names)) {
      t.typed(name, 2, function::apply).source(0, name.endsWith("16") ? U16 : U32).by(ANY, shifted);
    }
  }

  private static Instruction truthTable(Syntax syntax) {
    int table = syntax.number("bitop3", 0);
    Int3 function =
        (a, b, c) -> {
          long result = 0;
          for (int row = 0; row < 8; row++) {
            if (Wave.has(table, row)) {
              result |=
                  ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
            }
          }
          return result;
        };
    return new LaneMeaning(3, type -> function).translate(syntax);
  }

  private static long selectBytes(long bytes, long selectors) {
    long result = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      int selector = (int) U8.decode(selectors >> shift);
      long picked;
      if (selector < 8) {
        picked = bytes >> (8 * selector);
      } else if (selector < 12) {
        picked = -(bytes >> (16 * (selector - 8) + 15) & 1); // The sign of a 16-bit part.
      } else {
        picked = selector == 12 ? 0 : -1;
      }
      result |= U8.encode(picked) << shift;
    }
    return result;
  }

  static long field(Type type, long value, long offset, long width) {
    long at = offset & (type.bits - 1);
    long unused = Math.max(Long.SIZE - width, 0);
    if (width == 0) {
      return 0;
    }
    return type.signed ? value >> at << unused >> unused : value >>> at << unused >>> unused;
  }

  static long ones(Type type, long width, long offset) {
    return ((1L << (width & (type.bits - 1))) - 1) << (offset & (type.bits - 1));
  }

  /** One step of a shift register with feedback. */
  static long nextRandom(long bits) {
    return (bits << 1 ^ (bits >> 31 & 1) * 197) & 0xffff_ffffL;
  }

  static long lowestOne(long value) {
    return value == 0 ? -1 : Long.numberOfTrailingZeros(value);
  }

  /** How many bits at the top are zeros or, if signed, like the sign. All of them count as -1. */
  static long leadingBits(Type type, long value) {
    long differing = type.signed ? value ^ value >> 63 : value;
    return differing == 0 ? -1 : Long.numberOfLeadingZeros(differing) - (Long.SIZE - type.bits);
  }
}

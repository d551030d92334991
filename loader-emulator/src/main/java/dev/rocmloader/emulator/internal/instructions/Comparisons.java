package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Type.F16;
import static dev.rocmloader.emulator.internal.operands.Type.F32;
import static dev.rocmloader.emulator.internal.operands.Type.F64;
import static dev.rocmloader.emulator.internal.operands.Type.I16;
import static dev.rocmloader.emulator.internal.operands.Type.MASK;
import static dev.rocmloader.emulator.internal.operands.Type.U16;
import static dev.rocmloader.emulator.internal.operands.Type.U32;
import static dev.rocmloader.emulator.internal.operands.Type.U64;
import static dev.rocmloader.emulator.internal.operands.Type.real;
import static dev.rocmloader.emulator.internal.operands.Type.value;

import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Operand.Kind;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Influence;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int2;
import dev.rocmloader.emulator.internal.forms.LaneMeaning;
import dev.rocmloader.emulator.internal.forms.ScalarOperation;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.List;
import java.util.function.Function;

/**
 * Comparisons and classes, in both units. A condition is the set of outcomes for which it holds.
 */
final class Comparisons {
  private static final int LESS = 1;
  private static final int EQUAL = 2;
  private static final int GREATER = 4;
  private static final int UNORDERED = 8;

  /** The name of each set of outcomes. */
  private static final List<String> CONDITIONS =
      List.of(
          "f", "lt", "eq", "le", "gt", "{lg,ne}", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq",
          "nlt", "{t,tru}");

  private static final String INTEGERS = "_{i16,u16,i32,u32,i64,u64}";
  private static final String FLOATS = "_{f16,f32,f64}";
  private static final String TYPES = "_{i16,u16,i32,u32,i64,u64,f16,f32,f64}";

  private Comparisons() {}

  static void define(Table t) {
    for (int set = 0; set < CONDITIONS.size(); set++) {
      int outcomes = set;
      String condition = CONDITIONS.get(set);
      Function<Type, Int2> tests = LaneMeaning.remembering(type -> test(type, outcomes));

      boolean orders = (outcomes & LESS) != 0 ^ (outcomes & GREATER) != 0;
      Influence each = orders ? Influence.ORDERLY : Influence.ANY;
      vector(t, condition + INTEGERS, new LaneMeaning(2, tests::apply).by(each, each));
      vector(t, condition + FLOATS, new LaneMeaning(2, tests::apply));
      t.define(
          "s_cmp{,k}_" + condition + TYPES,
          syntax -> {
            Type type = Type.in(syntax.name()).get(0);
            Type right = !syntax.name().startsWith("s_cmpk") ? type : type.signed ? I16 : U16;
            return scalar(syntax, type, right, tests.apply(type));
          });
    }
    for (Type type : List.of(F16, F32, F64)) {
      Int2 isOfClass = (bits, classes) -> classes >> classOf(type, bits) & 1;
      vector(
          t,
          "class_f" + type.bits,
          new LaneMeaning(2, unused -> isOfClass).readsBits().source(1, type == F16 ? U16 : U32));
    }
    for (Type type : List.of(U32, U64)) {
      Int2 isSet = (a, n) -> a >> (n % type.bits) & 1;
      Int2 isClear = (a, n) -> isSet.apply(a, n) ^ 1;
      t.define("s_bitcmp0_b" + type.bits, syntax -> scalar(syntax, type, U32, isClear));
      t.define("s_bitcmp1_b" + type.bits, syntax -> scalar(syntax, type, U32, isSet));
    }
  }

  private static void vector(Table t, String names, LaneMeaning meaning) {
    t.define("v_cmp_" + names, meaning.result(MASK));
    t.define(
        "v_cmpx_" + names,
        syntax -> {
          // RDNA writes EXEC alone. CDNA writes its first operand as well.
          int firstSource = syntax.generation().isCdna() ? 1 : 0;
          Instruction narrow =
              meaning.translate(syntax, Operand.of(Kind.SCALAR, Wave.EXEC), firstSource);
          if (firstSource == 0) {
            return narrow;
          }
          Scalar copy = new Scalar(syntax.operand(0), MASK);
          return wave -> {
            narrow.execute(wave);
            copy.write(wave, wave.exec());
          };
        });
  }

  private static Instruction scalar(Syntax syntax, Type leftType, Type rightType, Int2 test) {
    if (!leftType.isFloat()) {
      return new ScalarOperation(
          test,
          Scalar.NONE,
          new Scalar(syntax.operand(0), leftType),
          new Scalar(syntax.operand(1), rightType),
          1,
          null);
    }
    Source left = new Source(syntax.operand(0), leftType, 0);
    Source right = new Source(syntax.operand(1), rightType, 1);
    return wave -> wave.scc = test.apply(left.uniform(wave), right.uniform(wave)) != 0;
  }

  private static Int2 test(Type type, int outcomes) {
    if (type.isFloat()) {
      return (a, b) -> (outcome(real(a), real(b)) & outcomes) != 0 ? 1 : 0;
    }
    // Lanes differ unpredictably, so this has no branch.
    long ifEqual = outcomes >> 1 & 1;
    long lessDiffers = (outcomes & 1) ^ ifEqual;
    long greaterDiffers = (outcomes >> 2 & 1) ^ ifEqual;
    if (type.isWide()) {
      long bias = type == U64 ? Long.MIN_VALUE : 0;
      return (a, b) ->
          ifEqual
              ^ (less(a + bias, b + bias) & lessDiffers)
              ^ (less(b + bias, a + bias) & greaterDiffers);
    }
    return (a, b) -> ifEqual ^ ((a - b) >>> 63 & lessDiffers) ^ ((b - a) >>> 63 & greaterDiffers);
  }

  /** The sign of the difference, corrected where that overflows. */
  private static long less(long a, long b) {
    return ((a - b) ^ ((a ^ b) & ((a - b) ^ a))) >>> 63;
  }

  private static int outcome(double a, double b) {
    return a < b ? LESS : a > b ? GREATER : a == b ? EQUAL : UNORDERED;
  }

  /** Signalling and quiet NaN are 0 and 1. Minus infinity to plus infinity are 2 to 9. */
  private static int classOf(Type type, long bits) {
    double magnitude = Math.abs(real(type.decode(bits)));
    if (Double.isNaN(magnitude)) {
      long infinity = type.encode(value(Double.POSITIVE_INFINITY));
      return (bits & (Long.lowestOneBit(infinity) >> 1)) != 0 ? 1 : 0;
    }
    int size =
        magnitude == 0 ? 0 : magnitude < type.leastNormal ? 1 : Double.isFinite(magnitude) ? 2 : 3;
    return Wave.has(bits, type.bits - 1) ? 5 - size : 6 + size;
  }
}

package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Nans.settled;
import static dev.rocmloader.emulator.internal.operands.Type.I32;
import static dev.rocmloader.emulator.internal.operands.Type.U32;
import static dev.rocmloader.emulator.internal.operands.Type.real;

import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.LaneMeaning;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.Subnormals;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Sums of the products of two registers' parts. */
final class DotProducts {
  private static final Map<Variant, LaneMeaning> VARIANTS = new ConcurrentHashMap<>();

  private DotProducts() {}

  static void define(Table t) {
    for (int parts = 4; parts <= 8; parts *= 2) {
      int bits = 32 / parts;
      t.define("v_dot" + parts + "_u32_u" + bits, integers(bits, 0).result(U32));
      t.define("v_dot" + parts + "_i32_i" + bits, integers(bits, 3).result(I32));
      t.define("v_dot" + parts + "c_i32_i" + bits, integers(bits, 3).result(I32).accumulates());
      // Here neg_lo says which sources are signed.
      List<LaneMeaning> mixed =
          IntStream.range(0, 4).mapToObj(signed -> integers(bits, signed).result(I32)).toList();
      t.define(
          "v_dot" + parts + "_i32_iu" + bits,
          syntax -> mixed.get(syntax.bits("neg_lo", 0) & 3).translate(syntax));
    }
    t.define(
        "v_dot2{,c,acc}_{f32_f16,f32_bf16,i32_i16,u32_u16} v_dot2_{f16_f16,bf16_bf16}",
        DotProducts::ofPairs);
    t.define("v_dot4_f32_{fp8,bf8}_{fp8,bf8}", DotProducts::ofTinyFloats);
  }

  private static LaneMeaning integers(int bits, int signed) {
    Int3 function = sumOfIntegers(bits, signed);
    return new LaneMeaning(3, type -> function).source(0, U32).source(1, U32).widens();
  }

  private static Int3 sumOfIntegers(int bits, int signed) {
    Type left = Wave.has(signed, 0) ? I32 : U32;
    Type right = Wave.has(signed, 1) ? I32 : U32;
    return (a, b, sum) -> {
      for (int at = 0; at < 32; at += bits) {
        sum += BitOperations.field(left, a, at, bits) * BitOperations.field(right, b, at, bits);
      }
      return sum;
    };
  }

  private static Instruction ofTinyFloats(Syntax syntax) {
    String[] parts = syntax.name().split("_", -1);
    Coding left = Coding.named(parts[3], syntax.generation());
    Coding right = Coding.named(parts[4], syntax.generation());
    boolean absolute = Wave.has(syntax.bits("neg_hi", 0), 2);
    double sign = Wave.has(syntax.bits("neg_lo", 0), 2) ? -1 : 1;
    Int3 function =
        (a, b, addend) -> {
          double sum = sign * (absolute ? Math.abs(real(addend)) : real(addend));
          double top = 0;
          for (int at = 0; at < Integer.SIZE; at += Byte.SIZE) {
            double unit =
                left.unit(left.value(a >> at & 0xff)) * right.unit(right.value(b >> at & 0xff));
            top = Math.max(top, unit);
          }
          double dot = 0;
          for (int at = 0; at < Integer.SIZE; at += Byte.SIZE) {
            dot += Summation.aligned(left.value(a >> at & 0xff) * right.value(b >> at & 0xff), top);
          }
          // The second half of the step is zeros.
          return settled(Summation.rdna4(dot, 0, top, sum, Type.F32));
        };
    return new LaneMeaning(3, type -> function).source(0, U32).source(1, U32).translate(syntax);
  }

  /** What the modifiers do to the two sources of pairs, with a bit for each source. */
  private record Halves(int low, int high, int negatedLow, int negatedHigh) {
    static Halves take(Syntax syntax) {
      return new Halves(
          syntax.bits("op_sel", 0),
          syntax.bits("op_sel_hi", 7),
          syntax.bits("neg_lo", 0),
          syntax.bits("neg_hi", 0));
    }

    long of(long pair, int source) {
      long first = pair >> (16 * (low >> source & 1)) & 0xffff;
      long second = pair >> (16 * (high >> source & 1)) & 0xffff;
      return (first ^ (negatedLow >> source & 1) << 15)
          | (second ^ (negatedHigh >> source & 1) << 15) << 16;
    }
  }

  /** Instructions share a hot loop only if they have the same function. */
  private record Variant(String name, Generation generation, Halves halves) {}

  private static Instruction ofPairs(Syntax syntax) {
    boolean narrow = !syntax.name().contains("32");
    // The narrow ones are not packed instructions, and their op_sel is the usual one.
    Halves halves = narrow ? new Halves(0, 7, 0, 0) : Halves.take(syntax);
    return VARIANTS
        .computeIfAbsent(
            new Variant(syntax.name(), syntax.generation(), halves), DotProducts::meaning)
        .translate(syntax);
  }

  private static LaneMeaning meaning(Variant variant) {
    List<Type> types = Type.in(variant.name);
    Type type = types.get(1);
    Halves halves = variant.halves;
    Int3 plain =
        type.isFloat() ? floats(variant, types.get(0)) : sumOfIntegers(16, type.signed ? 3 : 0);
    long sign = type.isFloat() && Wave.has(halves.negatedLow, 2) ? Long.MIN_VALUE : 0;
    Int3 function = (a, b, sum) -> plain.apply(halves.of(a, 0), halves.of(b, 1), sum ^ sign);
    LaneMeaning meaning = new LaneMeaning(3, unused -> function).readsPairs().widens();
    if (variant.generation == Generation.RDNA3 || variant.generation == Generation.RDNA4) {
      meaning.subnormals(Subnormals.KEPT, Subnormals.KEPT);
    }
    return variant.name.matches("v_dot2(c|acc).*") ? meaning.accumulates() : meaning;
  }

  private static Int3 floats(Variant variant, Type result) {
    Coding coding =
        Coding.ofFactor(variant.name.endsWith("bf16") ? "bf16" : "f16", variant.generation);
    boolean rdna3 = result == Type.F32 && variant.generation == Generation.RDNA3;
    boolean rdna4 = result == Type.F32 && variant.generation == Generation.RDNA4;
    return (a, b, addend) -> {
      double a0 = coding.value(a & 0xffff);
      double b0 = coding.value(b & 0xffff);
      double a1 = coding.value(a >> 16);
      double b1 = coding.value(b >> 16);
      double top = Math.max(coding.unit(a0) * coding.unit(b0), coding.unit(a1) * coding.unit(b1));
      double sum = real(addend);
      return settled(
          rdna3
              ? Summation.rdna3(a0 * b0, a1 * b1, top, sum, result)
              : rdna4
                  ? Summation.rdna4(
                      Summation.aligned(a0 * b0, top) + Summation.aligned(a1 * b1, top),
                      0,
                      top,
                      sum,
                      result)
                  : a0 * b0 + a1 * b1 + sum);
    };
  }
}

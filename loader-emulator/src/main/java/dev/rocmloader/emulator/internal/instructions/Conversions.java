package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Type.BF16;
import static dev.rocmloader.emulator.internal.operands.Type.F16;
import static dev.rocmloader.emulator.internal.operands.Type.F32;
import static dev.rocmloader.emulator.internal.operands.Type.I16;
import static dev.rocmloader.emulator.internal.operands.Type.I8;
import static dev.rocmloader.emulator.internal.operands.Type.U16;
import static dev.rocmloader.emulator.internal.operands.Type.U32;
import static dev.rocmloader.emulator.internal.operands.Type.U64;
import static dev.rocmloader.emulator.internal.operands.Type.U8;
import static dev.rocmloader.emulator.internal.operands.Type.real;
import static dev.rocmloader.emulator.internal.operands.Type.value;

import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Directed.Sum;
import dev.rocmloader.emulator.internal.forms.LaneFunction;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int1;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.LaneMeaning;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.SmallFloat;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;

/** Between types, in both units. */
final class Conversions {
  private Conversions() {}

  static void define(Table t) {
    t.integer("{v,s}_cvt_{f32_f16,f32_bf16,f64_f32,i32_i16,u32_u16}", a -> a);
    t.integer("{v,s}_cvt_{f16_f32,f32_f64}", a -> a).rounds((a, b, c) -> Sum.of(real(a), 1));
    t.integer("s_cvt_hi_f32_f16", a -> F16.decode(a >> 16)).source(0, U32);
    t.integer("{v,s}_cvt_{f32_i32,f32_u32,f16_i16,f16_u16}", a -> value((double) a))
        .rounds((a, b, c) -> Sum.of((double) a, 1));
    t.integer("v_cvt_f64_{i32,u32}", a -> value((double) a));
    for (int n = 0; n < 4; n++) {
      int shift = 8 * n;
      t.integer("v_cvt_f32_ubyte" + n, a -> value((double) U8.decode(a >> shift))).source(0, U32);
    }
    t.integer("v_cvt_off_f32_i4", a -> value((a << 60 >> 60) / 16.0)).source(0, U32);

    // Java's cast also cuts toward zero, saturates, and makes 0 of NaN.
    t.integer("{v,s}_cvt_{i32,u32}_{f32,f64} v_cvt_{i16,u16}_f16", a -> (long) real(a)).saturates();
    t.integer("v_cvt_{flr,floor}_i32_f32", a -> (long) Math.floor(real(a))).saturates();
    t.integer("v_cvt_{rpi,nearest}_i32_f32", a -> (long) Math.floor(real(a) + 0.5)).saturates();
    t.integer("v_cvt_norm_u16_f16", a -> normalized(U16, a));
    t.integer("v_cvt_norm_i16_f16", a -> normalized(I16, a));
    Int3 intoByte =
        (a, n, old) ->
            (old & ~(0xffL << (8 * (n & 3))))
                | (U8.saturate((long) Math.rint(real(a))) << (8 * (n & 3)));
    t.integer("v_cvt_pk_u8_f32", intoByte).result(U32).source(1, U32).source(2, U32);
    t.integer("v_cvt_pkaccum_u8_f32", intoByte).result(U32).source(1, U32).accumulates();
    t.integer("v_cvt_sr_f16_f32", (a, random) -> stochastic(SmallFloat.HALF, real(a), random))
        .source(1, U32);
    t.integer("v_cvt_sr_bf16_f32", (a, random) -> stochastic(SmallFloat.BFLOAT, real(a), random))
        .source(1, U32);
    pairs(t);
    eightBits(t, "fp8");
    eightBits(t, "bf8");
  }

  /** From -1 or 0 up to 1, over the whole range of an integer. */
  private static long normalized(Type type, long a) {
    double inRange = Math.max(type.signed ? -1 : 0, Math.min(real(a), 1));
    return (long) Math.rint(inRange * type.saturate(Long.MAX_VALUE));
  }

  /** The neighbour further from zero is the likelier, the nearer it is. */
  private static long stochastic(SmallFloat format, double a, long random) {
    int cut = format.bits(a, SmallFloat.TOWARD_ZERO);
    double near = format.value(cut);
    double far = format.value(cut + 1L);
    return value((a - near) / (far - near) + random * 0x1p-32 >= 1 ? far : near);
  }

  private interface OfMode {
    long apply(int mode, long a, long b, long c);
  }

  private static LaneFunction byMode(OfMode function) {
    return (wave, a, b, c, out, count) -> {
      for (int i = 0; i < count; i++) {
        out[i] = function.apply(wave.mode, a[i], b[i], c[i]);
      }
    };
  }

  private static void eightBits(Table t, String name) {
    t.define(
        "v_cvt_f32_" + name,
        syntax -> {
          TinyFloat format = TinyFloat.named(name, syntax.generation());
          int shift = 8 * syntax.number("byte_sel", 0);
          Int1 widen = a -> value(format.value(a >> shift));
          return new LaneMeaning(1, type -> widen).source(0, U32).translate(syntax);
        });
    t.define(
        "v_cvt_pk_f32_" + name,
        syntax -> {
          TinyFloat format = TinyFloat.named(name, syntax.generation());
          Int1 widen =
              a ->
                  F32.encode(value(format.value(a)))
                      | F32.encode(value(format.value(a >> 8))) << 32;
          return new LaneMeaning(1, type -> widen).source(0, U16).result(U64).translate(syntax);
        });
    t.define(
        "v_cvt_pk_" + name + "_f32",
        syntax -> {
          TinyFloat format = TinyFloat.named(name, syntax.generation());
          LaneFunction narrow =
              byMode(
                  (mode, low, high, none) ->
                      format.bits(real(low), mode) | (long) format.bits(real(high), mode) << 8);
          return new LaneMeaning(2, type -> narrow).result(U16).translate(syntax);
        });
    t.define("v_cvt_sr_" + name + "_f32", syntax -> stochastic(syntax, name));
  }

  /** The second source has random bits, and the result is one byte of its register. */
  private static Instruction stochastic(Syntax syntax, String name) {
    TinyFloat format = TinyFloat.named(name, syntax.generation());
    // It is printed in two ways, but is always the last two bits of op_sel.
    syntax.take("op_sel");
    syntax.take("byte_sel");
    int shift = 8 * (syntax.word() >> 13 & 3);
    LaneFunction narrow =
        byMode(
            (mode, a, random, old) ->
                (old & ~(0xffL << shift)) | (long) format.bits(real(a), mode, random) << shift);
    return new LaneMeaning(3, type -> narrow)
        .result(U32)
        .source(1, U32)
        .accumulates()
        .translate(syntax);
  }

  private static void pairs(Table t) {
    t.integer("v_pack_b32_f16", (low, high) -> low | high << 16).readsBits();
    pair(
        t,
        "{v,s}_cvt_{pkrtz,pk_rtz}_f16_f32",
        a -> SmallFloat.HALF.bits(real(a), SmallFloat.TOWARD_ZERO));
    LaneFunction halves =
        byMode(
            (mode, low, high, none) ->
                SmallFloat.half(real(low), mode) | (long) SmallFloat.half(real(high), mode) << 16);
    t.typed("v_cvt_pk_f16_f32", 2, type -> halves).result(U32);
    pair(t, "v_cvt_pk{,_}norm_u16_{f16,f32}", a -> normalized(U16, a));
    pair(t, "v_cvt_pk{,_}norm_i16_{f16,f32}", a -> normalized(I16, a));
    pair(t, "v_cvt_pk_bf16_f32", BF16::encode);
    pair(t, "v_cvt_pk_u16_u32", U16::saturate);
    pair(t, "v_cvt_pk_i16_i32", I16::saturate);
    pair(t, "v_cvt_pk_u16_f32", a -> U16.saturate((long) real(a)));
    pair(t, "v_cvt_pk_i16_f32", a -> I16.saturate((long) real(a)));
    t.integer("v_sat_pk_u8_i16", a -> bytes(U8, I16.decode(a), I16.decode(a >> 16)))
        .result(U16)
        .source(0, U32);
    t.integer("v_ashr_pk_i8_i32", (a, b, n) -> bytes(I8, a >> (n & 31), b >> (n & 31))).result(U16);
    t.integer("v_ashr_pk_u8_i32", (a, b, n) -> bytes(U8, a >> (n & 31), b >> (n & 31))).result(U16);
  }

  private static LaneMeaning pair(Table t, String names, Int1 each) {
    return t.integer(names, (low, high) -> U16.encode(each.apply(low)) | each.apply(high) << 16)
        .result(U32);
  }

  private static long bytes(Type type, long low, long high) {
    return type.encode(type.saturate(low)) | type.encode(type.saturate(high)) << 8;
  }
}

package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Type.F16;
import static dev.rocmloader.emulator.internal.operands.Type.F32;

import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.LaneFunction;
import dev.rocmloader.emulator.internal.forms.LaneMeaning;
import dev.rocmloader.emulator.internal.forms.LaneOperation;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.Field;
import dev.rocmloader.emulator.internal.operands.Result;
import dev.rocmloader.emulator.internal.operands.Result.Rest;
import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Objects;

/** Two results at once, and products of mixed precision. */
final class PackedMath {
  private static final LaneFunction.Float3 UNFUSED =
      (a, b, c) -> (float) FloatArithmetic.unfused(F32).apply(a, b, c);

  private PackedMath() {}

  /** Comes after the instructions whose meanings it repeats. */
  static void define(Table t) {
    String names =
        "{add,sub,min,max,mad}_{u16,i16} mul_lo_u16 {lshlrev,lshrrev}_b16 ashrrev_i16"
            + " {add,mul,fma}_{f16,f32} fmac_f16"
            + " {min,max,min_num,max_num,minimum,maximum,minimum3,maximum3}_f16";
    for (String name : Table.expand(names)) {
      LaneMeaning single = (LaneMeaning) Objects.requireNonNull(t.find("v_" + name));
      t.define("v_pk_" + name, single::translatePacked);
    }
    t.define("v_{fma,mad}_mix_f32", syntax -> mixed(syntax, F32, Field.WHOLE));
    t.define("v_{fma,mad}_mixlo_f16", syntax -> mixed(syntax, F16, Field.LOW));
    t.define("v_{fma,mad}_mixhi_f16", syntax -> mixed(syntax, F16, Field.HIGH));
  }

  /** Here op_sel_hi says which sources are halves. The sum is a float, whatever it ends up as. */
  private static Instruction mixed(Syntax syntax, Type result, Field part) {
    int halves = syntax.bits("op_sel_hi", 0);
    int upper = syntax.bits("op_sel", 0);
    Source[] sources = new Source[3];
    for (int i = 0; i < sources.length; i++) {
      sources[i] = new Source(syntax.operand(i + 1), Wave.has(halves, i) ? F16 : F32, i);
      if (Wave.has(halves & upper, i)) {
        sources[i].select(Field.HIGH);
      }
    }
    Result target = new Result(syntax.operand(0), result);
    target.select(part, Rest.KEPT);
    if (syntax.flag("clamp")) {
      target.clamp();
    }
    boolean fused = syntax.name().startsWith("v_fma");
    LaneOperation operation =
        new LaneOperation(fused ? FloatArithmetic.fused(F32) : UNFUSED, target, sources);
    operation.roundAs(F32, fused ? FloatArithmetic.FUSED : null);
    return operation;
  }
}

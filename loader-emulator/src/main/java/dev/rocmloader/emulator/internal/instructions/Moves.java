package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.forms.Influence.ORDERLY;
import static dev.rocmloader.emulator.internal.forms.Influence.TERM;
import static dev.rocmloader.emulator.internal.operands.Type.MASK;
import static dev.rocmloader.emulator.internal.operands.Type.U16;
import static dev.rocmloader.emulator.internal.operands.Type.U32;
import static dev.rocmloader.emulator.internal.operands.Type.U64;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.LaneMeaning;
import dev.rocmloader.emulator.internal.forms.LaneOperation;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.Field;
import dev.rocmloader.emulator.internal.operands.Result;
import dev.rocmloader.emulator.internal.operands.Result.Rest;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.List;

/** Copies, selects, and registers that are picked at run time. */
final class Moves {
  private static final int SOURCE = 1;
  private static final int RESULT = 8;
  private static final List<String> INDEXABLE = List.of("SRC0", "SRC1", "SRC2", "DST");

  private Moves() {}

  static void define(Table t) {
    LaneMeaning move =
        t.integer("v_mov_{b32,b64} v_accvgpr_{read,write,mov}_b32", LaneMeaning.COPY).by(ORDERLY);
    t.integer("v_mov_b16", a -> a);
    t.integer("v_cndmask_{b16,b32}", (a, b, mask) -> a ^ ((a ^ b) & -mask))
        .source(2, MASK)
        .by(TERM, TERM);
    t.define("v_swap_{b16,b32}", Moves::swap);
    t.define(
        "v_pk_mov_b32",
        syntax -> {
          int upper = syntax.bits("op_sel", 0);
          syntax.take("op_sel_hi"); // This instruction alone ignores it.
          return LaneOperation.together(
              copy(syntax.operand(0), word(syntax.operand(1), (upper & 1) != 0), U32),
              copy(syntax.operand(0).upperWord(), word(syntax.operand(2), (upper & 2) != 0), U32));
        });

    t.define("v_movrels_b32", syntax -> indexed(move.translate(syntax), SOURCE));
    t.define("v_movreld_b32", syntax -> indexed(move.translate(syntax), RESULT));
    t.define("v_movrelsd_b32", syntax -> indexed(move.translate(syntax), SOURCE | RESULT));
    t.define("s_movrels_{b32,b64}", syntax -> indexedScalar(syntax, 0, 1));
    t.define("s_movreld_{b32,b64}", syntax -> indexedScalar(syntax, 1, 0));
    t.define("{v,s}_movrelsd_2_b32 v_swaprel_b32", Moves::twiceIndexed);
    t.define(
        "s_set_gpr_idx_idx",
        syntax -> {
          Scalar index = new Scalar(syntax.operand(0), U32);
          return wave ->
              wave.scalars[Wave.M0] =
                  (wave.scalars[Wave.M0] & ~0xff) | ((int) index.raw(wave) & 0xff);
        });
    t.define(
        "s_set_gpr_idx_mode",
        syntax -> {
          int operands = indexable(syntax.operandText(0));
          return wave -> {
            wave.scalars[Wave.M0] = (wave.scalars[Wave.M0] & ~0xf000) | operands << 12;
            wave.indexedOperands = wave.indexedOperands == 0 ? 0 : operands;
          };
        });
    t.define("s_set_gpr_idx_on", Moves::startIndexing);
    t.action("s_set_gpr_idx_off", wave -> wave.indexedOperands = 0);
  }

  private static Operand word(Operand pair, boolean upper) {
    return upper ? pair.upperWord() : pair;
  }

  private static Instruction swap(Syntax syntax) {
    Type type = Type.in(syntax.name()).get(0);
    return LaneOperation.together(
        copy(syntax.operand(0), syntax.operand(1), type),
        copy(syntax.operand(1), syntax.operand(0), type));
  }

  private static LaneOperation copy(Operand to, Operand from, Type type) {
    Result target = new Result(to, type);
    if (type == U16) {
      target.select(to.high() ? Field.HIGH : Field.LOW, Rest.KEPT);
    }
    return new LaneOperation(LaneMeaning.COPY, target, new Source(from, type, 0));
  }

  private static Instruction indexed(Instruction move, int operands) {
    return wave -> {
      wave.indexedOperands = operands;
      move.execute(wave);
      wave.indexedOperands = 0;
    };
  }

  private static Instruction indexedScalar(Syntax syntax, int movesResult, int movesSource) {
    int words = Type.in(syntax.name()).get(0).bits / 32;
    int to = syntax.operand(0).register();
    Operand from = syntax.operand(1);
    Scalar plain = new Scalar(from, words == 1 ? U32 : U64);
    return wave -> {
      int index = wave.scalars[Wave.M0];
      if (index < 0 || index + (movesResult == 0 ? from.register() : to) + words > Wave.VCC) {
        throw new KernelFault("indexed past its last scalar register");
      }
      long bits = movesSource == 0 ? plain.raw(wave) : wave.pair(from.register() + index);
      for (int i = 0; i < words; i++) {
        wave.scalars[to + index * movesResult + i] = (int) (bits >> (32 * i));
      }
    };
  }

  /** M0 has the source's index in its low bits, and the result's from bit 16 on. */
  private static Instruction twiceIndexed(Syntax syntax) {
    Operand target = syntax.operand(0);
    Operand source = syntax.operand(1);
    boolean swaps = syntax.name().contains("swap");
    if (source.kind() != target.kind()) {
      throw KernelFault.unknown("an index into a constant");
    }
    return wave -> {
      int to = target.register() + (wave.scalars[Wave.M0] >> 16 & 0x3ff);
      int from = source.register() + (wave.scalars[Wave.M0] & 0x3ff);
      if (target.isVector()) {
        Operand a = Operand.of(target.kind(), to);
        Operand b = Operand.of(target.kind(), from);
        (swaps ? LaneOperation.together(copy(a, b, U32), copy(b, a, U32)) : copy(a, b, U32))
            .execute(wave);
      } else if (Math.max(to, from) < Wave.VCC) {
        wave.scalars[to] = wave.scalars[from];
      } else {
        throw new KernelFault("indexed past its last scalar register");
      }
    };
  }

  private static int indexable(String named) {
    return INDEXABLE.stream()
        .filter(named::contains)
        .mapToInt(name -> 1 << INDEXABLE.indexOf(name))
        .sum();
  }

  private static Instruction startIndexing(Syntax syntax) {
    Scalar index = new Scalar(syntax.operand(0), U32);
    int operands = indexable(syntax.operandText(1));
    return wave -> {
      int others = wave.scalars[Wave.M0] & ~0xf0ff;
      wave.scalars[Wave.M0] = others | operands << 12 | ((int) index.raw(wave) & 0xff);
      wave.indexedOperands = operands;
    };
  }
}

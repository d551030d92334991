package dev.rocmloader.emulator.internal.forms;

import static dev.rocmloader.emulator.internal.operands.Type.F16;
import static dev.rocmloader.emulator.internal.operands.Type.F32;
import static dev.rocmloader.emulator.internal.operands.Type.MASK;
import static dev.rocmloader.emulator.internal.operands.Type.U32;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.operands.Dpp;
import dev.rocmloader.emulator.internal.operands.Field;
import dev.rocmloader.emulator.internal.operands.Result;
import dev.rocmloader.emulator.internal.operands.Result.Rest;
import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.operands.Subnormals;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The meaning of a vector instruction, in any encoding: a function, and its operands' types. */
public final class LaneMeaning implements Meaning {
  /** The one flag whose first argument is the result, before that is cut to size. */
  public static final LaneFunction.Int3 CARRY = (result, b, c) -> result >>> 32 & 1;

  /** A move, for which a whole wave needs no loop. */
  public static final LaneFunction.Int1 COPY = a -> a;

  private static final int RESULT = 3;

  private final int arity;
  private final Function<Type, LaneFunction> function;
  private final OperandTypes types = new OperandTypes();
  private @Nullable Function<Type, LaneFunction> flag;
  private Subnormals inputs = Subnormals.BY_MODE;
  private Subnormals outputs = Subnormals.BY_MODE;
  private List<Influence> influences = List.of();
  private boolean accumulates;
  private boolean readsLane;
  private boolean readsBits;
  private boolean readsPairs;
  private boolean saturates;
  private boolean rounds;
  private @Nullable Directed directed;

  /** Takes the function for the last type in the mnemonic. */
  public LaneMeaning(int arity, Function<Type, LaneFunction> function) {
    this.arity = arity;
    this.function = remembering(function);
  }

  /** Operations have the same shape only if their functions are the same object. */
  public static <T> Function<Type, T> remembering(Function<Type, T> function) {
    Map<Type, T> known = new ConcurrentHashMap<>();
    return type -> known.computeIfAbsent(type, function);
  }

  public LaneMeaning result(Type type) {
    types.setResult(type);
    return this;
  }

  public LaneMeaning source(int position, Type type) {
    types.setSource(position, type);
    return this;
  }

  /** The third source has the result's type. */
  public LaneMeaning widens() {
    types.setAddendLikeResult();
    return this;
  }

  /** The last source is the result's register, and is not printed. */
  public LaneMeaning accumulates() {
    accumulates = true;
    return widens();
  }

  /** The last source is the lane's number, and is not printed. */
  public LaneMeaning readsLane() {
    readsLane = true;
    return this;
  }

  /** Says what each source does to the result. */
  public LaneMeaning by(Influence... each) {
    influences = List.of(each);
    return this;
  }

  /** Floats arrive as their bits, with only the sign changed by modifiers. */
  public LaneMeaning readsBits() {
    readsBits = true;
    return this;
  }

  /** The first two sources are pairs of 16-bit floats, and arrive as their 32 bits. */
  public LaneMeaning readsPairs() {
    readsPairs = true;
    return this;
  }

  /** The result is limited to the range of its integer type. */
  public LaneMeaning saturates() {
    saturates = true;
    return this;
  }

  /** The result is the given sum, rounded as the mode says. */
  public LaneMeaning rounds(Directed exact) {
    directed = exact;
    return rounds();
  }

  /** The result depends on the rounding mode, and is known only for rounding to nearest. */
  public LaneMeaning rounds() {
    rounds = true;
    return this;
  }

  public LaneMeaning subnormals(Subnormals in, Subnormals out) {
    inputs = in;
    outputs = out;
    return this;
  }

  /** The second operand is a mask that gets this bit, such as a carry, for each lane. */
  public LaneMeaning flags(Function<Type, LaneFunction> bit) {
    flag = remembering(bit);
    return this;
  }

  @Override
  public LaneOperation translate(Syntax syntax) {
    return translate(syntax, syntax.operand(0), flag == null ? 1 : 2);
  }

  /** For a form whose result is not its first operand. */
  public LaneOperation translate(Syntax syntax, Operand result, int firstSource) {
    String name = syntax.name();
    Type resultType = types.result(name);
    int[] printed = syntax.list("op_sel");
    // The last entry is the result's, unless that is a mask.
    int ofSources = printed.length - (resultType == MASK ? 0 : 1);
    Source[] sources = new Source[arity];
    if (readsLane) {
      sources[arity - 1] = Source.laneNumbers(arity - 1);
    }
    for (int i = 0; i < (readsLane ? arity - 1 : arity); i++) {
      boolean implied = accumulates && i == arity - 1;
      Type type = types.source(name, i);
      sources[i] = source(implied ? result : syntax.operand(firstSource + i), type, i);
      String selector = syntax.take("src" + i + "_sel");
      if (selector != null) {
        sources[i].select(Field.named(selector));
      } else if (isHigh(
          syntax, readAs(type, i), implied ? RESULT : i, i < ofSources && printed[i] != 0)) {
        sources[i].select(Field.HIGH);
      }
    }
    boolean printedHigh = ofSources >= 0 && ofSources < printed.length && printed[ofSources] != 0;
    Result target = target(result, resultType, syntax.flag("clamp"));
    place(
        syntax,
        target,
        resultType,
        isHigh(syntax, resultType, RESULT, printedHigh) || result.high());
    if (resultType.isFloat()) {
      double factor = syntax.number("mul", 1) / (double) syntax.number("div", 1);
      target.scale(factor);
      if (factor != 1 && syntax.generation() == Generation.RDNA4) {
        target.treat(Subnormals.FLUSHED); // So it scales in every mode.
      }
    }
    LaneOperation operation = operation(name, target, sources);
    if (flag != null) {
      operation.alsoWrite(flag.apply(OperandTypes.last(name)), new Result(syntax.operand(1), MASK));
    }
    Dpp dpp = Dpp.take(syntax);
    if (dpp != null) {
      operation.permute(dpp);
    }
    return operation;
  }

  /** The same meaning for each half of a register, or of a pair of them. */
  public Instruction translatePacked(Syntax syntax) {
    boolean clamp = syntax.flag("clamp");
    return LaneOperation.together(
        half(syntax, false, syntax.bits("op_sel", 0), syntax.bits("neg_lo", 0), clamp),
        half(syntax, true, syntax.bits("op_sel_hi", -1), syntax.bits("neg_hi", 0), clamp));
  }

  private LaneOperation half(
      Syntax syntax, boolean high, int selected, int negated, boolean clamp) {
    String name = syntax.name();
    Type type = types.result(name);
    Source[] sources = new Source[arity];
    for (int i = 0; i < arity; i++) {
      boolean implied = accumulates && i == arity - 1;
      Operand operand = syntax.operand(implied ? 0 : i + 1);
      boolean upper = accumulates ? high : Wave.has(selected, i);
      sources[i] =
          source(upper && type == F32 ? operand.upperWord() : operand, types.source(name, i), i);
      if (upper && type != F32) {
        sources[i].select(Field.HIGH);
      }
      if (Wave.has(negated, i)) {
        sources[i].negate();
      }
    }
    Operand result = syntax.operand(0);
    Result target = target(high && type == F32 ? result.upperWord() : result, type, clamp);
    if (type != F32) {
      target.select(high ? Field.HIGH : Field.LOW, Rest.KEPT);
    }
    return operation(name, target, sources);
  }

  private Source source(Operand operand, Type type, int position) {
    if (readsPairs && position < 2 && (operand.negated() || operand.absolute())) {
      throw KernelFault.unknown("a sign modifier on a pair");
    }
    Source source = new Source(operand, readAs(type, position), position, type);
    source.treat(inputs);
    return source;
  }

  private Type readAs(Type type, int position) {
    if (readsPairs && position < 2) {
      return U32;
    }
    return readsBits && type.isFloat() ? type.raw() : type;
  }

  private Result target(Operand operand, Type type, boolean clamp) {
    Result target = new Result(operand, type);
    target.treat(outputs);
    if (clamp || saturates) {
      target.clamp();
    }
    return target;
  }

  private LaneOperation operation(String name, Result target, Source[] sources) {
    Type last = OperandTypes.last(name);
    LaneOperation operation = new LaneOperation(function.apply(last), target, sources);
    operation.dependOn(influences);
    Type result = types.result(name);
    // A half is rounded as it is written, in any mode. Wider floats are rounded by Java.
    if (rounds && result != F16) {
      operation.roundAs(result, directed);
    }
    return operation;
  }

  /**
   * Reads op_sel from the encoding, as a disassembler that does not know 16-bit registers leaves it
   * out of the text.
   */
  private static boolean isHigh(Syntax syntax, Type type, int position, boolean printed) {
    if (type.bits != 16) {
      if (printed) {
        throw KernelFault.unknown("the modifier op_sel");
      }
      return false;
    }
    boolean vop3 = syntax.word() >>> 26 == (syntax.generation().isCdna() ? 0b110100 : 0b110101);
    return vop3 && Wave.has(syntax.word(), 11 + position);
  }

  private static void place(Syntax syntax, Result target, Type type, boolean high) {
    String selector = syntax.take("dst_sel");
    if (selector != null) {
      Rest rest =
          switch (Objects.requireNonNullElse(syntax.take("dst_unused"), "")) {
            case "UNUSED_PAD" -> Rest.ZEROED;
            case "UNUSED_SEXT" -> Rest.SIGN_EXTENDED;
            case "UNUSED_PRESERVE" -> Rest.KEPT;
            default -> throw KernelFault.unknown("the modifier dst_unused");
          };
      target.select(Field.named(selector), rest);
    } else if (type.bits == 16) {
      // CDNA's older instructions, those with a short encoding, clear the upper half.
      boolean clears =
          syntax.generation().isCdna()
              && (syntax.namesItsEncoding() || syntax.name().contains("_legacy_"));
      target.select(high ? Field.HIGH : Field.LOW, clears && !high ? Rest.ZEROED : Rest.KEPT);
    }
  }
}

package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Operand.Kind;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The meaning of a scalar instruction: a function of its sources and of SCC. */
public final class ScalarMeaning implements Meaning {
  /** How SCC follows from the two sources and the result before it is cut to size. */
  public interface Condition {
    boolean holds(long a, long b, long result);
  }

  private final int arity;
  private final Function<Type, ? extends LaneFunction.Pure> function;
  private final OperandTypes types = new OperandTypes();
  private @Nullable Condition condition;
  private boolean testsForZero;
  private boolean updates;

  /** Takes the function for the last type in the mnemonic. See {@link ScalarOperation}. */
  public ScalarMeaning(int arity, Function<Type, ? extends LaneFunction.Pure> function) {
    this.arity = arity;
    this.function = LaneMeaning.remembering(function);
  }

  public ScalarMeaning result(Type type) {
    types.setResult(type);
    return this;
  }

  public ScalarMeaning source(int position, Type type) {
    types.setSource(position, type);
    return this;
  }

  /** The first source is the result's register. */
  public ScalarMeaning updates() {
    updates = true;
    return this;
  }

  public ScalarMeaning sets(Condition scc) {
    condition = scc;
    return this;
  }

  /** SCC says whether the result is other than 0. */
  public ScalarMeaning setsNonZero() {
    testsForZero = true;
    return this;
  }

  @Override
  public Instruction translate(Syntax syntax) {
    String name = syntax.name();
    Type type = types.result(name);
    int first = updates ? 0 : 1;
    Scalar target = new Scalar(syntax.operand(0), type);
    Scalar left = new Scalar(syntax.operand(first), types.source(name, 0));
    Scalar right =
        new Scalar(
            arity == 2 ? syntax.operand(first + 1) : Operand.of(Kind.NONE, 0),
            types.source(name, 1));
    return new ScalarOperation(
        function.apply(OperandTypes.last(name)),
        target,
        left,
        right,
        testsForZero ? type.encode(-1) : 0,
        condition);
  }
}

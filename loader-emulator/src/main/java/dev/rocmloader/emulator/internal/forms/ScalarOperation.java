package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int2;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Pure;
import dev.rocmloader.emulator.internal.forms.ScalarMeaning.Condition;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import org.jspecify.annotations.Nullable;

/** A scalar instruction with its operands. A busy one gets a {@link FusedScalar}. */
public final class ScalarOperation implements Instruction {
  /** How often it runs between two looks at its shape. */
  private static final int COUNTED_AT_ONCE = Math.min(64, HotShapes.LANES);

  /** A run takes about as long as so many lanes of a vector operation. */
  private static final int LANES = 16;

  private static final HotShapes<ScalarShape, ScalarStep> STEPS =
      new HotShapes<>(FusedScalar.class, ScalarStep.class);

  /** Its operands. The copy is a second result. */
  record Operands(Scalar target, Scalar left, Scalar right, Scalar copy) {}

  private record Fused(ScalarStep step, Operands operands) implements Instruction {
    @Override
    public void execute(Wave wave) {
      step.run(wave, operands);
    }
  }

  private final ScalarShape shape;
  private final Operands operands;

  // Threads may race to set these, which changes only when the operation becomes fast.
  private int uncounted;
  private @Nullable ScalarStep step;

  /**
   * One with a single result.
   *
   * @param function an {@link Int2}, or an {@link Int3} whose last argument is SCC
   * @param tested the bits of the result that set SCC, or 0
   */
  public ScalarOperation(
      Pure function,
      Scalar target,
      Scalar left,
      Scalar right,
      long tested,
      @Nullable Condition scc) {
    this(function, target, left, right, tested, scc, Scalar.NONE, false);
  }

  private ScalarOperation(
      Pure function,
      Scalar target,
      Scalar left,
      Scalar right,
      long tested,
      @Nullable Condition scc,
      Scalar copy,
      boolean copiesRight) {
    operands = new Operands(target, left, right, copy);

    shape =
        new ScalarShape(
            function,
            target.form(),
            left.form(),
            right.form(),
            tested,
            scc,
            copy.form(),
            copiesRight);
  }

  /** Combines a source with EXEC. The copy gets its new value, or its old one if it is saved. */
  public static ScalarOperation onExec(
      Int2 function, Type type, Operand copy, Operand source, boolean saves) {
    Scalar exec = new Scalar(Operand.of(Operand.Kind.SCALAR, Wave.EXEC), type);
    return new ScalarOperation(
        function,
        exec,
        new Scalar(source, type),
        exec,
        type.encode(-1),
        null,
        new Scalar(copy, type),
        saves);
  }

  @Override
  public void execute(Wave wave) {
    ScalarStep fused = step;
    if (fused != null) {
      fused.run(wave, operands);
    } else {
      interpret(wave);
    }
  }

  @Override
  public Instruction frozen() {
    ScalarStep fused = step;
    return fused == null ? this : new Fused(fused, operands);
  }

  private void interpret(Wave wave) {
    long a = operands.left.value(wave);
    long b = operands.right.value(wave);
    long result =
        shape.function() instanceof Int2 plain
            ? plain.apply(a, b)
            : ((Int3) shape.function()).apply(a, b, wave.scc ? 1 : 0);
    operands.copy.write(wave, shape.copiesRight() ? b : result);
    operands.target.write(wave, result);
    Condition scc = shape.scc();
    if (shape.tested() != 0) {
      wave.scc = (result & shape.tested()) != 0;
    } else if (scc != null) {
      wave.scc = scc.holds(a, b, result);
    }
    if (++uncounted >= COUNTED_AT_ONCE) {
      count(LANES * uncounted);
      uncounted = 0;
    }
  }

  /** True if it is fused from now on. */
  boolean count(int lanes) {
    step = STEPS.count(shape, lanes);
    return step != null;
  }
}

package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.jit.Template;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** A template as {@link FusedLoop} is, for the scalar unit. */
final class FusedScalar extends ScalarStep {
  private static final ScalarShape SHAPE =
      Template.shapeOf(MethodHandles.lookup(), ScalarShape.class);

  private static final LaneFunction.@Nullable Int2 PLAIN =
      SHAPE.function() instanceof LaneFunction.Int2 plain ? plain : null;
  private static final Scalar.Form TARGET = SHAPE.target();
  private static final Scalar.Form LEFT = SHAPE.left();
  private static final Scalar.Form RIGHT = SHAPE.right();
  private static final Scalar.Form COPY = SHAPE.copy();
  private static final boolean COPIES_RIGHT = SHAPE.copiesRight();
  private static final long TESTED = SHAPE.tested();
  private static final ScalarMeaning.@Nullable Condition SCC = SHAPE.scc();

  @Override
  void run(Wave wave, ScalarOperation.Operands operands) {
    long a = LEFT.value(wave, operands.left());
    long b = RIGHT.value(wave, operands.right());
    long result =
        PLAIN != null
            ? PLAIN.apply(a, b)
            : ((LaneFunction.Int3) SHAPE.function()).apply(a, b, wave.scc ? 1 : 0);
    COPY.write(wave, operands.copy(), COPIES_RIGHT ? b : result);
    TARGET.write(wave, operands.target(), result);
    if (TESTED != 0) {
      wave.scc = (result & TESTED) != 0;
    } else if (SCC != null) {
      wave.scc = SCC.holds(a, b, result);
    }
  }
}

package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.forms.LaneFunction.Int2;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Pure;
import dev.rocmloader.emulator.internal.forms.ScalarMeaning.Condition;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import org.jspecify.annotations.Nullable;

/**
 * A scalar instruction with its operands.
 *
 * @param function an {@link Int2}, or an {@link Int3} whose last argument is SCC
 * @param tested the bits of the result that set SCC, or 0
 */
public record ScalarOperation(
    Pure function, Scalar target, Scalar left, Scalar right, long tested, @Nullable Condition scc)
    implements Instruction {
  @Override
  public void execute(Wave wave) {
    long a = left.value(wave);
    long b = right.value(wave);
    long result =
        function instanceof Int2 plain
            ? plain.apply(a, b)
            : ((Int3) function).apply(a, b, wave.scc ? 1 : 0);
    target.write(wave, result);
    if (tested != 0) {
      wave.scc = (result & tested) != 0;
    } else if (scc != null) {
      wave.scc = scc.holds(a, b, result);
    }
  }
}

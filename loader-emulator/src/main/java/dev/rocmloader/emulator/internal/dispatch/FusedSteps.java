package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.inspection.Inspector;
import dev.rocmloader.emulator.internal.inspection.Stop;
import dev.rocmloader.emulator.internal.jit.Template;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Template} for a part of a route. In a copy each step is a constant, so the JIT makes
 * straight code of them, with their registers' numbers in it.
 */
final class FusedSteps extends Steps {
  static final int MOST = 16;

  private static final Route.Part PART = Template.shapeOf(MethodHandles.lookup(), Route.Part.class);
  private static final int FIRST = PART.first();
  private static final @Nullable Object S0 = PART.step(0);
  private static final @Nullable Object S1 = PART.step(1);
  private static final @Nullable Object S2 = PART.step(2);
  private static final @Nullable Object S3 = PART.step(3);
  private static final @Nullable Object S4 = PART.step(4);
  private static final @Nullable Object S5 = PART.step(5);
  private static final @Nullable Object S6 = PART.step(6);
  private static final @Nullable Object S7 = PART.step(7);
  private static final @Nullable Object S8 = PART.step(8);
  private static final @Nullable Object S9 = PART.step(9);
  private static final @Nullable Object S10 = PART.step(10);
  private static final @Nullable Object S11 = PART.step(11);
  private static final @Nullable Object S12 = PART.step(12);
  private static final @Nullable Object S13 = PART.step(13);
  private static final @Nullable Object S14 = PART.step(14);
  private static final @Nullable Object S15 = PART.step(15);

  @Override
  void run(Wave wave, @Nullable Inspector inspector) {
    take(S0, 0, wave, inspector);
    take(S1, 1, wave, inspector);
    take(S2, 2, wave, inspector);
    take(S3, 3, wave, inspector);
    take(S4, 4, wave, inspector);
    take(S5, 5, wave, inspector);
    take(S6, 6, wave, inspector);
    take(S7, 7, wave, inspector);
    take(S8, 8, wave, inspector);
    take(S9, 9, wave, inspector);
    take(S10, 10, wave, inspector);
    take(S11, 11, wave, inspector);
    take(S12, 12, wave, inspector);
    take(S13, 13, wave, inspector);
    take(S14, 14, wave, inspector);
    take(S15, 15, wave, inspector);
  }

  private static void take(
      @Nullable Object step, int number, Wave wave, @Nullable Inspector inspector) {
    if (step instanceof Stop stop && inspector != null) {
      wave.step = FIRST + number;
      inspector.stopAt(stop, wave);
    } else if (step instanceof Instruction instruction) {
      wave.step = FIRST + number;
      instruction.execute(wave);
    }
  }
}

package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.inspection.Inspector;
import dev.rocmloader.emulator.internal.wave.Wave;
import org.jspecify.annotations.Nullable;

/** Runs some steps of a {@link Route}. It is a class since those are called faster. */
abstract class Steps {
  /** Before each step, it puts that step's number in {@link Wave#step}. */
  abstract void run(Wave wave, @Nullable Inspector inspector);
}

package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.wave.Wave;

/** Runs any operation of one {@link ScalarShape}. It is a class since those are called faster. */
abstract class ScalarStep {
  abstract void run(Wave wave, ScalarOperation.Operands operands);
}

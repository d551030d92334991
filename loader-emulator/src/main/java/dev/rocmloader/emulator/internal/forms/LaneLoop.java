package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.operands.Result;
import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.wave.Wave;

/** Runs any operation of one {@link FormShape}. It is a class since those are called faster. */
abstract class LaneLoop {
  /** The MODE register that it is for. */
  final int mode;

  LaneLoop(int mode) {
    this.mode = mode;
  }

  /** Takes the mask for the shape's flag as {@code flags}, and ignores that if there is none. */
  abstract void run(Wave wave, Source[] sources, Result target, Result flags, long lanes);
}

package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.wave.Wave;

/** Runs any operation of one {@link FormShape}. It is a class since those are called faster. */
abstract class LaneLoop {
  /** The MODE register that it is for. */
  final int mode;

  LaneLoop(int mode) {
    this.mode = mode;
  }

  /** Takes a wave that indexes no registers. */
  abstract void run(Wave wave, LaneOperation operation, long lanes);
}

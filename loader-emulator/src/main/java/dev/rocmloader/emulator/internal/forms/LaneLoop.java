package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.wave.Wave;

/** Runs any operation of one {@link FormShape}. It is a class since those are called faster. */
abstract class LaneLoop {
  /** The MODE register that it is for. */
  final int mode;

  final int hash = System.identityHashCode(this);

  LaneLoop(int mode) {
    this.mode = mode;
  }

  /** Takes a wave that indexes no registers. */
  abstract void run(Wave wave, LaneOperands operands, long lanes);

  /** The low word of one lane's result, from the bits of its sources. */
  int low(long a, long b, long c, int lane) {
    throw new UnsupportedOperationException();
  }

  /** Its high word and its flag, if it has them. */
  long rest(long a, long b, long c, int lane) {
    throw new UnsupportedOperationException();
  }
}

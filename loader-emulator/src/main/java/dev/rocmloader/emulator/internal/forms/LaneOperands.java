package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.wave.Wave;

/**
 * The registers of a vector operation, with -1 for none, and the constants in their place. The JIT
 * takes the fields of a record that it knows as constants.
 */
record LaneOperands(
    int target,
    int flag,
    int a,
    int b,
    int c,
    long aConstant,
    long bConstant,
    long cConstant,
    LaneOperation whole) {
  static LaneOperands of(LaneOperation whole, int target, int flag) {
    Source[] sources = whole.sources;
    Source a = sources[0];
    Source b = sources[Math.min(1, sources.length - 1)];
    Source c = sources[sources.length - 1];
    return new LaneOperands(
        target,
        flag,
        a.register,
        b.register,
        c.register,
        a.constant(),
        b.constant(),
        c.constant(),
        whole);
  }

  long scalarA(Wave wave, boolean wide) {
    return a < 0 ? aConstant : wide ? wave.pair(a) : wave.scalars[a];
  }

  long scalarB(Wave wave, boolean wide) {
    return b < 0 ? bConstant : wide ? wave.pair(b) : wave.scalars[b];
  }

  long scalarC(Wave wave, boolean wide) {
    return c < 0 ? cConstant : wide ? wave.pair(c) : wave.scalars[c];
  }
}

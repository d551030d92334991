package dev.rocmloader.emulator.internal.effects;

import java.util.BitSet;
import java.util.List;

/** Those of consecutive instructions that {@link Effects#onlyComputes}, taken together. */
public final class JointEffects {
  /** The registers that one of them reads before any has written them. */
  public final RegisterSet inputs;

  /** Of those, the ones from which a pointer would flow. */
  public final RegisterSet carried;

  public final RegisterSet writes;
  public final RegisterSet defines;
  public final RegisterSet touched;
  public final int states;

  public JointEffects(List<Effects> all) {
    BitSet read = new BitSet();
    BitSet flowing = new BitSet();
    BitSet written = new BitSet();
    BitSet defined = new BitSet();
    int sum = 0;
    for (Effects each : all) {
      for (int register : each.reads.members) {
        addUnlessIn(written, read, register);
      }
      for (Flow flow : each.flows) {
        addUnlessIn(written, flowing, flow.first());
        addUnlessIn(written, flowing, flow.second());
      }
      each.writes.addTo(written);
      each.defines.addTo(defined);
      sum += each.states;
    }
    inputs = new RegisterSet(read);
    carried = new RegisterSet(flowing);
    writes = new RegisterSet(written);
    defines = new RegisterSet(defined);
    read.or(written);
    touched = new RegisterSet(read);
    states = sum;
  }

  private static void addUnlessIn(BitSet excluded, BitSet set, int register) {
    if (register >= 0 && !excluded.get(register)) {
      set.set(register);
    }
  }
}

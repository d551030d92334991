package dev.rocmloader.emulator.internal.effects;

import dev.rocmloader.emulator.internal.effects.Effects.Counter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Those of consecutive instructions, of which none touches a register that another is loading. */
@SuppressWarnings("EnumOrdinal") // As Counters takes them.
public final class JointEffects {
  /** One of their loads. Its number counts from their start. */
  public record Load(Effects effects, int number, long site) {}

  /** How many of the instructions it stands for. */
  public final int length;

  /** The registers that one of them reads before any has written them. */
  public final RegisterSet inputs;

  /** Of those, the ones for which it matters whether anything has written them. */
  public final RegisterSet needed;

  /** Of those, the ones from which a pointer would flow. */
  public final RegisterSet carried;

  public final RegisterSet writes;
  public final RegisterSet defines;
  public final RegisterSet touched;
  public final int states;
  public final boolean loadsScalars;

  /** Whether any of them is a load or a wait. */
  public final boolean counts;

  /** The counts at their end, and as each member of {@link #touched} is first touched. */
  public final Counters counters = Counters.following();

  public final Counters[] atFirstTouch;

  /** The loads that they do not wait for. */
  public final Load[] outstanding;

  /** Takes as many of the instructions as it can, and their addresses. */
  public JointEffects(List<Effects> all, long[] sites) {
    BitSet read = new BitSet();
    BitSet used = new BitSet();
    BitSet flowing = new BitSet();
    BitSet written = new BitSet();
    BitSet defined = new BitSet();
    Map<Integer, Counters> firstTouches = new TreeMap<>();
    List<Load> loads = new ArrayList<>();
    Counters first = counters.copy();
    Counters now = first;
    int sum = 0;
    int count = 0;
    for (; count < all.size() && !touchesAny(all.get(count), loads); count++) {
      Effects each = all.get(count);
      addUnlessIn(written, read, each.reads.members());
      addUnlessIn(
          written, used, each.copies.length > 0 ? each.reads.members() : each.uses.members());
      for (Flow flow : each.flows) {
        addUnlessIn(written, flowing, flow.first(), flow.second());
      }
      for (int register : each.touched.members()) {
        firstTouches.putIfAbsent(register, now);
      }
      each.writes.addTo(written);
      each.defines.addTo(defined);
      sum += each.states;
      now = count(each, sites[count], loads) ? counters.copy() : now;
    }
    length = count;
    inputs = new RegisterSet(read);
    needed = new RegisterSet(used);
    carried = new RegisterSet(flowing);
    writes = new RegisterSet(written);
    defines = new RegisterSet(defined);
    read.or(written);
    touched = new RegisterSet(read);
    atFirstTouch = firstTouches.values().toArray(new Counters[0]);
    outstanding = loads.toArray(new Load[0]);
    states = sum;
    counts = !now.equals(first);
    loadsScalars = counters.issued(Counter.SCALARS) > 0;
  }

  /** False if it is neither a load nor a wait. */
  private boolean count(Effects next, long site, List<Load> loads) {
    if (next.counter != Counter.NONE) {
      int number = counters.issue(next.counter, next.mostOutstanding);
      if (next.writes.members().length > 0) {
        loads.add(new Load(next, number, site));
      }
    } else if (next.waiting != null) {
      counters.await(next.waiting);
    } else {
      return false;
    }
    for (int i = loads.size() - 1; i >= 0; i--) {
      if (!counters.isOutstanding(loads.get(i).effects.counter.ordinal(), loads.get(i).number)) {
        loads.remove(i);
      }
    }
    return true;
  }

  private static boolean touchesAny(Effects next, List<Load> loads) {
    for (Load load : loads) {
      for (int register : load.effects.writes.members()) {
        if (next.touched.has(register)) {
          return true;
        }
      }
    }
    return false;
  }

  private static void addUnlessIn(BitSet excluded, BitSet set, int... registers) {
    for (int register : registers) {
      if (register >= 0 && !excluded.get(register)) {
        set.set(register);
      }
    }
  }
}

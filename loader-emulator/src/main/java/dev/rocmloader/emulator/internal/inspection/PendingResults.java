package dev.rocmloader.emulator.internal.inspection;

import static dev.rocmloader.emulator.internal.effects.RegisterSet.slot;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.effects.Effects.Counter;
import dev.rocmloader.emulator.internal.effects.JointEffects;
import dev.rocmloader.emulator.internal.effects.RegisterSet;
import dev.rocmloader.emulator.internal.effects.Waiting;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The registers whose loads and matrix products a card would not have finished. Here each
 * instruction is complete at once, so a missing wait would otherwise do no harm.
 */
@SuppressWarnings("EnumOrdinal") // Indexes arrays that never leave the process.
final class PendingResults {
  private static final Counter[] COUNTERS = Counter.values();

  /** A counter saturates, which holds the wave back until the oldest has ended. */
  private static final int MOST_OUTSTANDING = 63;

  private static final int MOST_OF_CDNAS_LDS = 15;

  private final boolean cdna;
  private final long[] loading = new long[RegisterSet.WORDS];
  private final long[] computing = new long[RegisterSet.WORDS];

  /** By counter: how many were issued, and how many are known to have ended. */
  private final int[] issued = new int[COUNTERS.length];

  private final int[] ended = new int[COUNTERS.length];

  /**
   * By register: its number on its counter, or the clock at which its product is ready; then
   * whether only half of it is loaded, and the counter. It grows as registers are used.
   */
  private long[] tickets = {};

  private long[] sites = {};
  private int clock;

  PendingResults(Generation generation) {
    cdna = generation.isCdna();
  }

  void reset() {
    Arrays.fill(loading, 0);
    Arrays.fill(computing, 0);
    Arrays.fill(issued, 0);
    Arrays.fill(ended, 0);
    clock = 0;
  }

  boolean admits(JointEffects next) {
    boolean loads = next.touched.intersects(loading);
    for (int i = 0; loads && i < next.touched.members.length; i++) {
      if (isLoading(next.touched.members[i], false)) {
        return false;
      }
    }
    boolean products = cdna && next.inputs.intersects(computing);
    for (int i = 0; products && i < next.inputs.members.length; i++) {
      if (statesLacking(next.inputs.members[i]) > 0) {
        return false;
      }
    }
    return true;
  }

  void pass(JointEffects next) {
    clock += next.states;
    next.writes.removeFrom(computing);
  }

  /** Gives a doubt if the instruction reads a register too early, and adds those to a list. */
  @Nullable Doubt check(Effects next, List<Integer> early) {
    RegisterSet operands = next.product != null ? next.factors : next.reads;
    if (operands.intersects(computing) && (cdna || next.product != null)) {
      checkProducts(operands);
    }
    return next.touched.intersects(loading) ? checkLoads(next, early) : null;
  }

  private @Nullable Doubt checkLoads(Effects next, List<Integer> early) {
    Doubt doubt = null;
    for (int register : next.touched.members) {
      if (!isLoading(register, next.narrow)) {
        continue;
      }
      String what = RegisterSet.name(register) + " with no wait for the load that fills it";
      // A load may follow another into the same register.
      if (next.counter == Counter.NONE && next.writes.has(register)) {
        throw new KernelFault("overwrote " + what).naming("That load is", sites[slot(register)]);
      } else if (next.reads.has(register)) {
        early.add(register);
        doubt = doubt != null ? doubt : Doubt.ofLoad("used " + what, sites[slot(register)]);
      }
    }
    return doubt;
  }

  private boolean isLoading(int register, boolean narrow) {
    if (!RegisterSet.has(loading, register)) {
      return false;
    }
    long ticket = tickets[slot(register)];
    boolean outstanding = (int) (ticket >> 32) - ended[(int) ticket & 7] > 0;
    RegisterSet.put(loading, register, outstanding);
    return outstanding && (!narrow || (ticket & 8) == 0);
  }

  private void checkProducts(RegisterSet registers) {
    for (int register : registers.members) {
      int lacking = statesLacking(register);
      if (lacking > 0) {
        throw new KernelFault(
                "read %s too soon after the matrix product that fills it, which needs %s more wait %s"
                    .formatted(
                        RegisterSet.name(register), lacking, lacking == 1 ? "state" : "states"))
            .naming("That product is", sites[slot(register)]);
      }
    }
  }

  private int statesLacking(int register) {
    int lacking =
        RegisterSet.has(computing, register) ? (int) (tickets[slot(register)] >> 32) - clock : 0;
    RegisterSet.put(computing, register, lacking > 0);
    return lacking;
  }

  void note(Wave wave, Effects done, long site) {
    clock += done.states;
    if (done.counter != Counter.NONE) {
      issue(wave, done, site);
    } else if (done.waiting != null) {
      await(Counter.LOADS, done.waiting.loads());
      await(Counter.LDS, done.waiting.lds());
      // Scalar loads end in any order.
      await(Counter.SCALARS, done.waiting.scalars() == 0 ? 0 : Waiting.ANY);
    } else if (done.product != null) {
      mark(computing, done.writes, (long) (clock + done.product.states()) << 32, site);
    } else {
      done.writes.removeFrom(computing);
    }
  }

  private void issue(Wave wave, Effects done, long site) {
    Counter counter = done.counter;
    if (counter == Counter.FLAT) {
      counter = wave.flat.reachedLds() ? Counter.LDS : Counter.LOADS;
      issued[(counter == Counter.LDS ? Counter.LOADS : Counter.LDS).ordinal()]++;
    }
    int number = ++issued[counter.ordinal()];
    if (counter != Counter.SCALARS) {
      await(counter, cdna && counter == Counter.LDS ? MOST_OF_CDNAS_LDS : MOST_OUTSTANDING);
    }
    done.writes.removeFrom(computing);
    mark(
        loading,
        done.writes,
        (long) number << 32 | (done.narrow && !cdna ? 8 : 0) | counter.ordinal(),
        site);
  }

  private void await(Counter counter, int outstanding) {
    int kind = counter.ordinal();
    if (issued[kind] - ended[kind] > outstanding) {
      ended[kind] = issued[kind] - outstanding;
    }
  }

  private void mark(long[] set, RegisterSet registers, long ticket, long site) {
    for (int register : registers.members) {
      if (slot(register) >= tickets.length) {
        tickets = Arrays.copyOf(tickets, (slot(register) | 31) + 1);
        sites = Arrays.copyOf(sites, tickets.length);
      }
      RegisterSet.put(set, register, true);
      tickets[slot(register)] = ticket;
      sites[slot(register)] = site;
    }
  }
}

package dev.rocmloader.emulator.internal.inspection;

import static dev.rocmloader.emulator.internal.effects.RegisterSet.slot;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.effects.Counters;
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
  private final Generation generation;
  private final boolean cdna;
  private final long[] loading = new long[RegisterSet.WORDS];
  private final long[] computing = new long[RegisterSet.WORDS];

  private final Counters counters = new Counters();

  /**
   * By register: its number on its counter, or the clock at which its product is ready; then
   * whether only half of it is loaded, and the counter. It grows as registers are used.
   */
  private long[] tickets = {};

  private long[] sites = {};
  private int clock;
  private boolean hasProducts;

  /** False if no register can be loading. The counts matter only while one is. */
  private boolean hasLoads;

  PendingResults(Generation generation) {
    this.generation = generation;
    cdna = generation.isCdna();
  }

  void reset() {
    Arrays.fill(loading, 0);
    Arrays.fill(computing, 0);
    counters.reset();
    clock = 0;
    hasProducts = false;
    hasLoads = false;
  }

  boolean admits(JointEffects next) {
    boolean loads = hasLoads && next.touched.intersects(loading);
    for (int i = 0; loads && i < next.touched.members().length; i++) {
      if (RegisterSet.has(loading, next.touched.members()[i])) {
        long ticket = tickets[slot(next.touched.members()[i])];
        if (counters.outlasts((int) ticket & 7, (int) (ticket >> 32), next.atFirstTouch[i])) {
          return false;
        }
      }
    }
    boolean products = hasProducts && cdna && next.inputs.intersects(computing);
    for (int i = 0; products && i < next.inputs.members().length; i++) {
      if (statesLacking(next.inputs.members()[i]) > 0) {
        return false;
      }
    }
    return true;
  }

  void pass(JointEffects next) {
    clock += next.states;
    if (hasProducts) {
      next.writes.removeFrom(computing);
    }
    if (!next.counts || (!hasLoads && next.outstanding.length == 0)) {
      return;
    }
    for (JointEffects.Load load : next.outstanding) {
      Counter counter = load.effects().counter;
      markLoad(load.effects(), counter, counters.issued(counter) + load.number(), load.site());
    }
    counters.add(next.counters);
    hasLoads = counters.hasAny();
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
    for (int register : next.touched.members()) {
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
    boolean outstanding = counters.isOutstanding((int) ticket & 7, (int) (ticket >> 32));
    RegisterSet.put(loading, register, outstanding);
    return outstanding && (!narrow || (ticket & 8) == 0);
  }

  private void checkProducts(RegisterSet registers) {
    for (int register : registers.members()) {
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
      counters.await(done.waiting);
    } else if (done.product != null) {
      hasProducts = true;
      mark(computing, done.writes, (long) (clock + done.product.states()) << 32, site);
    } else {
      done.writes.removeFrom(computing);
    }
  }

  private void issue(Wave wave, Effects done, long site) {
    Counter counter = done.counter;
    if (counter == Counter.FLAT) {
      counter = wave.flat.reachedLds() ? Counter.LDS : Counter.LOADS;
      counters.issue(counter == Counter.LDS ? Counter.LOADS : Counter.LDS, Waiting.ANY);
    }
    done.writes.removeFrom(computing);
    markLoad(
        done, counter, counters.issue(counter, Effects.mostOutstanding(counter, generation)), site);
  }

  private void markLoad(Effects load, Counter counter, int number, long site) {
    hasLoads = true;
    mark(
        loading,
        load.writes,
        (long) number << 32 | (load.narrow && !cdna ? 8 : 0) | counter.ordinal(),
        site);
  }

  private void mark(long[] set, RegisterSet registers, long ticket, long site) {
    for (int register : registers.members()) {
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

package dev.rocmloader.emulator.internal.inspection;

import dev.rocmloader.emulator.InstructionKind;
import dev.rocmloader.emulator.internal.checks.Check;
import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.Rules;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.effects.JointEffects;
import dev.rocmloader.emulator.internal.memory.GlobalChecks;
import dev.rocmloader.emulator.internal.memory.LdsChecks;
import dev.rocmloader.emulator.internal.memory.Traffic;
import dev.rocmloader.emulator.internal.races.RaceFinder;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stands on both sides of each instruction of one wave. */
public final class Inspector {
  /**
   * What the waves of a launch start with.
   *
   * @param unwritten a set as {@link RegisterSet} has them, like the next
   * @param preloaded the first register with a preloaded argument, that argument's offset, and how
   *     many words there are
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Start(
      Rules rules,
      Generation generation,
      long[] unwritten,
      long[] unreserved,
      PointerArguments arguments,
      int[] preloaded) {}

  public final @Nullable UnwrittenRegisters registers;

  /** The registers that the latest instruction read before their loads had ended. */
  public final List<Integer> early = new ArrayList<>(0);

  private final @Nullable PendingResults pending;
  private final @Nullable PointerOrigins origins;
  private final @Nullable LdsChecks lds;
  private final Start start;
  private final Traffic traffic = new Traffic();
  private final boolean waitsRelease;
  private List<Observer> observers = List.of();
  private boolean observed;
  private long threads;
  private long exec;

  public Inspector(Start start, @Nullable LdsChecks lds) {
    this.start = start;
    this.lds = lds;
    waitsRelease = !start.generation.marksReleases();
    registers =
        start.rules.has(Check.REGISTERS)
            ? new UnwrittenRegisters(start.unwritten, start.unreserved)
            : null;
    pending = start.rules.has(Check.WAITS) ? new PendingResults(start.generation) : null;
    origins = start.rules.has(Check.BOUNDS) ? new PointerOrigins(start.arguments) : null;
  }

  /** Turns to a wave that is about to start. */
  public void attend(Wave wave, List<Observer> watching) {
    observers = watching;
    observed = !watching.isEmpty();
    threads = wave.exec();
    if (registers != null) {
      registers.reset();
    }
    if (pending != null) {
      pending.reset();
    }
    if (origins != null) {
      origins.reset();
      origins.load(
          start.arguments.address + start.preloaded[1], start.preloaded[0], start.preloaded[2]);
    }
  }

  /** Whether it has to see each instruction by itself. */
  public boolean isObserved() {
    return observed;
  }

  /** Whether it would find nothing in some instructions, and needs only their stops. */
  public boolean admits(JointEffects next) {
    return (pending == null || pending.admits(next))
        && (registers == null || registers.admits(next));
  }

  /** Whether those stops must follow pointers. */
  public boolean hasPointersFor(JointEffects next) {
    return origins != null && origins.flowsThrough(next);
  }

  public void stopAt(Stop stop, Wave wave) {
    if (origins != null) {
      origins.forget(stop.overwritten());
    }
    Stop.Kind kind = stop.kind();
    if (kind == Stop.Kind.FLOW && origins != null) {
      origins.note(stop.effects(), wave.exec());
    } else if (kind == Stop.Kind.ACCESS) {
      describeAccess(wave, stop.effects(), stop.site());
    } else if (kind == Stop.Kind.ARGUMENTS) {
      noteArguments(wave, stop.effects());
    } else if (kind == Stop.Kind.FENCE) {
      synchronize(wave, stop.effects());
    }
  }

  /** Comes after instructions that it has admitted. */
  public void pass(JointEffects done) {
    if (pending != null) {
      pending.pass(done);
    }
    if (registers != null) {
      registers.pass(done);
    }
  }

  /** Stands for {@link #pass} if a later one of them has failed. */
  public void passOne(Wave wave, Effects done, long site, boolean isAfterLastStop) {
    if (pending != null) {
      pending.note(wave, done, site);
    }
    if (registers != null) {
      registers.note(done, false);
    }
    if (origins != null && isAfterLastStop) {
      origins.forget(done.writes);
    }
  }

  /** It changes nothing that running the instruction again would. */
  public void before(Wave wave, Effects next) {
    exec = wave.exec();
    if (!early.isEmpty()) {
      early.clear();
    }
    boolean touches = next.touched.members().length > 0;
    Doubt doubt = pending == null || !touches ? null : pending.check(next, early);
    Doubt unwritten = registers == null || !touches ? null : registers.check(next);
    doubt = doubt != null ? doubt : unwritten;
    if (doubt != null) {
      wave.global.raise(doubt);
    }
    if (next.kind == InstructionKind.MEMORY) {
      describeAccess(wave, next, wave.pc);
    } else if (!next.compared.isEmpty()) {
      MaskComparison comparison = MaskComparison.of(wave, next.compared, next.comparesPairs);
      wave.causeOfTrap = comparison == null ? wave.causeOfTrap : comparison::describe;
    }
    if (observed) {
      traffic.clear();
      wave.global.checks.traffic = traffic;
      wave.lds.traffic = traffic;
    }
  }

  private void describeAccess(Wave wave, Effects next, long site) {
    GlobalChecks checks = wave.global.checks;
    checks.site = site;
    checks.coherent = next.coherent || (checks.races != null && checks.races.isTakenAsAtomic(site));
    checks.swaps = next.swaps;
    checks.scalarAddress = 0;
    if (origins != null) {
      origins.describe(next, checks);
    }
  }

  private void noteArguments(Wave wave, Effects load) {
    if (origins != null) {
      origins.load(
          wave.global.checks.scalarAddress, load.writes.members()[0], load.writes.members().length);
    }
  }

  public void after(Wave wave, Effects done, long site) {
    if (pending != null) {
      pending.note(wave, done, site);
    }
    boolean writes = done.writes.members().length > 0 || done.indexed;
    if (registers != null && writes) {
      registers.note(done, exec == threads);
    }
    if (origins != null && writes) {
      origins.note(done, exec);
      if (done.counter == Effects.Counter.SCALARS && done.writes.members().length > 0) {
        noteArguments(wave, done);
      }
    }
    if (done.kind == InstructionKind.WAIT) {
      synchronize(wave, done);
    }
    for (int i = 0; observed && i < observers.size(); i++) {
      observers.get(i).ran(wave, site, done, exec, traffic);
    }
  }

  private void synchronize(Wave wave, Effects done) {
    RaceFinder races = wave.global.checks.races;
    if (races != null
        && (done.fences || (waitsRelease && done.waiting != null && done.waiting.stores() == 0))) {
      races.order().fence(!done.fences);
    }
    if (lds != null && done.sleeps) {
      lds.allowOrdering(); // It is waiting for another wave.
    }
  }
}

package dev.rocmloader.emulator.internal.inspection;

import static dev.rocmloader.emulator.internal.effects.RegisterSet.slot;

import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.effects.Flow;
import dev.rocmloader.emulator.internal.effects.JointEffects;
import dev.rocmloader.emulator.internal.effects.RegisterSet;
import dev.rocmloader.emulator.internal.memory.Extent;
import dev.rocmloader.emulator.internal.memory.GlobalChecks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Follows a kernel's pointer arguments through a wave's registers, as offsets are added to them.
 */
final class PointerOrigins {
  /** The origin of a difference of pointers, and of whatever that is added to. */
  private static final Extent MIXED = new Extent(0, -1, false);

  private final PointerArguments arguments;
  private final long[] pointers = new long[RegisterSet.WORDS];

  /**
   * By register: its origin, and the lanes in which that holds. They grow as registers are used.
   */
  private Extent[] origins = {};

  private long[] lanes = {};

  PointerOrigins(PointerArguments arguments) {
    this.arguments = arguments;
  }

  void reset() {
    Arrays.fill(pointers, 0);
  }

  /** Notes the arguments that were loaded from a place into scalar registers. */
  void load(long place, int first, int count) {
    for (int i = (int) (place - arguments.address) >> 2 & 1;
        i < count && arguments.has(place);
        i += 2) {
      set(first + i, arguments.at(place + 4L * i), -1);
    }
  }

  /** Tells memory where an instruction's pointer came from. */
  void describe(Effects next, GlobalChecks checks) {
    Extent origin = originOf(next.pointer);
    checks.origin = origin == null || origin.size() < 0 ? null : origin;
    checks.originLanes = origin == null ? 0 : lanes[slot(next.pointer)];
  }

  boolean flowsThrough(JointEffects next) {
    return next.loadsScalars || next.carried.intersects(pointers);
  }

  void forget(RegisterSet overwritten) {
    overwritten.removeFrom(pointers);
  }

  void note(Effects done, long exec) {
    if (done.indexed) {
      Arrays.fill(pointers, 0);
    } else if (done.flows.length == 0 || !done.reads.intersects(pointers)) {
      done.writes.removeFrom(pointers);
    } else {
      follow(done, exec);
    }
  }

  /** Of a dual instruction, only the first half that has a pointer is followed. */
  private void follow(Effects done, long exec) {
    for (Flow flow : done.flows) {
      Extent first = originOf(flow.first());
      Extent second = originOf(flow.second());
      Extent origin = second == null ? first : first != null || flow.subtracts() ? MIXED : second;
      if (origin != null) {
        long from = lanes[slot(first != null ? flow.first() : flow.second())];
        Extent before = originOf(flow.to());
        long kept = before == null ? 0 : lanes[slot(flow.to())] & ~exec;
        kept = kept != 0 && origin.equals(before) ? kept : 0;
        done.writes.removeFrom(pointers);
        if (flow.to() >= RegisterSet.FIRST_VECTOR) {
          set(flow.to(), origin, kept | (from & exec));
        } else if ((exec & ~from) == 0) {
          set(flow.to(), origin, -1);
        }
        return;
      }
    }
    done.writes.removeFrom(pointers);
  }

  private @Nullable Extent originOf(int register) {
    return register >= 0 && RegisterSet.has(pointers, register) ? origins[slot(register)] : null;
  }

  private void set(int register, @Nullable Extent origin, long where) {
    if (origin == null) {
      return;
    } else if (slot(register) >= origins.length) {
      origins = Arrays.copyOf(origins, (slot(register) | 31) + 1);
      lanes = Arrays.copyOf(lanes, origins.length);
    }
    RegisterSet.put(pointers, register, true);
    origins[slot(register)] = origin;
    lanes[slot(register)] = where;
  }
}

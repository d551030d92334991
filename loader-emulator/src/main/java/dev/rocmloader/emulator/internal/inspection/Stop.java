package dev.rocmloader.emulator.internal.inspection;

import dev.rocmloader.emulator.InstructionKind;
import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.effects.Flow;
import dev.rocmloader.emulator.internal.effects.RegisterSet;
import java.util.BitSet;
import java.util.List;

/**
 * A place among joined instructions at which an inspector has something to do.
 *
 * @param overwritten the registers that have been written, with no pointer, since the last stop
 * @param next the position of the first instruction whose results it leaves to a later stop
 */
public record Stop(Kind kind, RegisterSet overwritten, Effects effects, long site, int next) {
  /** What it is for. */
  public enum Kind {
    /** Before an instruction through which a pointer may flow. */
    FLOW,
    /** Before an access to memory. */
    ACCESS,
    /** After a scalar load, which may have brought pointers. */
    ARGUMENTS,
    FENCE,
    END
  }

  /** Finds the stops of some instructions, one after the other. */
  public static final class Finder {
    private final boolean flows;
    private final List<? super Stop> found;
    private final BitSet overwritten = new BitSet();

    /** The registers that hold no pointer, whatever the wave started with. */
    private final BitSet plain = new BitSet();

    private int position;

    /** Unless {@code flows}, it assumes that no pointer flows through them. */
    public Finder(boolean flows, List<? super Stop> found) {
      this.flows = flows;
      this.found = found;
    }

    public void before(Effects next, long site) {
      if (next.kind == InstructionKind.MEMORY) {
        stop(Kind.ACCESS, next, site, position);
      } else if (mayCarry(next)) {
        stop(Kind.FLOW, next, site, position + 1);
      }
    }

    public void after(Effects done, long site) {
      position++;
      boolean carries = mayCarry(done);
      boolean arguments =
          done.counter == Effects.Counter.SCALARS && done.writes.members().length > 0;
      for (int register : done.writes.members()) {
        plain.set(register, !carries && !arguments);
        overwritten.set(register, !carries);
      }
      if (arguments) {
        stop(Kind.ARGUMENTS, done, site, position);
      } else if (done.fences || (done.waiting != null && done.waiting.stores() == 0)) {
        stop(Kind.FENCE, done, site, position);
      }
    }

    public void end() {
      if (!overwritten.isEmpty()) {
        stop(Kind.END, Effects.UNKNOWN, 0, position);
      }
    }

    private boolean mayCarry(Effects next) {
      for (Flow flow : next.flows) {
        if (flows && !(isPlain(flow.first()) && isPlain(flow.second()))) {
          return true;
        }
      }
      return false;
    }

    private boolean isPlain(int register) {
      return register < 0 || plain.get(register);
    }

    private void stop(Kind kind, Effects effects, long site, int next) {
      found.add(new Stop(kind, new RegisterSet(overwritten), effects, site, next));
      overwritten.clear();
    }
  }
}

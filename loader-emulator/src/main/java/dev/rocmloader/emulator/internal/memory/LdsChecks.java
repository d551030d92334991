package dev.rocmloader.emulator.internal.memory;

import static dev.rocmloader.emulator.internal.checks.LdsHistory.READ;
import static dev.rocmloader.emulator.internal.checks.LdsHistory.UPDATE;
import static dev.rocmloader.emulator.internal.checks.LdsHistory.WRITE;

import dev.rocmloader.emulator.internal.checks.Check;
import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.Footprint;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.checks.LdsHistory;
import dev.rocmloader.emulator.internal.checks.Rules;
import dev.rocmloader.emulator.internal.memory.AddressSpace.Change;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Judges each access to a block's LDS. A bad write is a fault, and a bad read is a doubt. */
public final class LdsChecks {
  /**
   * rocBLAS's assembly sends idle lanes this far past their place, where a card reads 0 and drops
   * writes.
   */
  private static final int PARKING = 0xf0_0000;

  /** A wave that reads one word this often, and no other LDS, is waiting for a flag. */
  private static final int SPINS = 8;

  private static final int MOST_LOOKS = 256;

  final LdsHistory history;

  /** What the doubts since the last barrier want to learn from the history before the next. */
  private final List<Runnable> lastLooks = new ArrayList<>();

  private final int limit;
  private final boolean bounded;
  private @Nullable Trace trace;
  private int lastRead;
  private int repeats;

  public LdsChecks(int size, Rules rules) {
    limit = size;
    bounded = rules.has(Check.BOUNDS);
    history = new LdsHistory(size, rules);
  }

  void reset() {
    lastLooks.clear();
    history.reset();
  }

  /** Says which wave runs from now on. */
  public void enter(int wave) {
    history.enter(wave);
    repeats = 0;
  }

  /** Notes that a wave waits for a flag, by which waves order themselves without a barrier. */
  public void allowOrdering() {
    history.allowOrdering();
  }

  public boolean isOrdered() {
    return history.isOrdered();
  }

  /** Notes that every wave has reached a barrier. */
  public void passBarrier() {
    lastLooks.forEach(Runnable::run);
    lastLooks.clear();
    history.passBarrier();
  }

  /** Hands doubts to a trace from now on, or throws them for null. */
  public void follow(@Nullable Trace next) {
    trace = next;
  }

  /** Notes reads at two offsets, or at one given twice. If false, each needs {@link #read}. */
  boolean readAll(Footprint at, int first, int second, int size) {
    if (!history.visitAll(at, first, size, READ)
        || (second != first && !history.visitAll(at, second, size, READ))) {
      return false;
    }
    countRepeats(at.starts[0] + first);
    if (second != first) {
      countRepeats(at.starts[0] + second);
    }
    return true;
  }

  /** Notes a write. If false, it needs {@link #writeWords}. */
  boolean writeAll(Footprint at, int offset, int size) {
    repeats = 0;
    return history.visitAll(at, offset, size, WRITE);
  }

  /** Takes the lanes that are known to be odd, and gives all that are. */
  long read(long[] addresses, int offset, long lanes, int size, long ragged) {
    if (lanes != 0) {
      countRepeats((int) addresses[Long.numberOfTrailingZeros(lanes)] + offset);
    }
    long odd = ragged | visitWords(addresses, offset, lanes & ~ragged, size, READ);
    long garbage = 0;
    for (long left = odd; left != 0; left &= left - 1) {
      int at = (int) addresses[Long.numberOfTrailingZeros(left)] + offset;
      for (int i = at; i != at + size; i++) {
        garbage |= (isInside(i) ? history.visitByte(i, READ) : !isStray(i)) ? 0 : left & -left;
      }
    }
    if (garbage != 0) {
      raise(addresses, offset, garbage, size, Operation.READ);
    }
    return odd;
  }

  private void countRepeats(int at) {
    repeats = at == lastRead ? repeats + 1 : 0;
    lastRead = at;
    if (repeats == SPINS) {
      allowOrdering();
    }
  }

  /** Gives the lanes whose bytes must each go through {@link #writeByte}. */
  long writeWords(long[] addresses, int offset, long lanes, int size) {
    repeats = lanes == 0 ? repeats : 0;
    return visitWords(addresses, offset, lanes, size, WRITE);
  }

  private long visitWords(long[] addresses, int offset, long lanes, int size, int kind) {
    long odd = 0;
    for (int skipped = offset; skipped < offset + size; skipped += 4) {
      for (long left = lanes; left != 0; left &= left - 1) {
        int at = (int) addresses[Long.numberOfTrailingZeros(left)] + skipped;
        if (!history.visitWord(at >> 2, kind)) {
          odd |= left & -left;
        }
      }
    }
    return odd;
  }

  /** For a twin: the lanes, of those in bounds, that may read garbage. It notes nothing. */
  long unsound(long[] addresses, int offset, long lanes, int size) {
    long odd = 0;
    for (long left = lanes; left != 0; left &= left - 1) {
      int first = ((int) addresses[Long.numberOfTrailingZeros(left)] + offset) >> 2;
      for (int i = 0; i < size >> 2; i++) {
        odd |= history.isSoundWord(first + i) ? 0 : left & -left;
      }
    }
    return odd;
  }

  private boolean isSound(int at) {
    return isInside(at) ? history.isSound(at) : !isStray(at);
  }

  /** Whether a byte is out of bounds or in a race, so that any value may be read there. */
  boolean isForeign(int at) {
    return isInside(at) ? history.isWritten(at) && !history.isSound(at) : isStray(at);
  }

  private boolean isWritten(int at, int size) {
    for (int i = at; i != at + size; i++) {
      if (isInside(i) && !history.isWritten(i)) {
        return false;
      }
    }
    return true;
  }

  /** Checks one byte of a lane's write. */
  void writeByte(int lane, int at, int size, int index, boolean changes) {
    if (!isInside(at + index)) {
      if (isStray(at + index)) {
        throw new KernelFault(describe(at, size, Operation.WRITE), lane);
      }
    } else if (!history.visitByte(at + index, WRITE)) {
      if (changes) {
        throw new KernelFault(
            describe(at, size, Operation.WRITE) + race(history.stateOf(at + index)), lane);
      }
      history.rewrite(at + index);
    }
  }

  /** Comes before an update whose lanes get the old values. */
  void awaitResults(long[] addresses, long lanes, int size) {
    history.allowOrdering();
    long garbage = 0;
    for (long left = lanes; left != 0; left &= left - 1) {
      garbage |=
          isWritten((int) addresses[Long.numberOfTrailingZeros(left)], size) ? 0 : left & -left;
    }
    if (garbage != 0) {
      raise(addresses, 0, garbage, size, Operation.UPDATE);
    }
  }

  /** An atomic on a byte or two takes their whole word, whose rest it leaves as it was. */
  void update(int lane, int at, int size, Change change, long changedBits) {
    int inside = isInside(at) ? Math.min(size, limit - at) : 0;
    if (bounded && inside < size && !Words.leavesRest(size, inside, changedBits)) {
      throw new KernelFault(describe(at, size, Operation.UPDATE), lane);
    }
    if ((at & (size - 1)) != 0) {
      throw new KernelFault(
          describe(at, size, Operation.UPDATE) + ", which is not a multiple of " + size, lane);
    }
    for (int word = at; word < at + inside; word += 4) {
      // What is added to garbage is garbage.
      boolean known =
          history.unwrittenBits(word >> 2) == 0
              || change.apply(lane, 0) == change.apply(lane, Doubt.FLIPPED);
      boolean noted = known && history.visitWord(word >> 2, UPDATE);
      for (int i = word; !noted && i < word + 4; i++) {
        if ((known || history.isWritten(i)) && !history.visitByte(i, UPDATE)) {
          throw new KernelFault(
              describe(at, size, Operation.UPDATE) + race(history.stateOf(i)), lane);
        }
      }
    }
  }

  private void raise(long[] addresses, int offset, long lanes, int size, Operation access) {
    int[] starts = new int[addresses.length];
    int[] culprits = new int[addresses.length];
    int[] states = new int[addresses.length];
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      int at = (int) addresses[lane] + offset;
      starts[lane] = at;
      while (isSound(at)) {
        at++;
      }
      culprits[lane] = at;
      states[lane] = isInside(at) ? history.stateOf(at) : 0;
    }
    int moment = history.moment();
    // A wave that runs later may show that what looked unwritten was a race.
    IntUnaryOperator state =
        lane ->
            LdsHistory.hasRival(states[lane], moment) || !isInside(culprits[lane])
                ? states[lane]
                : history.stateOf(culprits[lane]);
    Doubt doubt =
        new Doubt(
            lanes,
            lane ->
                describe(starts[lane], size, access)
                    + (isInside(culprits[lane]) ? why(state.applyAsInt(lane), moment) : ""));
    if (trace == null) {
      throw doubt;
    }
    trace.raise(doubt);
    if (lastLooks.size() < MOST_LOOKS) {
      lastLooks.add(() -> Arrays.setAll(states, state));
    }
  }

  private static String why(int state, int moment) {
    return LdsHistory.hasRival(state, moment) ? race(state) : ", which nothing had written";
  }

  private static String race(int state) {
    return ", in a race: " + LdsHistory.rival(state) + " there with no barrier in between";
  }

  /** Takes an offset that is not inside. */
  private boolean isStray(int at) {
    return bounded && (at < PARKING || at >= 2 * PARKING);
  }

  private boolean isInside(int at) {
    return at >= 0 && at < limit;
  }

  private String describe(int at, int size, Operation access) {
    return access.describe(size)
        + " at offset "
        + at
        + (at < 0 || at > limit - size ? ", outside its " : " of its ")
        + limit
        + " bytes of LDS";
  }
}

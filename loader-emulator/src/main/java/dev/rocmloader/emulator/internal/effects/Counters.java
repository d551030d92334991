package dev.rocmloader.emulator.internal.effects;

import dev.rocmloader.emulator.internal.effects.Effects.Counter;
import java.util.Arrays;

/** A wave's counts of the loads that it has issued, and of those that are known to have ended. */
@SuppressWarnings("EnumOrdinal") // Indexes arrays that never leave the process.
public final class Counters {
  private static final int KINDS = Counter.FLAT.ordinal();

  private final int[] issued = new int[KINDS];
  private final int[] ended = new int[KINDS];

  /** For instructions that follow any others, whose loads have the numbers up to 0. */
  static Counters following() {
    Counters counters = new Counters();
    Arrays.fill(counters.ended, -Waiting.ANY);
    return counters;
  }

  Counters copy() {
    Counters copy = new Counters();
    System.arraycopy(issued, 0, copy.issued, 0, KINDS);
    System.arraycopy(ended, 0, copy.ended, 0, KINDS);
    return copy;
  }

  public void reset() {
    for (int kind = 0; kind < KINDS; kind++) {
      ended[kind] = issued[kind];
    }
  }

  /** Gives the load's number. A counter saturates, which holds the wave back for the oldest. */
  public int issue(Counter counter, int mostOutstanding) {
    int number = ++issued[counter.ordinal()];
    await(counter.ordinal(), mostOutstanding);
    return number;
  }

  public void await(Waiting waiting) {
    await(Counter.LOADS.ordinal(), waiting.loads());
    await(Counter.LDS.ordinal(), waiting.lds());
    // Scalar loads end in any order.
    await(Counter.SCALARS.ordinal(), waiting.scalars() == 0 ? 0 : Waiting.ANY);
  }

  private void await(int kind, int outstanding) {
    if (issued[kind] - ended[kind] > outstanding) {
      ended[kind] = issued[kind] - outstanding;
    }
  }

  /** Whether any load is outstanding. */
  public boolean hasAny() {
    return ((issued[3] - ended[3]) | (issued[2] - ended[2]) | (issued[1] - ended[1])) != 0;
  }

  public int issued(Counter counter) {
    return issued[counter.ordinal()];
  }

  /** Takes a counter's ordinal, like the next. */
  public boolean isOutstanding(int kind, int number) {
    return number - ended[kind] > 0;
  }

  /** Whether it would still be, after instructions with those counts. */
  public boolean outlasts(int kind, int number, Counters later) {
    return isOutstanding(kind, number) && later.isOutstanding(kind, number - issued[kind]);
  }

  /** Adds the counts of instructions that follow. */
  public void add(Counters later) {
    for (int kind = 1; kind < KINDS; kind++) {
      issued[kind] += later.issued[kind];
      await(kind, later.issued[kind] - later.ended[kind]);
    }
  }
}

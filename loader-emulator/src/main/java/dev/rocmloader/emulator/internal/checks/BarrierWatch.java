package dev.rocmloader.emulator.internal.checks;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds a barrier that some of a block's threads pass by. A thread that only returns early is not
 * reported: hardware stops counting it, and AMD's libraries rely on that.
 */
public final class BarrierWatch {
  /**
   * A thread that never reaches a barrier.
   *
   * @param instead the barrier that it reached instead, or 0 if it wrote to memory
   */
  public record Absence(int wave, int lane, long barrier, long instead) {}

  private final long[] threads;

  /** For each wave, the lanes that have written global memory since their last barrier. */
  private final long[] busy;

  /** For each wave, the lanes that have missed a barrier, and where the last such was. */
  private final long[] absent;

  private final long[] missed;
  private final boolean[] ended;

  /** The last two barriers, by the parity of their number: a wave may be one ahead of another. */
  private final long[] numbers = {-1, -1};

  private final long[] addresses = new long[2];

  /** Takes the lanes that each wave starts with. */
  public BarrierWatch(long[] threads) {
    this.threads = threads.clone();
    busy = new long[threads.length];
    absent = new long[threads.length];
    missed = new long[threads.length];
    ended = new boolean[threads.length];
  }

  /** Makes it that of a new block of the same size. */
  public void reset() {
    for (int wave = 0; wave < threads.length; wave++) {
      busy[wave] = 0;
      absent[wave] = 0;
      ended[wave] = false;
    }
    Arrays.fill(numbers, -1);
  }

  public @Nullable Absence wrote(int wave, long lanes) {
    busy[wave] |= lanes & threads[wave];
    return goneOn(wave);
  }

  /** Notes that lanes wait at the barrier of this address, which is the wave's n-th. */
  public @Nullable Absence arrive(int wave, long lanes, long number, long address) {
    int slot = (int) number & 1;
    long present = lanes & threads[wave];
    if ((present & absent[wave]) != 0) {
      return absence(wave, present & absent[wave], missed[wave], address);
    }
    boolean first = numbers[slot] != number;
    if (first) {
      numbers[slot] = number;
      addresses[slot] = address;
    } else if (addresses[slot] != address && present != 0) {
      return absence(wave, present, addresses[slot], address);
    }
    busy[wave] &= ~present;
    Absence found = miss(wave, threads[wave] & ~present, address);
    for (int other = 0; first && found == null && other < ended.length; other++) {
      found = ended[other] ? miss(other, threads[other], address) : null;
    }
    return found;
  }

  /** Notes the end of a wave that has arrived at this many barriers. */
  public @Nullable Absence end(int wave, long arrivals) {
    ended[wave] = true;
    int slot = (int) (arrivals + 1) & 1;
    return numbers[slot] == arrivals + 1 ? miss(wave, threads[wave], addresses[slot]) : null;
  }

  private @Nullable Absence miss(int wave, long lanes, long address) {
    if ((lanes & ~absent[wave]) != 0) {
      absent[wave] |= lanes;
      missed[wave] = address;
    }
    return goneOn(wave);
  }

  private @Nullable Absence goneOn(int wave) {
    long lanes = busy[wave] & absent[wave];
    return lanes == 0 ? null : absence(wave, lanes, missed[wave], 0);
  }

  private static Absence absence(int wave, long lanes, long barrier, long instead) {
    return new Absence(wave, Long.numberOfTrailingZeros(lanes), barrier, instead);
  }
}

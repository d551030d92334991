package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.races.Knowledge;
import org.jspecify.annotations.Nullable;

/**
 * The counters that all waves of a dispatch share, which AMD calls global wave sync. Each serves as
 * a barrier or as a semaphore.
 */
public final class GridSync {
  private static final int COUNTERS = 64;

  private final long[] counts = new long[COUNTERS];
  private final long[] rounds = new long[COUNTERS];
  private long initialised;
  private @Nullable Knowledge known;

  /** Takes what a wave has done, and gives what all have that came so far. */
  public synchronized @Nullable Knowledge share(@Nullable Knowledge news) {
    known = Knowledge.union(known, news);
    return known;
  }

  public synchronized void set(int id, long count) {
    counts[id] = count;
    initialised |= 1L << id;
  }

  /**
   * Gives the round to wait for. The count is one less than the waves that take part. HIP sets the
   * first one in a kernel of its own, to what the waves bring.
   */
  public synchronized long arrive(int id, long count) {
    if ((initialised >>> id & 1) == 0) {
      set(id, count);
    }
    long round = rounds[id] + 1;
    if (counts[id]-- == 0) {
      counts[id] = count;
      release(id);
    }
    return round;
  }

  public synchronized long round(int id) {
    return rounds[id];
  }

  /** Lets all go on that are waiting. */
  public synchronized void release(int id) {
    rounds[id]++;
  }

  public synchronized void add(int id, long count) {
    counts[id] += count;
  }

  /** Takes one from a semaphore, if it has one. */
  public synchronized boolean take(int id) {
    return counts[id] > 0 && counts[id]-- > 0;
  }
}

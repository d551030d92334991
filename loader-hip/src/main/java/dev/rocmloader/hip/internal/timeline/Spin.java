package dev.rocmloader.hip.internal.timeline;

import dev.rocmloader.hip.internal.threads.Carriers;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * How long one wait polls before it parks. Waking costs tens of microseconds, so every wait spins
 * briefly, and a few platform threads for longer.
 */
final class Spin implements AutoCloseable {
  static final long BRIEF_NANOS = 50_000;

  private static final long FEW_NANOS = 500_000;
  private static final long ALONE_NANOS = 10_000_000;
  private static final int FEW = Runtime.getRuntime().availableProcessors() / 2;
  private static final AtomicInteger LONG_SPINS = new AtomicInteger();

  private final boolean onlyBriefly;

  /** The place among the long spins, from 1; or 0. */
  private int rank;

  Spin(boolean onlyBriefly) {
    this.onlyBriefly = onlyBriefly;
  }

  boolean goesOn(long began) {
    Thread.onSpinWait();
    long waited = System.nanoTime() - began;
    if (waited < BRIEF_NANOS) {
      return true;
    }
    if (rank == 0) {
      if (onlyBriefly || Carriers.onVirtualThread()) {
        return false;
      }
      rank = LONG_SPINS.incrementAndGet();
    }
    return rank <= FEW && waited < (rank == 1 ? ALONE_NANOS : FEW_NANOS);
  }

  @Override
  public void close() {
    if (rank != 0) {
      LONG_SPINS.decrementAndGet();
    }
  }
}

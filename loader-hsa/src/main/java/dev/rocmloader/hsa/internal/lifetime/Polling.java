package dev.rocmloader.hsa.internal.lifetime;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Waits by looking and sleeping in Java. A wait inside HSA would pin a virtual thread's carrier,
 * and would notice neither an interrupt nor a failed queue.
 */
public final class Polling {
  private static final long SPIN_NANOS = 20_000;
  private static final long LONGEST_SLEEP_NANOS = 1_000_000;

  /** A sleep takes this part of the time so far, which bounds how late a wait ends. */
  private static final int SLEEP_FRACTION = 8;

  private Polling() {}

  /** With no limit. An interrupt is kept for later. */
  public static void until(BooleanSupplier done) {
    boolean interrupted = false;
    try {
      for (long start = System.nanoTime(); !done.getAsBoolean(); pause(System.nanoTime() - start)) {
        interrupted |= Thread.interrupted();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  public static void until(BooleanSupplier done, Duration limit, Supplier<String> otherwise)
      throws InterruptedException, TimeoutException {
    long limitNanos = TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(limit, "limit"));
    long start = System.nanoTime();
    for (long waited = 0; !done.getAsBoolean(); waited = System.nanoTime() - start) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (waited >= limitNanos) {
        throw new TimeoutException(
            "After " + TimeUnit.NANOSECONDS.toMillis(waited) + " ms, " + otherwise.get() + ".");
      }
      pause(waited);
    }
  }

  private static void pause(long waited) {
    if (waited < SPIN_NANOS) {
      Thread.onSpinWait();
    } else {
      LockSupport.parkNanos(Math.min(waited / SLEEP_FRACTION, LONGEST_SLEEP_NANOS));
    }
  }
}

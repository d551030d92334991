package dev.rocmloader.hip.internal.timeline;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** When a wait gives up. One that does returns false, and leaves an interrupt set. */
public final class Deadline {
  /** Ends with neither time nor an interrupt. */
  public static final Deadline NEVER = new Deadline(Long.MAX_VALUE, false);

  /** Time for a hand-over between threads. */
  private static final long MOMENT_NANOS = 10_000_000;

  private final long start = System.nanoTime();
  private final long nanos;
  private final boolean interruptible;

  private Deadline(long nanos, boolean interruptible) {
    this.nanos = nanos;
    this.interruptible = interruptible;
  }

  /** One that an interrupt does not bring forward. */
  public static Deadline after(Duration limit) {
    return new Deadline(nanos(limit), false);
  }

  /** Runs a wait that the time limit or an interrupt ends. Returns false if the limit did. */
  public static boolean within(Duration limit, Predicate<Deadline> wait)
      throws InterruptedException {
    if (!Thread.currentThread().isInterrupted() && wait.test(new Deadline(nanos(limit), true))) {
      return true;
    }
    if (Thread.interrupted()) {
      throw new InterruptedException("Interrupted while waiting for the GPU, whose work goes on.");
    }
    return false;
  }

  private static long nanos(Duration limit) {
    return Math.max(0, TimeUnit.NANOSECONDS.convert(limit));
  }

  /** This, or a moment from now if that is later. */
  public Deadline atLeastAMoment() {
    return left() > MOMENT_NANOS ? this : new Deadline(MOMENT_NANOS, interruptible);
  }

  /** This, or a moment from now if that is sooner. */
  Deadline atMostAMoment() {
    return new Deadline(Math.min(left(), MOMENT_NANOS), interruptible);
  }

  public boolean isNever() {
    return this == NEVER;
  }

  public boolean isOver() {
    return !isNever() && (left() <= 0 || (interruptible && Thread.currentThread().isInterrupted()));
  }

  /** Parks until a signal, which must never fail, is given. */
  public boolean await(CompletableFuture<?> signal) {
    if (isNever()) {
      signal.join();
      return true;
    }
    return await(nanosLeft -> isGiven(signal, nanosLeft));
  }

  private static boolean isGiven(CompletableFuture<?> signal, long nanos)
      throws InterruptedException {
    try {
      signal.get(nanos, TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw new AssertionError(e);
    }
  }

  /** A wait of the JDK's with a time limit. */
  interface TimedWait {
    boolean within(long nanos) throws InterruptedException;
  }

  boolean await(TimedWait wait) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return wait.within(left());
        } catch (InterruptedException e) {
          interrupted = true;
          if (interruptible) {
            return false;
          }
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private long left() {
    return nanos - (System.nanoTime() - start);
  }
}

package dev.rocmloader.hip.internal.driver;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Waits out a capture of the runtime that a call would spoil. Nothing signals its end. */
public final class CaptureDelay {
  /** The capturing thread may be this one, or be waiting for it. */
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private static final long PAUSE_NANOS = 200_000;

  private CaptureDelay() {}

  /** Sleeps between two looks. {@code start} is the {@code nanoTime} of the first. */
  public static void pause(long start) {
    if (System.nanoTime() - start > LIMIT.toNanos()) {
      throw new IllegalStateException(
          "This call would spoil a stream capture, and has waited "
              + LIMIT.toSeconds()
              + " s for that to end. The capture of a blocking stream is in the way of the default"
              + " stream too. End the capture first, or use another stream.");
    }
    boolean interrupted = Thread.interrupted();
    LockSupport.parkNanos(PAUSE_NANOS);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

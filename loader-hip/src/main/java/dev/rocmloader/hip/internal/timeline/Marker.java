package dev.rocmloader.hip.internal.timeline;

import dev.rocmloader.hip.GpuException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A recorded event that a {@link MarkerQueue} polls, until it is reached or a query fails. */
public final class Marker {
  final long event;
  final long position;
  final long born = System.nanoTime();

  /** Lets go of the event, which is polled no more. */
  final Runnable release;

  /** Completes normally either way, on the thread that polls: its dependents must be quick. */
  final CompletableFuture<Void> ended = new CompletableFuture<>();

  volatile @Nullable GpuException failure;

  /** Set once nobody waits for it any longer. */
  volatile boolean abandoned;

  Marker(long event, long position, Runnable release) {
    this.event = event;
    this.position = position;
    this.release = release;
  }

  /** Throws anew, so that each waiter gets its own stack trace. */
  void throwFailure() {
    GpuException known = failure;
    if (known != null) {
      throw new GpuException(String.valueOf(known.getMessage()), known.status());
    }
  }
}

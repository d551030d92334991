package dev.rocmloader.hip.internal.timeline;

import dev.rocmloader.hip.GpuException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Markers that a device reaches in order, and how far it is known to have come. They are polled,
 * because a runtime's own wait spins a core and cannot be ended, and because its callbacks are slow
 * and, from ROCm 7, never come after a fault.
 */
public final class MarkerQueue {
  private record CleanUp(long position, Runnable action, AtomicBoolean taken) {}

  /** Whether the {@link Poller} has this on its list. */
  final AtomicBoolean listed = new AtomicBoolean();

  private final Poller poller;
  private final BooleanSupplier captured;
  private final Queue<Marker> pending = new ConcurrentLinkedQueue<>();
  private final Queue<CleanUp> cleanUps = new ConcurrentLinkedQueue<>();
  private final AtomicLong reached = new AtomicLong();
  private final AtomicBoolean polling = new AtomicBoolean();

  /** Whether the thread that polls has found a marker unreached, and may ask about it. */
  private volatile boolean asking;

  /** HIP spoils a stream's capture over a query of its older events, so none is made meanwhile. */
  public MarkerQueue(Poller poller, BooleanSupplier captured) {
    this.poller = poller;
    this.captured = captured;
  }

  boolean hasReached(long position) {
    return reached.get() >= position;
  }

  /** Notes progress without the clean-ups, which may take locks. */
  void noteReached(long position) {
    reached.accumulateAndGet(position, Math::max);
  }

  void advanceTo(long position) {
    noteReached(position);
    cleanUp();
  }

  /** The action runs on whichever thread learns that the position is reached. It must be quick. */
  void whenReached(long position, Runnable action) {
    cleanUps.add(new CleanUp(position, action, new AtomicBoolean()));
    if (hasReached(position)) {
      cleanUp();
    }
  }

  private void cleanUp() {
    for (CleanUp next = cleanUps.peek();
        next != null && hasReached(next.position);
        next = cleanUps.peek()) {
      if (!next.taken.compareAndSet(false, true)) {
        return; // The thread that took it goes on to the others.
      }
      cleanUps.remove();
      next.action.run();
    }
  }

  /** Counts everything as reached, and returns once the runtime is asked about nothing more. */
  void end() {
    advanceTo(Long.MAX_VALUE);
    awaitQueryInProgress();
  }

  void awaitQueryInProgress() {
    while (asking) {
      LockSupport.parkNanos(10_000);
    }
  }

  public boolean hasPending() {
    return !pending.isEmpty();
  }

  /** Positions must not fall. {@code release} runs once the event is polled no more. */
  public Marker add(long event, long position, Runnable release) {
    Marker marker = new Marker(event, position, release);
    pending.add(marker);
    poller.watch(this);
    return marker;
  }

  /** The first pending marker at or after a position. */
  @Nullable Marker covering(long position) {
    for (Marker marker : pending) {
      if (marker.position >= position) {
        return marker;
      }
    }
    return null;
  }

  /** Ends the markers that have been reached, unless another thread is doing so. */
  boolean poll() {
    if (pending.isEmpty() || polling.get() || !polling.compareAndSet(false, true)) {
      return false;
    }
    boolean any = false;
    try {
      for (Marker next = pending.peek(); next != null && hasEnded(next); next = pending.peek()) {
        any = true;
        pending.remove();
        try {
          cleanUp();
          next.release.run();
        } finally {
          next.ended.complete(null);
        }
      }
    } finally {
      polling.set(false);
    }
    return any;
  }

  private boolean hasEnded(Marker marker) {
    asking = true; // Set first, so a thread that ends the stream is seen below or sees this.
    try {
      if (marker.abandoned || hasReached(marker.position)) {
        return true;
      }
      boolean done = !captured.getAsBoolean() && poller.driver.isEventDone(marker.event);
      if (done) {
        noteReached(marker.position);
      }
      return done;
    } catch (GpuException e) {
      marker.failure = poller.driver.failure("The work that was waited for", e.status());
      return true;
    } finally {
      asking = false;
    }
  }

  /** Waits for a marker that nobody else needs, and withdraws it if the wait gives up. */
  public boolean awaitOwn(Marker marker, Deadline deadline) {
    try {
      return await(marker, marker.born, deadline);
    } finally {
      marker.abandoned = true;
    }
  }

  /** Spins, then parks. {@code since} is when the caller began to wait. */
  boolean await(Marker marker, long since, Deadline deadline) {
    if (!spin(marker, since, deadline)) {
      if (deadline.isOver()) {
        return false;
      }
      while (!marker.ended.isDone() && !deadline.isOver() && !poller.tryStart()) {
        deadline.atMostAMoment().await(marker.ended);
        poll();
      }
      hurry();
      if (!deadline.await(marker.ended)) {
        return false;
      }
    }
    marker.throwFailure();
    return true;
  }

  /** Somebody now relies on the poller. */
  void hurry() {
    poller.hurry();
  }

  /** Polls for as long as that is worth a core. Returns whether the marker has ended. */
  boolean spin(Marker marker, long since, Deadline deadline) {
    try (Spin spin = new Spin(poller.sharesTheProcessor)) {
      while (!marker.ended.isDone()) {
        poll();
        Marker first = pending.peek();
        // The spin is timed from when the stream became busy, so a late waiter parks at once.
        long began = first != null && first.born - since < 0 ? first.born : since;
        if (deadline.isOver() || !spin.goesOn(began)) {
          break;
        }
      }
    }
    return marker.ended.isDone();
  }
}

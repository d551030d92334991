package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.hip.GpuException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Milestones that a device reaches in order, and how far it is known to have come. They are polled,
 * because a runtime's own wait spins a core and cannot be ended, and because its callbacks are slow
 * and, from ROCm 7, never come after a fault.
 */
final class Timeline {
  /** Whether the {@link Poller} has this on its list. */
  final AtomicBoolean listed = new AtomicBoolean();

  private final OpenDevice device;
  private final Queue<Milestone> pending = new ConcurrentLinkedQueue<>();
  private final AtomicLong reached = new AtomicLong();
  private final AtomicBoolean polling = new AtomicBoolean();

  /** Whether the thread that polls has found a milestone unreached, and may ask about it. */
  private volatile boolean asking;

  Timeline(OpenDevice device) {
    this.device = device;
  }

  boolean hasReached(long position) {
    return reached.get() >= position;
  }

  void advanceTo(long position) {
    reached.accumulateAndGet(position, Math::max);
  }

  /** Counts everything as reached, and returns once the runtime is asked about nothing more. */
  void end() {
    advanceTo(Long.MAX_VALUE);
    while (asking) {
      LockSupport.parkNanos(10_000);
    }
  }

  boolean hasPending() {
    return !pending.isEmpty();
  }

  void add(Milestone milestone) {
    pending.add(milestone);
    device.poller.watch(this);
  }

  /** The first pending milestone at or after a position. */
  @Nullable Milestone covering(long position) {
    for (Milestone milestone : pending) {
      if (milestone.position >= position) {
        return milestone;
      }
    }
    return null;
  }

  /** Ends the milestones that have been reached, unless another thread is doing so. */
  boolean poll() {
    if (pending.isEmpty() || !polling.compareAndSet(false, true)) {
      return false;
    }
    boolean any = false;
    try {
      for (Milestone next = pending.peek(); next != null && isOver(next); next = pending.peek()) {
        any = true;
        pending.remove();
        try {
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

  private boolean isOver(Milestone milestone) {
    asking = true; // Before the check: an end then either is seen here, or sees this.
    try {
      if (milestone.abandoned || hasReached(milestone.position)) {
        return true;
      }
      boolean done = device.driver.isEventDone(milestone.event);
      if (done) {
        advanceTo(milestone.position);
      }
      return done;
    } catch (GpuException e) {
      milestone.failure = device.driver.failure("The work that was waited for", e.status());
      return true;
    } finally {
      asking = false;
    }
  }

  /** Spins, then parks. {@code since} is when the caller began to wait. */
  boolean await(Milestone milestone, long since, Patience patience) {
    if (!spin(milestone, since, patience)) {
      if (patience.isOver()) {
        return false;
      }
      device.poller.hurry();
      if (!patience.await(milestone.ended)) {
        return false;
      }
    }
    milestone.throwFailure();
    return true;
  }

  /** Polls for as long as that is worth a core. Returns whether the milestone has ended. */
  boolean spin(Milestone milestone, long since, Patience patience) {
    try (Spin spin = new Spin(device)) {
      while (!milestone.ended.isDone()) {
        poll();
        Milestone first = pending.peek();
        // Whoever comes to a stream that has long been busy need not spin at all.
        long began = first != null && first.born - since < 0 ? first.born : since;
        if (patience.isOver() || !spin.goesOn(began)) {
          break;
        }
      }
    }
    return milestone.ended.isDone();
  }
}

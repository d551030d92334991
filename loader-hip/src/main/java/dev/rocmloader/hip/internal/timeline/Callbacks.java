package dev.rocmloader.hip.internal.timeline;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.internal.host.Log;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A stream's Java actions, in their order: the user's callbacks, which the runtime calls, and the
 * deliveries of downloads, which whoever first needs one runs. One is added under the stream's
 * lock.
 *
 * <p>Nothing here takes a lock on the callback thread. A lone carrier may be stuck in a launch that
 * waits for that thread, so a virtual thread that is ahead in a lock's queue would never run.
 */
public final class Callbacks {
  /** One action. A callback has no delivery. */
  static final class Entry {
    final long position;
    final @Nullable Delivery delivery;
    final AtomicBoolean taken = new AtomicBoolean();

    /** With what went wrong, or null. */
    final CompletableFuture<@Nullable Throwable> ended = new CompletableFuture<>();

    Entry(long position, @Nullable Delivery delivery) {
      this.position = position;
      this.delivery = delivery;
    }
  }

  private final DeviceState device;
  private final MarkerQueue markers;
  private final Deque<Entry> pending = new ConcurrentLinkedDeque<>();
  private final AtomicReference<@Nullable RocmException> unreported = new AtomicReference<>();
  private final AtomicReference<@Nullable Entry> lastDelivery = new AtomicReference<>();
  private final AtomicReference<@Nullable Entry> lastWithGpu = new AtomicReference<>();

  Callbacks(DeviceState device, MarkerQueue markers) {
    this.device = device;
    this.markers = markers;
  }

  Entry add(long position, Delivery delivery) {
    Entry entry = new Entry(position, delivery);
    lastDelivery.set(entry);
    if (delivery.usesGpu()) {
      lastWithGpu.set(entry);
    }
    pending.add(entry);
    return entry;
  }

  /** The end of the newest delivery, if that is still to come. */
  @Nullable CompletableFuture<?> endOfLastDelivery() {
    Entry last = lastDelivery.get();
    return last == null ? null : last.ended;
  }

  /**
   * The position of a delivery that must end before a callback is added, or 0. The callback holds
   * the runtime up, so it could neither run one that uses the GPU nor wait for it.
   */
  public long inTheWayOfACallback() {
    Entry blocker = lastWithGpu.get();
    return blocker == null ? 0 : blocker.position;
  }

  public void addCallback(long stream, long position, Runnable action) {
    Entry entry = new Entry(position, null);
    device.pendingCallbacks.incrementAndGet();
    pending.add(entry);
    try {
      device.driver.addCallback(stream, status -> call(entry, action, status));
    } catch (RuntimeException | Error e) {
      end(entry, null);
      throw e;
    }
  }

  /** The position of the last action that has yet to end, or 0. */
  public long newest() {
    Entry last = pending.peekLast();
    return last == null ? 0 : last.position;
  }

  /** Whether actions up to a position are pending, other than one. */
  boolean hasAnyBefore(@Nullable Entry own, long position) {
    Entry first = pending.peek();
    return first != null && first != own && first.position <= position;
  }

  /** Runs or waits for the actions up to a position, which the stream must have reached. */
  public boolean finishUpTo(long position, Deadline deadline) {
    checkReached(position);
    for (Entry first = pending.peek();
        first != null && first.position <= position;
        first = pending.peek()) {
      if (first.delivery == null) {
        if (!awaitCallback(first, deadline)) {
          return false;
        }
      } else if (deadline.isNever()) {
        finish(first);
      } else {
        markers.poll(); // A delivery can take long, so it is left to a background thread.
        if (!deadline.atLeastAMoment().await(first.ended)) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * As {@link #finishUpTo}, but it stops at a delivery that another thread runs, and returns it.
   */
  @Nullable Entry tryFinishUpTo(long position) {
    checkReached(position);
    for (Entry first = pending.peek();
        first != null && first.position <= position;
        first = pending.peek()) {
      if (first.delivery == null) {
        awaitCallback(first, Deadline.NEVER);
      } else if (!tryFinish(first)) {
        return first;
      }
    }
    return null;
  }

  /** A delivery that came too soon would hand over another copy's data without a sign. */
  private void checkReached(long position) {
    if (!markers.hasReached(position)) {
      throw new AssertionError("A delivery would be ahead of its stream.");
    }
  }

  /** Runs a delivery, or waits for the thread that does. */
  void finish(Entry entry) {
    if (!tryFinish(entry)) {
      entry.ended.join();
    }
  }

  private boolean tryFinish(Entry entry) {
    Delivery delivery = entry.delivery;
    if (delivery == null || !entry.taken.compareAndSet(false, true)) {
      return false;
    }
    Throwable failure = null;
    try {
      try {
        delivery.action().run();
      } finally {
        delivery.cleanUp().run();
      }
    } catch (Throwable t) {
      failure = t;
    }
    end(entry, failure);
    return true;
  }

  /** Drops a delivery whose wait failed. Its memory stays in use until the copy is seen to end. */
  void cancel(Entry entry, Throwable reason) {
    Delivery delivery = entry.delivery;
    if (delivery != null && entry.taken.compareAndSet(false, true)) {
      markers.whenReached(entry.position, delivery.cleanUp());
      end(entry, reason);
    }
  }

  public void throwUnreported() {
    RocmException failure = unreported.get() == null ? null : unreported.getAndSet(null);
    if (failure != null) {
      throw failure;
    }
  }

  /** From ROCm 7 a callback never comes after a fault, which any other call then reports. */
  private boolean awaitCallback(Entry callback, Deadline deadline) {
    while (!deadline.atMostAMoment().await(callback.ended)) {
      if (deadline.isOver()) {
        return false;
      }
      device.driver.freeMemory();
    }
    return true;
  }

  private void call(Entry entry, Runnable action, int status) {
    Throwable failure = null;
    try {
      if (status != 0) {
        throw device.driver.failure("The stream's earlier work", status);
      }
      markers.noteReached(entry.position - 1);
      for (Entry earlier : pending) {
        if (earlier.position >= entry.position) {
          break;
        } else if (earlier.delivery != null) {
          finish(earlier);
        }
      }
      action.run();
    } catch (Throwable t) {
      failure = t;
    }
    end(entry, failure);
  }

  private void end(Entry entry, @Nullable Throwable cause) {
    if (cause != null) {
      String what = entry.delivery == null ? "A stream callback" : "An asynchronous download";
      RocmException failure = new RocmException(what + " failed: " + cause, cause);
      if (!unreported.compareAndSet(null, failure)) {
        Log.warn(what + " failed too", cause);
      }
    }
    if (pending.remove(entry) && entry.delivery == null) {
      device.pendingCallbacks.decrementAndGet();
    }
    lastDelivery.compareAndSet(entry, null);
    lastWithGpu.compareAndSet(entry, null);
    entry.ended.complete(cause);
  }
}

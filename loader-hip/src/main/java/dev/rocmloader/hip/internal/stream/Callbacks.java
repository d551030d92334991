package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.hip.internal.driver.Driver;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A stream's Java actions, in their order: the user's callbacks, which the runtime calls, and our
 * followups, which whoever first needs one runs. The stream's lock is held while one is added.
 *
 * <p>Nothing here takes a lock on the callback thread. A lone carrier may be stuck in a launch that
 * waits for that thread, so a virtual thread that is ahead in a lock's queue would never run.
 */
final class Callbacks {
  /** One action. A callback has no followup. */
  static final class Entry {
    final long position;
    final @Nullable Followup followup;
    final @Nullable Milestone milestone;
    final AtomicBoolean taken = new AtomicBoolean();

    /** With what went wrong, or null. */
    final CompletableFuture<@Nullable Throwable> ended = new CompletableFuture<>();

    Entry(long position, @Nullable Followup followup, @Nullable Milestone milestone) {
      this.position = position;
      this.followup = followup;
      this.milestone = milestone;
    }
  }

  private final WorkQueue queue;
  private final Driver driver;
  private final Deque<Entry> pending = new ConcurrentLinkedDeque<>();
  private final AtomicReference<@Nullable RocmException> unreported = new AtomicReference<>();
  private final AtomicReference<@Nullable Entry> lastFollowup = new AtomicReference<>();
  private final AtomicReference<@Nullable Entry> lastWithGpu = new AtomicReference<>();

  Callbacks(WorkQueue queue) {
    this.queue = queue;
    driver = queue.device.driver;
  }

  /** Returns null if nobody has to wait for the followup. */
  @SuppressWarnings("FutureReturnValueIgnored") // A clean-up only hands memory back.
  @Nullable Entry add(Milestone milestone, Followup followup) {
    if (followup.kind() == Followup.Kind.UNSEEN) {
      milestone.ended.thenRun(followup.cleanUp());
      return null;
    }
    Entry entry = new Entry(milestone.position, followup, milestone);
    lastFollowup.set(entry);
    pending.add(entry);
    if (followup.kind() == Followup.Kind.DELIVERS_WITH_GPU) {
      lastWithGpu.set(entry);
    }
    return entry;
  }

  /** The end of the newest followup, if that is still to come. */
  @Nullable CompletableFuture<?> endOfLastFollowup() {
    Entry last = lastFollowup.get();
    return last == null ? null : last.ended;
  }

  /** False if {@link #finishThoseThatUseTheGpu} has to come first. */
  boolean tryAddInOrder(Runnable action) {
    if (lastWithGpu.get() != null) {
      return false;
    }
    Entry entry = new Entry(queue.position(), null, null);
    queue.device.pendingCallbacks.incrementAndGet();
    pending.add(entry);
    try {
      driver.addCallback(queue.handle, status -> call(entry, action, status));
    } catch (RuntimeException | Error e) {
      end(entry, null);
      throw e;
    }
    return true;
  }

  /** A callback could neither run such a followup nor wait for it: it holds the runtime up. */
  void finishThoseThatUseTheGpu() {
    Entry blocker = lastWithGpu.get();
    if (blocker != null) {
      queue.reach(blocker.position);
      finishUpTo(blocker.position, Patience.ENDLESS);
    }
  }

  /** The position of the last action that has yet to end, or 0. */
  long newest() {
    Entry last = pending.peekLast();
    return last == null ? 0 : last.position;
  }

  /** Whether actions up to a position are pending, other than one. */
  boolean hasAnyBefore(@Nullable Entry own, long position) {
    Entry first = pending.peek();
    return first != null && first != own && first.position <= position;
  }

  /** Runs or waits for the actions up to a position, which the stream must have reached. */
  boolean finishUpTo(long position, Patience patience) {
    checkReached(position);
    for (Entry first = pending.peek();
        first != null && first.position <= position;
        first = pending.peek()) {
      if (first.followup == null) {
        if (!awaitCallback(first, patience)) {
          return false;
        }
      } else if (patience.isEndless()) {
        finish(first);
      } else {
        queue.progress.timeline.poll(); // A delivery can take long, so it is left to a worker.
        if (!patience.orAMoment().await(first.ended)) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * As {@link #finishUpTo}, but it stops at a followup that another thread runs, and returns it.
   */
  @Nullable Entry tryFinishUpTo(long position) {
    checkReached(position);
    for (Entry first = pending.peek();
        first != null && first.position <= position;
        first = pending.peek()) {
      if (first.followup == null) {
        awaitCallback(first, Patience.ENDLESS);
      } else if (!tryFinish(first)) {
        return first;
      }
    }
    return null;
  }

  /** A delivery that came too soon would hand over another copy's data without a sign. */
  private void checkReached(long position) {
    if (!queue.progress.timeline.hasReached(position)) {
      throw new AssertionError("A delivery would be ahead of its stream.");
    }
  }

  /** Runs a followup, or waits for the thread that does. */
  void finish(Entry entry) {
    if (!tryFinish(entry)) {
      entry.ended.join();
    }
  }

  private boolean tryFinish(Entry entry) {
    Followup followup = entry.followup;
    if (followup == null || !entry.taken.compareAndSet(false, true)) {
      return false;
    }
    Throwable failure = null;
    try {
      try {
        if (entry.milestone == null || entry.milestone.failure == null) {
          followup.delivery().run();
        }
      } finally {
        followup.cleanUp().run();
      }
    } catch (Throwable t) {
      failure = t;
    }
    end(entry, failure);
    return true;
  }

  void throwUnreported() {
    RocmException failure = unreported.get() == null ? null : unreported.getAndSet(null);
    if (failure != null) {
      throw failure;
    }
  }

  /** From ROCm 7 a callback never comes after a fault, which any other call then reports. */
  private boolean awaitCallback(Entry callback, Patience patience) {
    while (!patience.awaitBriefly(callback.ended)) {
      if (patience.isOver()) {
        return false;
      }
      driver.freeMemory();
    }
    return true;
  }

  private void call(Entry entry, Runnable action, int status) {
    Throwable failure = null;
    try {
      if (status != 0) {
        throw driver.failure("The stream's earlier work", status);
      }
      for (Entry earlier : pending) {
        if (earlier.position < entry.position && earlier.followup != null) {
          finish(earlier);
        } else if (earlier.position >= entry.position) {
          break;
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
      RocmException failure = new RocmException("A stream callback failed: " + cause, cause);
      if (!unreported.compareAndSet(null, failure)) {
        Log.warn("Another stream callback failed", cause);
      }
    }
    if (pending.remove(entry) && entry.followup == null) {
      queue.device.pendingCallbacks.decrementAndGet();
    }
    lastFollowup.compareAndSet(entry, null);
    lastWithGpu.compareAndSet(entry, null);
    entry.ended.complete(cause);
  }
}

package dev.rocmloader.hip.internal.stream;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The streams that have used something, each with the position of its last use. */
final class Uses {
  private static final class Use {
    final WorkQueue queue;

    /** Guarded by the stream's lock, so that launches on different streams share nothing. */
    long position;

    /** The closing thread's copy, since a call that is refused as closed still moves the other. */
    long awaited;

    Use(WorkQueue queue) {
      this.queue = queue;
    }
  }

  private volatile @Nullable Use first;

  /** All of them, once there are two. */
  private volatile @Nullable Map<WorkQueue, Use> all;

  private int pruneAt = 16;

  /** The caller holds the stream's lock. */
  void note(WorkQueue queue) {
    Use use = first;
    if (use == null || use.queue != queue) {
      Map<WorkQueue, Use> known = all;
      use = known == null ? null : known.get(queue);
      if (use == null) {
        use = add(queue);
      }
    }
    use.position = queue.progress.position();
  }

  private synchronized Use add(WorkQueue queue) {
    Use use = new Use(queue);
    Use only = first;
    if (only == null) {
      first = use;
      return use;
    }
    Map<WorkQueue, Use> known = all;
    if (known == null) {
      known = new ConcurrentHashMap<>(Map.of(only.queue, only));
      all = known;
    } else if (known.size() >= pruneAt) {
      known.keySet().removeIf(WorkQueue::isGone);
      pruneAt = 16 + 2 * known.size();
    }
    known.put(queue, use);
    return use;
  }

  boolean isEmpty() {
    return first == null;
  }

  boolean isOnlyOn(WorkQueue queue) {
    Use only = first;
    return only == null || (only.queue == queue && all == null);
  }

  /** The work that has not been seen to end. It takes each lock, so no call is left half done. */
  Fence unfinished() {
    Fence fence = Fence.NONE;
    for (Use use : each()) {
      use.queue.awaitCallInProgress();
      use.awaited = use.position;
      fence = fence.and(use.queue, use.awaited);
    }
    return fence;
  }

  /** After that work has ended: delivers its downloads, and waits for the callbacks before it. */
  void finishCallbacks() {
    for (Use use : each()) {
      use.queue.callbacks.finishUpTo(use.awaited, Patience.ENDLESS);
    }
  }

  private Collection<Use> each() {
    Use only = first;
    Map<WorkQueue, Use> known = all;
    return known != null ? known.values() : only != null ? List.of(only) : List.of();
  }
}

package dev.rocmloader.hip.internal.timeline;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A position on each of some streams: the work that has to end before memory can be reused. */
public final class Fence {
  public static final Fence NONE = new Fence(null, null);

  private record Point(Timeline timeline, long position, @Nullable Point next) {
    boolean isPassed() {
      return timeline.hasReached(position);
    }
  }

  /** Null once the points are known. */
  private volatile @Nullable Supplier<Fence> source;

  private volatile @Nullable Point first;
  private volatile boolean marked;

  private Fence(@Nullable Point first, @Nullable Supplier<Fence> source) {
    this.first = first;
    this.source = source;
  }

  /** A fence that takes its points from another when it is first probed. */
  public static Fence deferred(Supplier<Fence> source) {
    return new Fence(null, source);
  }

  public Fence and(Timeline timeline, long position) {
    if (timeline.hasReached(position)) {
      return this;
    } else if (source != null) {
      return deferred(() -> new Fence(new Point(timeline, position, ahead()), null));
    }
    return new Fence(new Point(timeline, position, first), null);
  }

  /** Whether it is known to be passed, but for the work of one stream. Asks the runtime nothing. */
  public boolean isPassedBut(@Nullable Timeline exempt) {
    if (source != null) {
      return false;
    }
    for (Point at = ahead(); at != null; at = at.next) {
      if (at.timeline != exempt && !at.isPassed()) {
        return false;
      }
    }
    return true;
  }

  /** Finds out, without waiting, whether it is passed. */
  public boolean probe() {
    boolean passed = true;
    // The first check marks all streams at once, so that later work does not delay the fence.
    for (Point at = ahead(); at != null && (passed || !marked); at = at.next) {
      passed &= at.timeline.probe(at.position);
    }
    if (!passed) {
      marked = true;
    }
    return passed;
  }

  /** Whether a hung kernel is in the way, on whichever device. */
  public boolean isHung() {
    for (Point at = ahead(); at != null; at = at.next) {
      if (at.timeline.device.isHung()) {
        return true;
      }
    }
    return false;
  }

  public void await() {
    await(Deadline.NEVER);
  }

  public boolean await(Deadline deadline) {
    Point start = ahead();
    if (start != null && start.next != null) {
      probe();
    }
    // The default stream is last, as it is simplest to ask once the others are idle.
    for (int pass = 0; pass < 2; pass++) {
      for (Point at = start; at != null; at = at.next) {
        if (at.timeline.isDefault == (pass == 1) && !at.timeline.await(at.position, deadline)) {
          return false;
        }
      }
    }
    return true;
  }

  /** The points from the first that is not known to be passed. */
  private @Nullable Point ahead() {
    if (source != null) {
      settle();
    }
    Point known = first;
    Point at = known;
    while (at != null && at.isPassed()) {
      at = at.next;
    }
    if (known != null && known.isPassed()) {
      first = at; // A racing thread can at worst bring back points that are passed.
    }
    return at;
  }

  private synchronized void settle() {
    Supplier<Fence> known = source;
    if (known != null) {
      first = known.get().first;
      source = null;
    }
  }
}

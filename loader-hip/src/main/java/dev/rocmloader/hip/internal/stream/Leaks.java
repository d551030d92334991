package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.hip.internal.threads.AfterCollections;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Frees what the program has dropped without closing it, and says so once for each kind. */
public final class Leaks {
  /** Freeing one thing, such as a graph, can make others unreachable. */
  private static final int MOST_COLLECTIONS = 3;

  private static final Set<Slot> SLOTS = ConcurrentHashMap.newKeySet();
  private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();
  private static final ReferenceQueue<Object> DROPPED = new ReferenceQueue<>();
  private static final AfterCollections SWEEP = new AfterCollections(Leaks::sweep);

  /** Keeps a sweep from being halfway through what {@link #collect} is to have released. */
  private static final Lock RECLAIMING = new ReentrantLock();

  private Leaks() {}

  /** Watches one object at a time. A block of the pool keeps its slot from buffer to buffer. */
  public static final class Slot {
    private final String kind;

    /** Finding it takes longer than a pooled allocation, so only the first object has one. */
    private @Nullable String origin = caller();

    private volatile @Nullable Tracker tracker;

    public Slot(String kind) {
      this.kind = kind;
      SLOTS.add(this);
      SWEEP.start();
    }

    /** The action must not refer to the object, and must not wait. */
    public void watch(Object object, Runnable release) {
      tracker = new Tracker(object, this, origin, release);
      origin = null;
    }

    /** The object, unless it is gone. */
    public @Nullable Object object() {
      Tracker known = tracker;
      return known == null ? null : known.get();
    }

    /** Keeps the object from being collected until {@link #clear}. */
    public void pin() {
      Tracker known = tracker;
      if (known != null) {
        known.pinned = known.get();
      }
    }

    public void clear() {
      tracker = null;
    }

    public void discard() {
      clear();
      SLOTS.remove(this);
    }
  }

  private static final class Tracker extends WeakReference<Object> {
    final Slot slot;
    final @Nullable String origin;
    final Runnable release;

    @SuppressWarnings("UnusedVariable") // It only keeps the object reachable.
    volatile @Nullable Object pinned;

    Tracker(Object object, Slot slot, @Nullable String origin, Runnable release) {
      super(object, DROPPED);
      this.slot = slot;
      this.origin = origin;
      this.release = release;
    }

    /** Under {@link #RECLAIMING}. */
    void reclaim() {
      if (slot.tracker == this) {
        slot.clear();
        report();
        release.run();
      }
    }

    private void report() {
      if (REPORTED.add(slot.kind)) {
        Log.warn(
            ("A GPU %s%s became unreachable without having been closed, and is now being freed."
                    + " Close what you open, as the collector may come late. Further ones are"
                    + " not reported.")
                .formatted(slot.kind, origin == null ? "" : " from " + origin));
      }
    }
  }

  /**
   * Runs the collector, and releases all that it finds.
   *
   * @param free completes the releases, which may have left that for later
   */
  public static void collect(Runnable free) {
    boolean found = true;
    for (int round = 0; found && round < MOST_COLLECTIONS; round++) {
      found = collectOnce();
      free.run();
    }
  }

  private static boolean collectOnce() {
    RECLAIMING.lock();
    try {
      System.gc();
      boolean found = false;
      for (Slot slot : SLOTS) {
        Tracker tracker = slot.tracker;
        if (tracker != null && tracker.refersTo(null)) {
          tracker.reclaim();
          found = true;
        }
      }
      return found;
    } finally {
      RECLAIMING.unlock();
    }
  }

  /** As text, since a stack trace would keep the caller's class loader alive. */
  private static @Nullable String caller() {
    return StackWalker.getInstance()
        .walk(frames -> frames.filter(Leaks::isTheProgram).findFirst())
        .map(Object::toString)
        .orElse(null);
  }

  private static boolean isTheProgram(StackWalker.StackFrame frame) {
    String name = frame.getClassName();
    return !name.startsWith("dev.rocmloader.hip.") && !name.startsWith("java.");
  }

  private static void sweep() {
    for (Reference<?> next = DROPPED.poll(); next != null; next = DROPPED.poll()) {
      RECLAIMING.lock();
      try {
        ((Tracker) next).reclaim();
      } catch (RuntimeException e) {
        Log.warn("Cannot free something that was not closed", e);
      } finally {
        RECLAIMING.unlock();
      }
    }
  }
}

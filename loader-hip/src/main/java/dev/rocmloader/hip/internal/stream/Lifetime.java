package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.timeline.Fence;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The lifetime of something native, safe against a close that races with its use.
 *
 * <p>Work is enqueued under its stream's lock, and only reads the closed flag there, so launches
 * share no counter. A close sets the flag, and then waits for the streams that may have work with
 * it, which takes their locks. All other uses hold a reference, and the last one out destroys it.
 */
public final class Lifetime {
  private static final AtomicIntegerFieldUpdater<Lifetime> REFERENCES =
      AtomicIntegerFieldUpdater.newUpdater(Lifetime.class, "references");
  private static final AtomicIntegerFieldUpdater<Lifetime> CLOSED =
      AtomicIntegerFieldUpdater.newUpdater(Lifetime.class, "closed");

  public final OpenDevice device;

  private final String name;
  private final Runnable destroy;
  private volatile int references = 1;
  private volatile int closed;
  private volatile boolean pinned;

  /** Set before the lifetime is shared. */
  private Leaks.@Nullable Slot slot;

  public Lifetime(OpenDevice device, String name, Runnable destroy) {
    this.device = device;
    this.name = name;
    this.destroy = destroy;
  }

  /**
   * A lifetime that also ends, once the device is idle, if it becomes unreachable. Its action must
   * therefore not refer to what holds it.
   */
  public static Lifetime collectable(OpenDevice device, String name, Runnable destroy) {
    return collectable(
        device,
        name,
        destroy,
        () -> {
          device.frees.add(0, 0, Fence.NONE, destroy);
          device.frees.emptySoon(false);
        });
  }

  /** The same, with an action for that case which does not wait. */
  public static Lifetime collectable(
      OpenDevice device, String name, Runnable destroy, Runnable ifDropped) {
    Leaks.Slot slot = new Leaks.Slot(name);
    Lifetime lifetime =
        new Lifetime(
            device,
            name,
            () -> {
              slot.discard();
              destroy.run();
            });
    slot.watch(
        lifetime,
        () -> {
          slot.discard();
          ifDropped.run();
        });
    return lifetime.watchedBy(slot);
  }

  public Lifetime watchedBy(Leaks.Slot watcher) {
    slot = watcher;
    return this;
  }

  public void checkOpen() {
    if (isClosed()) {
      throw new IllegalStateException("The " + name + " is closed.");
    }
  }

  public boolean isClosed() {
    return closed != 0;
  }

  /** Notes that any work may know its address or handle, and that only a close may end it. */
  public void pin() {
    if (!pinned) {
      acquire(); // The reference keeps the slot from going to another buffer meanwhile.
      try {
        if (slot != null) {
          slot.pin();
        }
        pinned = true; // Set first, so a racing close is seen below or sees this.
      } finally {
        release();
      }
    }
    checkOpen();
  }

  /** Pins it for another library, which may work on the default stream. */
  public void expose() {
    pin();
    device.timelines.involveDefaultStream();
  }

  public boolean isPinned() {
    return pinned;
  }

  public void acquire() {
    int count;
    do {
      count = references;
      checkOpen(); // The count falls to 0 only after the flag is set.
    } while (!REFERENCES.compareAndSet(this, count, count + 1));
  }

  /** Adds a reference to one that the caller holds, even after the close. */
  void retain() {
    REFERENCES.incrementAndGet(this);
  }

  public void release() {
    try {
      if (REFERENCES.decrementAndGet(this) == 0) {
        destroy.run();
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Holds a reference over a call that is not enqueued on a stream. */
  public <T extends @Nullable Object> T call(Supplier<T> call) {
    acquire();
    try {
      return call.get();
    } finally {
      release();
    }
  }

  /** Returns true for the one caller that must go on to {@link #release}. */
  public boolean markClosed() {
    if (isClosed()) {
      return false;
    }
    Driver.checkNotInCallback();
    return CLOSED.compareAndSet(this, 0, 1);
  }

  /** Closes something that any work of the device may be using. */
  public void closeWhenIdle() {
    if (markClosed()) {
      releaseAfter(Fence.NONE, device.timelines::drain);
    }
  }

  /**
   * After {@link #markClosed}: releases it after some work and a further wait. A hung kernel in the
   * way leaks it. A failed wait does not, so its action must itself spare memory that is in use.
   */
  public void releaseAfter(Fence work, Runnable wait) {
    try {
      if (device.state.isHung() || work.isHung()) {
        leak();
        return;
      }
      Span span = Span.waiting(device.ordinal(), name);
      work.await();
      wait.run();
      span.end();
    } catch (RuntimeException | Error e) {
      try {
        release();
      } catch (RuntimeException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
    release();
  }

  /** In place of the release of a close. */
  void leak() {
    if (slot != null) {
      slot.discard();
    }
  }
}

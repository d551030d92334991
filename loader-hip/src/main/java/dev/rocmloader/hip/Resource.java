package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.DeviceCalls;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The lifetime of something native, safe against a close that races with its use.
 *
 * <p>Work is enqueued under its stream's lock, and only reads the closed flag, so launches share no
 * counter. A close sets the flag, passes through every stream's lock and waits for the device. All
 * other uses hold a reference, and the last one out destroys the resource.
 */
final class Resource {
  final Session session;

  private final String name;
  private final Runnable destroy;
  private final AtomicInteger references = new AtomicInteger(1);
  private volatile boolean closed;

  /** For stream-ordered memory, its stream. */
  private final @Nullable GpuStream home;

  /** Whether it was used on another device, or on a stream other than its home. */
  private volatile boolean strayed;

  Resource(Session session, String name, Runnable destroy) {
    this(session, name, destroy, null);
  }

  Resource(Session session, String name, Runnable destroy, @Nullable GpuStream home) {
    this.session = session;
    this.name = name;
    this.destroy = destroy;
    this.home = home;
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException("The " + name + " is closed.");
    }
  }

  boolean isClosed() {
    return closed;
  }

  /** Checks a use by a stream whose lock the caller holds. */
  void use(GpuStream stream) {
    if (!tryUse(stream)) {
      checkOpen();
    }
  }

  /** As {@link #use}, but returns false if this is closed. */
  boolean tryUse(GpuStream stream) {
    // Set before the check: a close then either is seen here, or sees this.
    if ((stream.session != session || (home != null && home != stream)) && !strayed) {
      strayed = true;
    }
    return !closed;
  }

  void acquire() {
    int count;
    do {
      count = references.get();
      checkOpen(); // The count falls to 0 only after the flag is set.
    } while (!references.compareAndSet(count, count + 1));
  }

  void release() {
    if (references.decrementAndGet() == 0) {
      destroy.run();
    }
  }

  /** Runs a call that is not enqueued on a stream. */
  long during(LongSupplier call) {
    acquire();
    try {
      return call.getAsLong();
    } finally {
      release();
    }
  }

  /** Returns true for the one caller that must go on to {@link #release}. */
  synchronized boolean markClosed() {
    if (closed) {
      return false;
    }
    DeviceCalls.checkNotInCallback();
    closed = true;
    return true;
  }

  /** Closes something that enqueued work may be using. */
  void closeWhenIdle() {
    if (markClosed()) {
      releaseWhenIdle();
    }
  }

  void releaseWhenIdle() {
    if (session.drain(strayed)) {
      release();
    }
  }

  /** Whether only its home stream has used it, and no graph holds it. Ask once it is closed. */
  boolean isPrivateToHome() {
    return !strayed && references.get() == 1;
  }
}

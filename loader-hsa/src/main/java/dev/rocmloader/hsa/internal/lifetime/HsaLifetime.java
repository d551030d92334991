package dev.rocmloader.hsa.internal.lifetime;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;

/**
 * The lifetime of something native. Each call holds a reference, and the owner holds one until the
 * close. After the last, the {@link Reclaimer} destroys it once the work so far has ended.
 */
public final class HsaLifetime {
  private final Reclaimer reclaimer;
  private final String name;
  private final LongPredicate users;
  private final Runnable destroy;
  private final AtomicInteger references = new AtomicInteger(1);
  private final AtomicBoolean closed = new AtomicBoolean();

  /** The users are the agents whose work may touch it. */
  public HsaLifetime(Reclaimer reclaimer, String name, LongPredicate users, Runnable destroy) {
    this.reclaimer = reclaimer;
    this.name = name;
    this.users = users;
    this.destroy = destroy;
  }

  public boolean isClosed() {
    return closed.get();
  }

  /** Whether it is closed, and no call is still using it. */
  public boolean isUnused() {
    return references.get() == 0;
  }

  public void checkOpen() {
    if (closed.get()) {
      throw new IllegalStateException("The " + name + " is closed.");
    }
  }

  /** Takes a reference, which lasts until the result is closed. */
  public Hold hold() {
    int count;
    do {
      count = references.get();
      checkOpen(); // The count falls to 0 only after the flag is set.
    } while (!references.compareAndSet(count, count + 1));
    return this::release;
  }

  public void close() {
    if (closed.compareAndSet(false, true)) {
      release();
    }
  }

  private void release() {
    if (references.decrementAndGet() == 0) {
      reclaimer.afterWorkSoFar(users, destroy);
    }
  }

  /** A reference. Close it once. */
  public interface Hold extends AutoCloseable {
    @Override
    void close();
  }
}

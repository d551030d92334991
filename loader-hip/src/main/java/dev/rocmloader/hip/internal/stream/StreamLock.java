package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.hip.internal.threads.Carriers;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The lock under which the runtime is called about a stream.
 *
 * <p>Such a call waits in native code while the runtime's queue is full, which a callback can keep
 * it. The callback in turn may need a virtual thread to run, if only to print. So while callbacks
 * are pending, virtual threads take turns in a way that leaves one carrier free.
 */
final class StreamLock {
  private static final Semaphore TURNS = new Semaphore(Math.max(1, Carriers.count() - 1));

  private final OpenDevice device;
  private final ReentrantLock lock = new ReentrantLock();

  /** Whether the owner has taken a turn. */
  private boolean hasTurn;

  StreamLock(OpenDevice device) {
    this.device = device;
  }

  void lock() {
    if (!needsTurn()) {
      lock.lock();
      if (keepUnlessTurnIsDue()) {
        return;
      }
    }
    TURNS.acquireUninterruptibly();
    lock.lock();
    hasTurn = true;
  }

  boolean tryLock() {
    if (!needsTurn()) {
      return lock.tryLock() && keepUnlessTurnIsDue();
    }
    return TURNS.tryAcquire() && keepTurnIf(lock.tryLock());
  }

  boolean tryLock(long nanos) throws InterruptedException {
    long deadline = System.nanoTime() + nanos;
    if (!needsTurn()) {
      if (!lock.tryLock(nanos, TimeUnit.NANOSECONDS)) {
        return false;
      } else if (keepUnlessTurnIsDue()) {
        return true;
      }
    }
    if (!TURNS.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      return false;
    }
    boolean locked = false;
    try {
      locked = lock.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      return locked;
    } finally {
      keepTurnIf(locked);
    }
  }

  void unlock() {
    if (hasTurn && lock.getHoldCount() == 1) {
      hasTurn = false;
      TURNS.release();
    }
    lock.unlock();
  }

  /** For an action that enqueues nothing. It takes no turn, so another stream may be locked. */
  void whileLocked(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }

  /** For a question to the runtime that does without the lock, and so has no turn. */
  void withoutLock(Runnable question) {
    if (needsTurn()) {
      Carriers.spare(question);
    } else {
      question.run();
    }
  }

  /** For a holder that enqueues nothing. */
  Lock withoutTurn() {
    return lock;
  }

  boolean isHeldByCurrentThread() {
    return lock.isHeldByCurrentThread();
  }

  boolean hasQueuedThreads() {
    return lock.hasQueuedThreads();
  }

  private boolean needsTurn() {
    return device.pendingCallbacks.get() > 0
        && Carriers.onVirtualThread()
        && !lock.isHeldByCurrentThread();
  }

  /** A callback may have been added while this thread waited for the lock. */
  private boolean keepUnlessTurnIsDue() {
    if (device.pendingCallbacks.get() > 0
        && Carriers.onVirtualThread()
        && lock.getHoldCount() == 1) {
      lock.unlock();
      return false;
    }
    return true;
  }

  private boolean keepTurnIf(boolean locked) {
    if (locked) {
      hasTurn = true;
    } else {
      TURNS.release();
    }
    return locked;
  }
}

package dev.rocmloader.hip.internal.timeline;

import dev.rocmloader.hip.internal.threads.Carriers;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The lock under which the runtime is called about a stream.
 *
 * <p>Such a call waits in native code while the runtime's queue is full, which a callback can keep
 * it. The callback in turn may need a virtual thread to run, if only to print. So while callbacks
 * are pending, a virtual thread also needs a <i>turn</i> for the call, of which there is one fewer
 * than there are carriers.
 */
public final class StreamLock {
  private static final Semaphore TURNS = new Semaphore(Math.max(1, Carriers.count() - 1));

  /** About one call of the runtime among many threads. Parking and waking take longer. */
  private static final long SPIN_NANOS = 30_000;

  private final DeviceState device;
  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicInteger contenders = new AtomicInteger();

  /** Whether the owner has taken a turn. */
  private boolean hasTurn;

  StreamLock(DeviceState device) {
    this.device = device;
  }

  public void lock() {
    lock(Deadline.NEVER);
  }

  public boolean lock(Deadline deadline) {
    return lock.tryLock() || contend(deadline);
  }

  private boolean contend(Deadline deadline) {
    boolean first = contenders.getAndIncrement() == 0;
    try {
      if (first && !device.poller.sharesTheProcessor && spin()) {
        return true;
      } else if (deadline.isNever()) {
        lock.lock();
        return true;
      }
      return deadline.await(nanos -> lock.tryLock(nanos, TimeUnit.NANOSECONDS));
    } finally {
      contenders.decrementAndGet();
    }
  }

  private boolean spin() {
    for (long start = System.nanoTime(); System.nanoTime() - start < SPIN_NANOS; ) {
      if (lock.tryLock()) {
        return true;
      }
      Thread.onSpinWait();
    }
    return false;
  }

  public boolean tryLock() {
    return lock.tryLock();
  }

  /** Under the lock, before calls that may wait for the runtime's queue. It lasts to an unlock. */
  public boolean takeTurn(Deadline deadline) {
    if (device.pendingCallbacks.get() == 0 || hasTurn || !Carriers.onVirtualThread()) {
      return true;
    }
    hasTurn = deadline.await(nanos -> TURNS.tryAcquire(nanos, TimeUnit.NANOSECONDS));
    return hasTurn;
  }

  public void unlock() {
    if (hasTurn) {
      hasTurn = false;
      TURNS.release();
    }
    lock.unlock();
  }

  public void whileLocked(Runnable action) {
    lock();
    try {
      action.run();
    } finally {
      unlock();
    }
  }

  public boolean isHeldByCurrentThread() {
    return lock.isHeldByCurrentThread();
  }

  boolean isContended() {
    return contenders.get() > 0;
  }
}

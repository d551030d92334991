package dev.rocmloader.hsa.internal.lifetime;

import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.host.Threads;
import dev.rocmloader.hsa.internal.lifetime.QueueProgress.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongPredicate;

/**
 * Destroys what is closed once no work can touch it, so that a close never blocks. A kernel may
 * have any address from memory, so all the earlier work of an agent counts, whatever its arguments.
 */
public final class Reclaimer {
  private static final long PAUSE_NANOS = 5_000_000;

  private record Deferred(List<Mark> after, Runnable destroy) {}

  private final Set<QueueProgress> queues = ConcurrentHashMap.newKeySet();
  private final List<Deferred> deferred = new ArrayList<>();
  private final ReentrantLock lock = new ReentrantLock();
  private boolean watching;

  public void add(QueueProgress queue) {
    queues.add(queue);
  }

  void afterWorkSoFar(LongPredicate users, Runnable destroy) {
    List<Mark> marks = new ArrayList<>();
    for (QueueProgress queue : queues) {
      if (users.test(queue.agentHandle())) {
        Mark mark = queue.mark();
        queue.advance();
        if (!mark.isPast()) {
          marks.add(mark);
        }
      }
    }
    if (marks.isEmpty()) {
      quietly(destroy);
      return;
    }
    lock.lock();
    try {
      deferred.add(new Deferred(marks, destroy));
      // Without a thread, the next allocation sweeps.
      watching = watching || Threads.tryStart("rocm-loader-hsa-free", this::watch);
    } finally {
      lock.unlock();
    }
  }

  /** Forgets a closed queue once it has ended. Until then, sweeps keep it advancing. */
  public void remove(QueueProgress queue) {
    Mark last = queue.mark();
    queue.advance();
    if (last.isPast()) {
      queues.remove(queue);
    } else {
      afterWorkSoFar(agent -> agent == queue.agentHandle(), () -> queues.remove(queue));
    }
  }

  /** Destroys what is due. Under the lock, so that an allocation sees what a sweep has freed. */
  public void sweep() {
    lock.lock();
    try {
      if (!deferred.isEmpty()) {
        queues.forEach(QueueProgress::advance);
        deferred.removeIf(Reclaimer::destroyIfDue);
      }
    } finally {
      lock.unlock();
    }
  }

  private static boolean destroyIfDue(Deferred item) {
    boolean due = item.after().stream().allMatch(Mark::isPast);
    if (due) {
      quietly(item.destroy());
    }
    return due;
  }

  /** The thread ends when nothing is left, so that it does not keep the class loader alive. */
  private void watch() {
    for (boolean more = true; more; ) {
      LockSupport.parkNanos(PAUSE_NANOS);
      lock.lock();
      try {
        watching = false;
        sweep();
        more = !deferred.isEmpty();
        watching = more;
      } finally {
        lock.unlock();
      }
    }
  }

  /** A close does not throw, and may be long past. */
  public static void quietly(Runnable destroy) {
    try {
      destroy.run();
    } catch (RuntimeException e) {
      Log.warn("HSA did not free something that was closed", e);
    }
  }
}

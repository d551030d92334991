package dev.rocmloader.hip.internal.threads;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.host.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TransferQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on a few threads, and adds one only while the queue stands still. A task may thus wait
 * for a later one, though a burst starts no thread for each. Adding a task takes no lock.
 */
public final class FewThreads implements Executor {
  private static final int USUAL = Math.min(8, Runtime.getRuntime().availableProcessors());
  private static final long STALL_NANOS = 5_000_000;
  private static final long KEEP_NANOS = 1_000_000_000;
  private static final int IDLE_ROUNDS = 200;

  private final TransferQueue<Runnable> tasks = new LinkedTransferQueue<>();
  private final AtomicInteger threads = new AtomicInteger();
  private final AtomicInteger waiting = new AtomicInteger();
  private final AtomicBoolean supervised = new AtomicBoolean();
  private final AtomicInteger expected = new AtomicInteger();
  private volatile long lastStall = System.nanoTime() - KEEP_NANOS;

  FewThreads() {}

  /** Throws if it has no thread, and can get none. */
  @Override
  public void execute(Runnable task) {
    if (tasks.tryTransfer(task)) {
      return;
    }
    reserve();
    tasks.add(task);
    release();
    if (threads.get() < USUAL && threads.get() - waiting.get() > 0) {
      tryAddThread();
    }
    if (supervised.compareAndSet(false, true)
        && !Threads.tryStart("rocm-loader-supervisor", this::supervise)) {
      supervised.set(false);
    }
  }

  /** Keeps a thread until {@link #release}, for a task whose sender could not handle a refusal. */
  public void reserve() {
    expected.incrementAndGet();
    try {
      if (threads.get() <= 0) {
        addThread();
      }
    } catch (RuntimeException | Error e) {
      release();
      throw e;
    }
  }

  public void release() {
    expected.decrementAndGet();
  }

  private void addThread() {
    Threads.start("rocm-loader-background", this::work);
    threads.incrementAndGet();
  }

  private boolean tryAddThread() {
    try {
      addThread();
      return true;
    } catch (UnavailableException noThread) {
      return false;
    }
  }

  private void work() {
    do {
      for (Runnable task = next(); task != null; task = next()) {
        try {
          task.run();
        } catch (RuntimeException | Error e) {
          Log.warn("A background task failed", e);
        }
      }
    } while (!mayEnd());
  }

  /** The last thread stays for as long as anybody may be counting on it. */
  private boolean mayEnd() {
    if (threads.decrementAndGet() > 0 || (expected.get() == 0 && tasks.isEmpty())) {
      return true;
    }
    threads.incrementAndGet();
    return false;
  }

  private @Nullable Runnable next() {
    while (true) {
      // Waiting threads take turns, so a trickle of tasks would keep any number of them alive.
      boolean spare =
          waiting.incrementAndGet() > USUAL && System.nanoTime() - lastStall > KEEP_NANOS;
      try {
        return tasks.poll(spare ? 0 : KEEP_NANOS, TimeUnit.NANOSECONDS);
      } catch (InterruptedException e) {
        // The last task's interrupt is not meant for the next.
      } finally {
        waiting.decrementAndGet();
      }
    }
  }

  private void supervise() {
    do {
      for (int idle = 0; idle < IDLE_ROUNDS; idle++) {
        Runnable first = tasks.peek();
        LockSupport.parkNanos(STALL_NANOS);
        if (first != null) {
          idle = 0;
          if (tasks.peek() == first) {
            lastStall = System.nanoTime();
            if (!tryAddThread()) {
              LockSupport.parkNanos(100 * STALL_NANOS); // A running thread may come free.
            }
          }
        }
      }
      supervised.set(false);
    } while (!tasks.isEmpty() && supervised.compareAndSet(false, true));
  }
}

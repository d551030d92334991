package dev.rocmloader.core.internal.host;

import dev.rocmloader.core.UnavailableException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Starts the library's threads, and names the cause if the process may have no more. */
public final class Threads {
  private Threads() {}

  /** Starts a daemon that inherits no thread-local values. */
  public static Thread start(String name, Runnable work) {
    return start(new Thread(null, work, name, 0, false));
  }

  /** Starts it as a daemon, or throws an {@link UnavailableException}. */
  public static Thread start(Thread thread) {
    thread.setDaemon(true);
    try {
      thread.start();
      return thread;
    } catch (OutOfMemoryError noThread) {
      throw shortage(noThread);
    }
  }

  /** Returns false if there is no thread to be had. */
  public static boolean tryStart(String name, Runnable work) {
    try {
      start(name, work);
      return true;
    } catch (UnavailableException e) {
      Log.debug("Going on without the thread " + name, e);
      return false;
    }
  }

  /**
   * Starts each task at once. Its threads end when idle, so as not to keep a class loader alive.
   */
  public static Executor cached(String name) {
    Executor pool =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            work -> {
              Thread thread = new Thread(null, work, name, 0, false);
              thread.setDaemon(true);
              return thread;
            });
    return task -> {
      try {
        pool.execute(task);
      } catch (OutOfMemoryError noThread) {
        throw shortage(noThread);
      }
    };
  }

  /** Throws unless so many more threads can run at once. */
  public static void checkSpare(int count) {
    Placeholder placeholder = new Placeholder();
    try {
      for (int i = 0; i < count; i++) {
        start("rocm-loader-check", placeholder);
      }
    } finally {
      placeholder.leave.release(count);
    }
  }

  private static UnavailableException shortage(OutOfMemoryError cause) {
    return new UnavailableException(
        "This process cannot start another thread, which the GPU runtime needs. End some threads"
            + " and call again, or raise the limit: ulimit -u, or a container's pids.max.",
        cause);
  }

  /** Not a lambda, the first of which would slow the first device list. */
  private static final class Placeholder implements Runnable {
    final Semaphore leave = new Semaphore(0);

    @Override
    public void run() {
      leave.acquireUninterruptibly();
    }
  }
}

package dev.rocmloader.core.internal.host;

import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Work on a new platform thread with a large stack. LLVM overflows a Java thread's megabyte on deep
 * templates, which ends the process without a word. It also keeps several calls on one OS thread.
 */
public abstract class LargeStack<T> implements Runnable {
  // Address space only: pages are touched as they are used.
  private static final long STACK_BYTES = 64L << 20;

  private @Nullable T result;
  private @Nullable Throwable failure;

  protected LargeStack() {}

  public static <T> T call(String threadName, Supplier<T> work) {
    return new LargeStack<T>() {
      @Override
      protected T compute() {
        return work.get();
      }
    }.await(threadName);
  }

  protected abstract T compute();

  /** What the calling thread does before it waits. */
  protected void meanwhile() {}

  @Override
  public final void run() {
    try {
      result = compute();
    } catch (Throwable t) {
      failure = t;
    }
  }

  /** Runs the work and waits. Native code cannot be interrupted, so an interrupt is only kept. */
  public final T await(String threadName) {
    Thread thread = Threads.start(new Thread(null, this, threadName, STACK_BYTES, false));
    meanwhile();
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (failure != null) {
      throw Failures.fromOtherThread(failure);
    }
    return Objects.requireNonNull(result);
  }
}

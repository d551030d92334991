package dev.rocmloader.hip.internal.timeline;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A future that, like those chained to it, makes a check before it lets a thread wait. */
class GuardedFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  private final Runnable check;

  GuardedFuture(Runnable check) {
    this.check = check;
  }

  /** Called by each wait. One with a time limit is {@code timed}. */
  void beforeWait(boolean timed) {
    if (!isDone()) {
      check.run();
    }
  }

  @Override
  public T join() {
    beforeWait(false);
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    beforeWait(false);
    return super.get();
  }

  @Override
  public T get(long limit, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    beforeWait(true);
    return super.get(limit, unit);
  }

  /** Every way of chaining an action calls this. */
  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return new GuardedFuture<>(check);
  }
}

package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.core.internal.shim.Mailbox;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.threads.Workers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The future of a stream's work. A thread that joins it polls for a moment, and completes it itself
 * if the work is short. Otherwise a worker does, so what is chained to it may use the GPU.
 *
 * <p>A kernel's fault counts as known only once someone looks at the future: programs drop that of
 * an asynchronous copy, and synchronise the stream instead.
 */
final class WorkFuture extends CompletableFuture<Void> {
  private final WorkQueue queue;
  private final Milestone milestone;
  private final Callbacks.@Nullable Entry followup;
  private final long knownFaults;

  /** The end of the stream's followup before this future's own. */
  private final @Nullable CompletableFuture<?> earlier;

  /** Whether some thread has taken on completing it. */
  private final AtomicBoolean taken = new AtomicBoolean();

  private volatile boolean lookedAt;
  private volatile KernelFaults.@Nullable Fault fault;

  private WorkFuture(
      WorkQueue queue, Milestone milestone, @Nullable Followup followup, long knownFaults) {
    this.queue = queue;
    this.milestone = milestone;
    earlier = queue.callbacks.endOfLastFollowup();
    this.followup = followup == null ? null : queue.callbacks.add(milestone, followup);
    this.knownFaults = knownFaults;
  }

  /** Under the stream's lock. */
  @SuppressWarnings("FutureReturnValueIgnored") // The result is the future that is returned.
  static WorkFuture of(
      WorkQueue queue, Milestone milestone, @Nullable Followup followup, long knownFaults) {
    WorkFuture future = new WorkFuture(queue, milestone, followup, knownFaults);
    milestone.ended.thenRun(future::handToWorker);
    return future;
  }

  private void handToWorker() {
    if (taken.compareAndSet(false, true)) {
      Workers.FEW.execute(this::settle);
    }
  }

  private void settle() {
    Throwable failure = milestone.failure;
    try {
      Callbacks.Entry busy =
          failure == null ? queue.callbacks.tryFinishUpTo(milestone.position) : null;
      if (busy != null) {
        settleAfter(busy);
        return;
      }
    } catch (GpuException e) {
      milestone.failure = e;
      failure = e;
    }
    if (followup != null) {
      queue.callbacks.finish(followup);
      failure = failure != null ? failure : followup.ended.join();
    }
    if (failure == null) {
      failure = kernelFault();
    }
    if (failure == null) {
      complete(null);
    } else {
      completeExceptionally(new CompletionException(failure));
    }
  }

  /**
   * Waiting for a slow delivery would take a thread for each future behind it. This goes on after
   * its own predecessor where it can, so that the end of one delivery does not wake them all.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The result is this future.
  private void settleAfter(Callbacks.Entry busy) {
    CompletableFuture<?> ahead = earlier == null || earlier.isDone() ? busy.ended : earlier;
    ahead.thenRun(() -> Workers.FEW.execute(this::settle));
  }

  private @Nullable GpuException kernelFault() {
    KernelFaults.Fault found = queue.device.faults.since(knownFaults);
    if (found == null) {
      return null;
    }
    fault = found;
    if (lookedAt || getNumberOfDependents() > 0) { // As allOf leaves no other trace.
      look();
    }
    return found.exception();
  }

  @Override
  public Void join() {
    look();
    spin();
    return super.join();
  }

  @Override
  public Void get() throws InterruptedException, ExecutionException {
    look();
    spin();
    return super.get();
  }

  @Override
  public Void get(long limit, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    look();
    hurry();
    return super.get(limit, unit);
  }

  /** Every way of chaining an action calls this. */
  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    look();
    hurry();
    return super.newIncompleteFuture();
  }

  private void spin() {
    if (!isDone() && !Mailbox.inCallback() && taken.compareAndSet(false, true)) {
      boolean ended = false;
      try {
        ended = queue.progress.timeline.spin(milestone, System.nanoTime(), Patience.ENDLESS);
      } finally {
        // Others' callbacks could keep this thread from seeing an interrupt or a cancellation.
        if (ended && !queue.callbacks.hasAnyBefore(followup, milestone.position)) {
          settle();
        } else {
          taken.set(false);
          if (milestone.ended.isDone()) {
            handToWorker();
          }
        }
      }
    }
    hurry();
  }

  private void hurry() {
    if (!milestone.ended.isDone()) {
      queue.device.poller.hurry();
    }
  }

  private void look() {
    if (queue.device.faults.arePossible()) {
      lookedAt = true;
      KernelFaults.Fault found = fault;
      if (found != null) {
        queue.device.faults.markKnown(found);
      }
    }
  }
}

package dev.rocmloader.hip.internal.timeline;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.internal.shim.Mailbox;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.threads.Background;
import dev.rocmloader.hsa.internal.launch.FaultLog;
import dev.rocmloader.hsa.internal.launch.KernelFaults;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The future of a stream's work. A thread that joins it polls for a moment, and completes it itself
 * if the work is short. Otherwise a background thread does, so what is chained to it may use the
 * GPU.
 *
 * <p>A kernel's fault counts as known only once someone looks at the future: programs drop that of
 * an asynchronous copy, and synchronise the stream instead.
 */
public final class WorkFuture extends GuardedFuture<Void> {
  private final MarkerQueue markers;
  private final Callbacks callbacks;
  private final KernelFaults faults;
  private final Marker marker;
  private final Callbacks.@Nullable Entry delivery;
  private final KernelFaults.Wait wait;
  private final Timeline timeline;

  /** The end of the stream's delivery before this future's own. */
  private final @Nullable CompletableFuture<?> earlier;

  /** Whether some thread has taken on completing it. */
  private final AtomicBoolean taken = new AtomicBoolean();

  private volatile boolean lookedAt;
  private volatile List<FaultLog.Entry> found = List.of();

  private WorkFuture(
      Timeline timeline, Marker marker, @Nullable Delivery delivery, KernelFaults.Wait wait) {
    super(() -> checkNotHeldUpByThisThread(timeline, marker.position));
    this.marker = marker;
    markers = timeline.markers;
    callbacks = timeline.callbacks;
    faults = timeline.device.faults;
    this.wait = wait;
    this.timeline = timeline;
    earlier = callbacks.endOfLastDelivery();
    this.delivery = delivery == null ? null : callbacks.add(marker.position, delivery);
  }

  /** Under the stream's lock: the future of its work so far. */
  @SuppressWarnings("FutureReturnValueIgnored") // The result is the future that is returned.
  public static CompletableFuture<Void> of(
      Timeline timeline, @Nullable Delivery delivery, KernelFaults.Wait wait) {
    Marker marker = timeline.mark();
    timeline.device.poller.start();
    Background.FEW.reserve();
    WorkFuture future = new WorkFuture(timeline, marker, delivery, wait);
    marker.ended.thenRun(future::handToBackground);
    return future;
  }

  /** A callback holds up its own stream, and any that waits for it or shares its queue. */
  private static void checkNotHeldUpByThisThread(Timeline timeline, long position) {
    if (Mailbox.inCallback() && !timeline.isOver(position)) {
      throw new IllegalStateException(
          "A stream callback must not wait for the GPU's later work, which it holds up. Chain the"
              + " action to that work's future instead.");
    }
  }

  private void handToBackground() {
    if (taken.compareAndSet(false, true)) {
      Background.FEW.execute(this::settle);
    }
  }

  private void settle() {
    Throwable failure = marker.failure;
    try {
      Callbacks.Entry busy = failure == null ? callbacks.tryFinishUpTo(marker.position) : null;
      if (busy != null) {
        settleAfter(busy);
        return;
      }
    } catch (GpuException e) {
      failure = e;
    }
    if (delivery != null && failure != null) {
      callbacks.cancel(delivery, failure);
    } else if (delivery != null) {
      failure = delivery.ended.join();
    }
    if (failure == null) {
      failure = kernelFault();
    }
    Background.FEW.release();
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
    ahead.thenRun(() -> Background.FEW.execute(this::settle));
  }

  private @Nullable RocmException kernelFault() {
    found = faults.find(wait, fault -> Ancestry.covers(timeline, marker.position, fault));
    if (found.isEmpty()) {
      return null;
    }
    if (lookedAt || getNumberOfDependents() > 0) { // allOf shows up only as a dependent.
      look();
    }
    return found.get(0).exception();
  }

  @Override
  void beforeWait(boolean timed) {
    super.beforeWait(timed);
    look();
    if (!timed) {
      spin();
    }
    hurry();
  }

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
        ended = markers.spin(marker, System.nanoTime(), Deadline.NEVER);
      } finally {
        // Others' callbacks could keep this thread from seeing an interrupt or a cancellation.
        if (ended && !callbacks.hasAnyBefore(delivery, marker.position)) {
          settle();
        } else {
          taken.set(false);
          if (marker.ended.isDone()) {
            handToBackground();
          }
        }
      }
    }
  }

  private void hurry() {
    if (!marker.ended.isDone()) {
      markers.hurry();
    }
  }

  private void look() {
    if (faults.arePossible()) {
      lookedAt = true;
      faults.collect(found);
    }
  }
}

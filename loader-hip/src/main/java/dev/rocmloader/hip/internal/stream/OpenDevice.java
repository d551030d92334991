package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.Failures;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.relay.Relays;
import dev.rocmloader.hip.internal.threads.Background;
import dev.rocmloader.hip.internal.threads.Carriers;
import dev.rocmloader.hip.internal.timeline.Deadline;
import dev.rocmloader.hip.internal.timeline.DeviceState;
import dev.rocmloader.hip.internal.timeline.Timeline;
import dev.rocmloader.hsa.internal.launch.KernelFaults;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A device that is in use, and the wait for all of it. */
public final class OpenDevice {
  public final Driver driver;
  public final DeviceState state;
  public final KernelFaults faults;
  public final Timelines timelines;
  public final DeferredFrees frees;
  public final Relays relays;

  /** What can give memory back to the runtime, the cheapest first. */
  private final List<Runnable> reclaimers = new CopyOnWriteArrayList<>();

  /**
   * The runtime's waits for the device that a background thread makes: the latest, and one not yet
   * begun.
   */
  private CompletableFuture<?> latestWait = CompletableFuture.completedFuture(null);

  private @Nullable CompletableFuture<@Nullable Throwable> comingWait;

  public OpenDevice(Driver driver) {
    this.driver = driver;
    state = new DeviceState(driver);
    faults = state.faults;
    timelines = new Timelines(state);
    frees = new DeferredFrees(state, timelines);
    relays = new Relays(driver);
  }

  public int ordinal() {
    return driver.facts().ordinal();
  }

  public void addReclaimer(Runnable reclaimer) {
    reclaimers.add(reclaimer);
  }

  /** With no lock: makes a call, and again after each way of making room while memory runs out. */
  public <T> T withRoom(Supplier<T> call) {
    for (int attempt = 0; ; attempt++) {
      try {
        return call.get();
      } catch (GpuException e) {
        if (!e.isOutOfMemory() || attempt == reclaimers.size()) {
          throw e;
        }
        reclaimers.get(attempt).run();
      }
    }
  }

  public boolean canAccess(OpenDevice peer) {
    return peer == this || driver.canAccess(peer.driver);
  }

  public void enableAccess(OpenDevice peer) {
    if (!canAccess(peer)) {
      throw new UnavailableException(
          "Device %s cannot reach the memory of device %s. Copy between them instead."
              .formatted(ordinal(), peer.ordinal()));
    } else if (peer != this) {
      driver.enableAccess(peer.driver);
      peer.timelines.accessors.add(timelines);
    }
  }

  /** Whether this device's kernels may take that one's buffers. */
  public boolean reaches(OpenDevice owner) {
    return owner == this || owner.timelines.accessors.contains(timelines);
  }

  public void synchronize() {
    await(Deadline.NEVER);
  }

  /** Waits for all work and callbacks so far, and throws what has gone wrong with them. */
  public boolean await(Deadline deadline) {
    Span span = Span.waiting(ordinal(), "device");
    try {
      return awaitWorkAndCallbacks(deadline);
    } finally {
      span.end();
    }
  }

  private boolean awaitWorkAndCallbacks(Deadline deadline) {
    Driver.checkNotInCallback();
    KernelFaults.Wait wait = faults.begin();
    List<Timeline> all = timelines.all();
    long[] newest = all.stream().mapToLong(each -> each.callbacks.newest()).toArray();
    // Our own streams are polled first, as the runtime's wait spins a core.
    if (!timelines.unfinished().await(deadline) || !awaitOtherLibraries(deadline)) {
      return false;
    }
    for (int i = 0; i < newest.length; i++) {
      if (!all.get(i).finish(newest[i], deadline)) {
        return false;
      }
      all.get(i).callbacks.throwUnreported();
    }
    faults.throwAny(wait, KernelFaults.DEVICE);
    all.forEach(each -> each.throwFaults(wait, each.position())); // From other devices.
    return true;
  }

  private boolean awaitOtherLibraries(Deadline deadline) {
    if (deadline.isNever() && !Carriers.onVirtualThread()) {
      driver.synchronize();
      return true;
    }
    CompletableFuture<@Nullable Throwable> wait = sharedWait();
    // An idle device answers at once, and even a limit of zero should learn that.
    if (!deadline.atLeastAMoment().await(wait)) {
      return false;
    }
    Throwable failure = wait.join();
    if (failure != null) {
      throw Failures.unchecked(failure);
    }
    return true;
  }

  /** All who come before it begins share one wait, so any number of them take one thread. */
  private synchronized CompletableFuture<@Nullable Throwable> sharedWait() {
    if (comingWait == null || comingWait.isDone()) { // Done means it got no thread.
      comingWait =
          latestWait
              .thenRunAsync(this::waitInBackground, Background.POOL)
              .handle((none, failure) -> failure == null ? null : failure.getCause());
      latestWait = comingWait;
    }
    return comingWait;
  }

  private void waitInBackground() {
    synchronized (this) {
      comingWait = null;
    }
    driver.synchronize();
  }
}

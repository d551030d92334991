package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.host.Threads;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.threads.Carriers;
import dev.rocmloader.hip.internal.timeline.DeviceState;
import dev.rocmloader.hip.internal.timeline.Fence;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;

/**
 * What is on its way back to the runtime. Freeing waits for the whole device, so unless that is
 * idle, a background thread does it when it next is.
 */
public final class DeferredFrees {
  private static final long RETRY_NANOS = 20_000_000;

  private record Item(long deviceBytes, long hostBytes, Fence after, Runnable free) {}

  private final DeviceState device;
  private final Timelines timelines;
  private final Queue<Item> items = new ConcurrentLinkedQueue<>();
  private final AtomicLong deviceBytes = new AtomicLong();
  private final AtomicLong hostBytes = new AtomicLong();
  private final AtomicBoolean working = new AtomicBoolean();
  private final ReentrantLock emptying = new ReentrantLock();

  DeferredFrees(DeviceState device, Timelines timelines) {
    this.device = device;
    this.timelines = timelines;
  }

  public long deviceBytes() {
    return deviceBytes.get();
  }

  public long hostBytes() {
    return hostBytes.get();
  }

  /** Frees after this device's work and a fence, which may have other devices' work. */
  public void add(long onDevice, long onHost, Fence after, Runnable free) {
    deviceBytes.addAndGet(onDevice);
    hostBytes.addAndGet(onHost);
    items.add(new Item(onDevice, onHost, after, free));
  }

  /** Frees what was added: at once if this thread may, and would not have to wait. */
  public void emptySoon(boolean mayCall) {
    try {
      if (mayCall) {
        emptyIfIdle();
      }
    } finally {
      if (!items.isEmpty()
          && working.compareAndSet(false, true)
          && !Threads.tryStart("rocm-loader-background", this::work)) {
        working.set(false); // The next free tries again.
      }
    }
  }

  /** Frees what was added, unless a hung kernel is in the way. */
  public void flush() {
    if (device.isHung()) {
      return;
    }
    emptying.lock();
    try {
      List<Item> batch = take(item -> true);
      free(
          batch,
          () -> {
            batch.forEach(item -> item.after.await());
            timelines.drain();
          });
    } finally {
      emptying.unlock();
    }
  }

  private void emptyIfIdle() {
    Driver.checkNotInCallback();
    if (!device.isHung() && !emptying.isHeldByCurrentThread() && emptying.tryLock()) {
      try {
        timelines.ifIdle(
            () ->
                free(
                    take(item -> item.after.probe()),
                    () -> Carriers.spare(timelines::synchronizeInReach)));
      } finally {
        emptying.unlock();
      }
    }
  }

  private List<Item> take(Predicate<Item> isDue) {
    List<Item> batch = new ArrayList<>();
    items.removeIf(item -> isDue.test(item) && batch.add(item));
    return batch;
  }

  /** A failure leaves nothing behind, as the runtime itself frees only what no work uses. */
  private void free(List<Item> batch, Runnable drain) {
    if (batch.isEmpty()) {
      return;
    }
    List<RuntimeException> failures = new ArrayList<>();
    attempt(drain, failures);
    for (Item item : batch) {
      attempt(() -> Carriers.spare(item.free()), failures);
      deviceBytes.addAndGet(-item.deviceBytes());
      hostBytes.addAndGet(-item.hostBytes());
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  private void work() {
    do {
      while (!items.isEmpty()) {
        List<RuntimeException> failures = new ArrayList<>();
        attempt(this::emptyAfterTheWorkSoFar, failures);
        if (!failures.isEmpty()) {
          attempt(this::flush, failures); // A device that has failed may never say that it is idle.
          Log.warn(
              "Cannot free memory of device " + device.driver.facts().ordinal(), failures.get(0));
          LockSupport.parkNanos(50 * RETRY_NANOS);
        } else if (!items.isEmpty()) {
          LockSupport.parkNanos(RETRY_NANOS);
        }
      }
      working.set(false);
    } while (!items.isEmpty() && working.compareAndSet(false, true));
  }

  private void emptyAfterTheWorkSoFar() {
    timelines.unfinished().await();
    emptyIfIdle();
  }

  private static void attempt(Runnable step, List<RuntimeException> failures) {
    try {
      step.run();
    } catch (RuntimeException e) {
      failures.add(e);
    }
  }
}

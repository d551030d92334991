package dev.rocmloader.hip.internal.timeline;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.host.Threads;
import dev.rocmloader.hip.internal.driver.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that polls a device for all who are parked. It sleeps for a part of the time that
 * the newest of them has waited, and ends when idle, so as not to keep the class loader alive.
 */
public final class Poller {
  private static final long SPIN_NANOS = 300_000;
  private static final long LONGEST_SLEEP_NANOS = 1_000_000;
  private static final long IDLE_NANOS = 500_000_000;
  private static final int SLEEP_FRACTION = 16;

  /** With thousands of busy streams, a round takes long; this bounds its share of a core. */
  private static final int SLEEP_PER_WORK = 8;

  final Driver driver;

  /** Whether the device's work runs on this machine's cores, so that spinning delays it. */
  final boolean sharesTheProcessor;

  private final Queue<MarkerQueue> arrivals = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable Thread> thread = new AtomicReference<>();
  private volatile long hurried = System.nanoTime() - IDLE_NANOS;

  Poller(Driver driver) {
    this.driver = driver;
    sharesTheProcessor = driver.facts().simulated();
  }

  /** Does not wake the thread, which would cost more than a short kernel takes. */
  void watch(MarkerQueue markers) {
    if (!markers.listed.get() && markers.listed.compareAndSet(false, true)) {
      arrivals.add(markers);
    }
    tryStart();
  }

  /** Somebody now relies on this thread. */
  void hurry() {
    hurried = System.nanoTime();
    LockSupport.unpark(thread.get());
  }

  /** False if the process has no thread to spare. */
  boolean tryStart() {
    try {
      start();
      return true;
    } catch (UnavailableException noThread) {
      return false;
    }
  }

  /** Once this has returned, the markers that are pending will end. */
  void start() {
    if (thread.get() == null) {
      synchronized (this) {
        if (thread.get() == null) {
          thread.set(Threads.start("rocm-loader-poller", this::run));
        }
      }
    }
  }

  private void run() {
    List<MarkerQueue> watched = new ArrayList<>();
    long lastBusy = System.nanoTime();
    while (true) {
      long start = System.nanoTime();
      for (MarkerQueue each = arrivals.poll(); each != null; each = arrivals.poll()) {
        watched.add(each);
      }
      if (!watched.isEmpty()) {
        lastBusy = start;
      } else if (start - lastBusy > IDLE_NANOS && mayEnd()) {
        return;
      }
      boolean progress = false;
      for (MarkerQueue markers : watched) {
        progress |= poll(markers);
      }
      watched.removeIf(Poller::unlist);
      long now = System.nanoTime();
      pause(watched.isEmpty() ? IDLE_NANOS : now - hurried, progress ? 0 : now - start);
    }
  }

  private static boolean poll(MarkerQueue markers) {
    try {
      return markers.poll();
    } catch (RuntimeException | Error e) {
      Log.warn("Cannot poll the GPU", e);
      return false;
    }
  }

  private static boolean unlist(MarkerQueue markers) {
    if (markers.hasPending()) {
      return false;
    }
    markers.listed.set(false);
    return !(markers.hasPending() && markers.listed.compareAndSet(false, true));
  }

  private synchronized boolean mayEnd() {
    thread.set(null);
    // What arrived meanwhile has either started a new thread, or counts on this one.
    return arrivals.isEmpty() || !thread.compareAndSet(null, Thread.currentThread());
  }

  @SuppressWarnings("ThreadPriorityCheck") // It spins by yielding, so others get a busy core.
  private void pause(long waited, long worked) {
    if (waited < SPIN_NANOS && !sharesTheProcessor) {
      Thread.yield();
    } else {
      long nanos = Math.min(waited / SLEEP_FRACTION, LONGEST_SLEEP_NANOS);
      Thread.interrupted(); // An interrupt is cleared, or each park would return at once.
      LockSupport.parkNanos(Math.max(nanos, Math.min(SLEEP_PER_WORK * worked, IDLE_NANOS / 10)));
    }
  }
}

package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.hip.StreamPriority;
import dev.rocmloader.hip.internal.driver.CaptureDelay;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.threads.Background;
import dev.rocmloader.hip.internal.threads.Carriers;
import dev.rocmloader.hip.internal.timeline.Deadline;
import dev.rocmloader.hip.internal.timeline.Fence;
import dev.rocmloader.hip.internal.timeline.StreamLock;
import dev.rocmloader.hip.internal.timeline.Timeline;
import dev.rocmloader.hip.internal.timeline.WorkFuture;
import dev.rocmloader.hsa.internal.launch.KernelFaults;
import java.lang.ref.Reference;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A stream as its user holds it: who may add work to it, and what that work has to follow. */
public final class DeviceStream {
  /** Work that may conflict with that of other streams. */
  public interface Claim {
    /** Notes what the work uses, unless the timeline does not yet follow all that it must. */
    boolean tryOn(Timeline timeline);
  }

  private static final Claim NOTHING = timeline -> true;

  public final OpenDevice device;
  public final Timeline timeline;

  final Lifetime lifetime;

  private final StreamLock lock;
  private final boolean owned;

  /** Written under the lock, by the capture's own thread. */
  private volatile @Nullable Capture capture;

  private DeviceStream(OpenDevice device, Timeline timeline, boolean owned) {
    this.device = device;
    this.timeline = timeline;
    this.owned = owned;
    lock = timeline.lock;
    if (owned) {
      Runnable destroy = () -> Carriers.spare(() -> device.driver.destroyStream(timeline.handle()));
      Runnable ifDropped =
          () -> Background.FEW.execute(() -> finish(device, timeline, true, destroy));
      lifetime = Lifetime.collectable(device, "stream", destroy, ifDropped);
    } else {
      lifetime = new Lifetime(device, "stream", () -> {});
    }
  }

  public static DeviceStream create(OpenDevice device, StreamPriority priority) {
    return new DeviceStream(device, device.timelines.create(priority), true);
  }

  /** Call it once for a device. */
  public static DeviceStream defaultOf(OpenDevice device) {
    return new DeviceStream(device, device.timelines.defaultTimeline, false);
  }

  /** The library's own stream, which waits for no other and is never captured. */
  public static DeviceStream side(OpenDevice device) {
    return new DeviceStream(device, device.timelines.side(), false);
  }

  /** Another library's stream, which closing does not destroy. */
  public static DeviceStream borrow(OpenDevice device, long handle) {
    // The runtimes give 1 and 2 meanings of their own, which depend on the thread.
    if (Long.compareUnsigned(handle, 2) <= 0 || !device.driver.ownsStream(handle)) {
      throw new IllegalArgumentException(
          String.format(
              "%#x is not a stream that was created on device %d. For stream 0, use"
                  + " defaultStream().",
              handle, device.ordinal()));
    }
    device.timelines.involveDefaultStream();
    return new DeviceStream(device, device.timelines.borrow(handle), false);
  }

  public void checkOpen() {
    lifetime.checkOpen();
  }

  public void checkSameDevice(OpenDevice other, String what) {
    if (other != device) {
      throw new IllegalArgumentException(
          "The %s belongs to device %s, but the stream to device %s."
              .formatted(what, other.ordinal(), device.ordinal()));
    }
  }

  /** Between {@link #enter} and {@link #exit}: the runtime's stream. */
  public long handle() {
    return timeline.handle();
  }

  /** What is recording the stream's work, if anything is. */
  public @Nullable Capture capture() {
    return capture;
  }

  /** Under the lock. */
  public void setCapture(@Nullable Capture joined) {
    capture = joined;
  }

  /**
   * Starts to enqueue work, behind all that it conflicts with. During a capture it only locks.
   * Unless this throws, {@link #exit} must follow.
   */
  public void enter(Claim claim) {
    if (capture == null && Capture.current() != null && !device.timelines.isSide(timeline)) {
      throw new IllegalStateException(
          "This stream is not part of the capture in progress, so its work would run once and be"
              + " missing from the graph. Use the captured stream, or join this one to it with"
              + " waitFor. A call that names no stream uses the default stream.");
    }
    enterAnyway(claim);
  }

  /** As {@link #enter}, for a record or a wait, which a capture's action may make anywhere. */
  void enterForEvent() {
    enterAnyway(NOTHING);
  }

  private void enterAnyway(Claim claim) {
    prepare();
    lock.lock();
    try {
      List<Timeline> inTheWay = tryBegin(claim);
      if (inTheWay != null) {
        retry(claim, inTheWay);
      }
    } catch (RuntimeException | Error e) {
      exit();
      throw e;
    }
  }

  private void prepare() {
    Driver.checkNotInCallback();
    if (timeline.isDefault) {
      device.timelines.involveDefaultStream();
    }
  }

  /** Null on success; or else the streams whose locks or captures were in the way. */
  private @Nullable List<Timeline> tryBegin(Claim claim) {
    checkUsable();
    if (capture != null) {
      return null;
    } else if (timeline.isDefault && timeline.isCaptured()) {
      return List.of();
    }
    lock.takeTurn(Deadline.NEVER);
    timeline.step(device.timelines.epoch());
    while (!claim.tryOn(timeline)) {
      List<Timeline> busy = timeline.waitForBlockers();
      if (!busy.isEmpty()) {
        return busy;
      }
    }
    return null;
  }

  /** Tries again with the locks of the other streams too. It keeps only this stream's. */
  private void retry(Claim claim, List<Timeline> first) {
    SortedSet<Timeline> all = new TreeSet<>(Timeline.LOCK_ORDER);
    all.add(timeline);
    long start = System.nanoTime();
    for (List<Timeline> inTheWay = first; inTheWay != null; ) {
      lock.unlock();
      try {
        if (!all.addAll(inTheWay)) {
          CaptureDelay.pause(start);
        }
      } finally {
        all.forEach(each -> each.lock.lock());
      }
      try {
        inTheWay = tryBegin(claim);
      } finally {
        all.stream().filter(each -> each != timeline).forEach(each -> each.lock.unlock());
      }
    }
  }

  private void checkUsable() {
    lifetime.checkOpen();
    Capture known = capture;
    if (known != null && !known.isOwnThread()) {
      throw new IllegalStateException("Another thread is capturing this stream.");
    }
  }

  public void exit() {
    try {
      if (device.faults.arePossible()) {
        device.driver.label(null);
      }
      lock.unlock();
    } finally {
      Reference.reachabilityFence(lifetime);
    }
  }

  /** Throws if the stream is closed, or is being captured. */
  public void checkUncaptured(String what) {
    checkUsable();
    if (capture != null) {
      throw new IllegalStateException("Cannot " + what + " on a stream that is being captured.");
    }
  }

  /** Returns the handle for another library, whose work every capture must catch from now on. */
  public long expose() {
    lifetime.expose();
    if (!timeline.isExposed()) {
      lock.whileLocked(
          () -> {
            checkUsable();
            Capture known = capture;
            if (known != null) {
              known.expose(this);
            }
            timeline.expose();
          });
    }
    return handle();
  }

  /** Keeps the runtime's stream alive over another library's call, and counts that as work. */
  public void runForeign(Runnable call) {
    lifetime.acquire();
    try {
      call.run();
    } finally {
      // A wait may have marked the stream's position meanwhile, ahead of the work.
      lock.whileLocked(
          () -> {
            if (capture == null && !lifetime.isClosed()) {
              timeline.step(device.timelines.epoch());
            }
          });
      lifetime.release();
    }
  }

  /** Runs an action in the stream's order: later work waits for it. */
  public void addCallback(Runnable action) {
    checkUncaptured("add a callback");
    for (long start = System.nanoTime(); ; ) {
      long blocker;
      enter(NOTHING);
      try {
        blocker = timeline.callbacks.inTheWayOfACallback();
        if (blocker == 0 && !device.driver.refusesCallback(handle())) {
          timeline.callbacks.addCallback(handle(), timeline.position(), action);
          return;
        }
      } finally {
        exit();
      }
      if (blocker == 0) {
        CaptureDelay.pause(start);
      } else {
        timeline.finish(blocker, Deadline.NEVER);
        start = System.nanoTime();
      }
    }
  }

  /** Returns a future for the end of the work so far. */
  public CompletableFuture<Void> whenDone() {
    KernelFaults.Wait wait = device.faults.begin();
    lockToWait("add a callback", Deadline.NEVER);
    try {
      timeline.end();
      return WorkFuture.of(timeline, null, wait);
    } finally {
      exit();
    }
  }

  /** Whether new work would start at once. It neither waits nor reports a kernel's fault. */
  public boolean hasNothingAhead() {
    Timeline before = device.timelines.defaultTimeline;
    return Fence.NONE.and(before, before.position()).probe() && lifetime.call(timeline::isDone);
  }

  public boolean isDone() {
    prepare();
    KernelFaults.Wait wait = device.faults.begin();
    boolean done = lifetime.call(timeline::isDone);
    if (done) {
      timeline.throwFaults(wait, timeline.position());
    }
    return done;
  }

  public void synchronize() {
    await(Deadline.NEVER);
  }

  /** Waits for the work and the callbacks so far, and throws what has gone wrong with them. */
  public boolean await(Deadline deadline) {
    Span span = Span.waiting(device.ordinal(), "stream");
    try {
      return awaitWorkAndCallbacks(deadline);
    } finally {
      span.end();
    }
  }

  private boolean awaitWorkAndCallbacks(Deadline deadline) {
    KernelFaults.Wait wait = device.faults.begin();
    if (!timeline.await(timeline.backlog(), deadline) || !lockToWait("wait", deadline)) {
      return false;
    }
    long end = timeline.end();
    timeline.expectFollower();
    exit();
    // However short the limit, a stream that is idle says so.
    boolean reached = timeline.await(end, deadline) || (timeline.isDone() && timeline.isOver(end));
    if (!reached || !timeline.callbacks.finishUpTo(end, deadline)) {
      return false;
    }
    timeline.callbacks.throwUnreported();
    timeline.throwFaults(wait, end);
    return true;
  }

  /** Locks the stream for a call that adds no work, but may record a marker. */
  private boolean lockToWait(String what, Deadline deadline) {
    prepare();
    for (long start = 0; lock.lock(deadline); CaptureDelay.pause(start)) {
      boolean free = false;
      try {
        checkUncaptured(what);
        free = !timeline.isCaptured() && lock.takeTurn(deadline);
      } finally {
        if (!free) {
          exit();
        }
      }
      if (free || deadline.isOver()) {
        return free;
      }
      start = start != 0 ? start : System.nanoTime();
    }
    return false;
  }

  public void close() {
    if (timeline.isDefault || !lifetime.markClosed()) {
      return;
    } else if (device.state.isHung()) {
      lifetime.leak();
      return;
    }
    lock.whileLocked(
        () -> {
          Capture known = capture;
          if (known != null) {
            known.release(this);
          }
        });
    finish(device, timeline, owned, lifetime::release);
  }

  /** The runtime's own waits come here, as an event may be the last to release the stream. */
  private static void finish(
      OpenDevice device, Timeline timeline, boolean owned, Runnable release) {
    try {
      timeline.lock.whileLocked(timeline::end);
      timeline.finish(timeline.position(), Deadline.NEVER);
      timeline.callbacks.throwUnreported();
    } finally {
      timeline.lock.whileLocked(timeline::retire);
      device.timelines.remove(timeline);
      try {
        if (owned && timeline.isIdle()) {
          Carriers.spare(() -> device.driver.flushStream(timeline.handle()));
        }
      } finally {
        release.run();
      }
    }
  }
}

package dev.rocmloader.hip.internal.timeline;

import dev.rocmloader.hip.StreamPriority;
import dev.rocmloader.hip.internal.driver.CaptureDelay;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hsa.internal.launch.KernelFaults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A stream of the runtime: the positions of its work, and the waits for them. */
public final class Timeline implements Lane<Timeline> {
  /** The order in which a thread may wait for the locks of several streams. */
  public static final Comparator<Timeline> LOCK_ORDER =
      Comparator.comparingLong(timeline -> -timeline.number);

  /** So many markers with none of our work between them would start to fill the stream. */
  private static final int MOST_REPEATS = 16;

  private static final Deadline AT_ONCE = Deadline.after(Duration.ZERO);
  private static final AtomicLong NUMBERS = new AtomicLong();

  public final StreamLock lock;
  public final Callbacks callbacks;
  public final boolean isDefault;

  /**
   * For the emulator. It is random, so that it differs from those of another copy of this class.
   */
  public final long id = ThreadLocalRandom.current().nextLong() | 1;

  final MarkerQueue markers;
  final Ancestry ancestry;

  private final long number = NUMBERS.incrementAndGet();
  final DeviceState device;
  private final Driver driver;
  private final BooleanSupplier othersAreIdle;
  private final StreamWaits<Timeline> waits = new StreamWaits<>();

  /** Taken only under the lock, so that its holder may use the event of any pending marker. */
  private final Queue<Long> spareEvents = new ConcurrentLinkedQueue<>();

  private volatile boolean exposed;
  private volatile boolean retired;
  private volatile long handle;
  private volatile @Nullable Marker last;

  // Written under the lock. A reader without it sees all the work that happened before its read.
  private long position;
  private long epoch;
  private boolean blocking;

  private int repeats;

  /** Whether a wait for the present position is under way or expected, and has no marker. */
  private boolean awaited;

  /** Whether it has come to follow the default stream, which only a marker is sure to wait for. */
  private boolean behindDefault;

  /**
   * Describes a stream.
   *
   * @param blocking whether the runtime is known to order it with the default stream
   * @param othersAreIdle for the default stream: whether the device's others have no work of ours
   */
  public Timeline(
      DeviceState device, long handle, boolean blocking, BooleanSupplier othersAreIdle) {
    this.device = device;
    this.handle = handle;
    this.blocking = blocking;
    this.othersAreIdle = othersAreIdle;
    isDefault = handle == 0;
    driver = device.driver;
    lock = new StreamLock(device);
    markers = new MarkerQueue(device.poller, () -> exposed && isCaptured());
    callbacks = new Callbacks(device, markers);
    ancestry = new Ancestry(device.faults);
    if (isDefault) {
      device.defaultStream = id;
    }
  }

  /** The runtime's stream. It can change while the lock is free, until {@link #expose}. */
  public long handle() {
    return handle;
  }

  @Override
  public long position() {
    return position;
  }

  /** What the latest {@link #step} was given. */
  public long epoch() {
    return epoch;
  }

  public boolean hasReached(long wanted) {
    return markers.hasReached(wanted);
  }

  public boolean isIdle() {
    return hasReached(position);
  }

  @Override
  public boolean isOver(long wanted) {
    return hasReached(wanted) && !callbacks.hasAnyBefore(null, wanted);
  }

  /** Work that has failed is remembered, so that its fault reaches whoever uses its results. */
  @Override
  public boolean mayBeForgotten(long wanted) {
    return isOver(wanted) && !device.faults.arePending();
  }

  /** Ends a wait for a position, by throwing the fault of an emulated kernel that it depends on. */
  public void throwFaults(KernelFaults.Wait wait, long wanted) {
    if (device.faults.arePossible()) {
      device.faults.throwAny(wait, fault -> Ancestry.covers(this, wanted, fault));
    }
  }

  /** Notes that another library may enqueue on it, or capture it. */
  public void expose() {
    exposed = true;
  }

  public boolean isExposed() {
    return exposed;
  }

  /** Whether a capture of the runtime forbids asking about it or marking it. */
  public boolean isCaptured() {
    return (exposed || isDefault) && !retired && driver.isCaptured(handle);
  }

  /** Takes the word of one of the user's events. */
  public void noteReached(long reached) {
    markers.advanceTo(reached);
  }

  /** Runs a quick action once the work up to a position is known to have ended. */
  public void whenReached(long wanted, Runnable action) {
    markers.whenReached(wanted, action);
  }

  // Adding work. All of this is called under the lock.

  /** Work is about to be enqueued. */
  public void step(long now) {
    if (awaited) {
      awaited = false;
      if (!isIdle() && !isCaptured()) {
        mark();
      }
    }
    position++;
    epoch = now;
    repeats = 0;
  }

  /** Keeps later work out of a wait for this position, at no cost unless some comes in time. */
  @Override
  public void expectFollower() {
    awaited = !isDefault; // An event there would make all the other streams wait for each other.
  }

  /** The caller is about to wait for this position, and need then not take the lock again. */
  public void expectWait() {
    if (!mayAsk() && !isCaptured()) {
      mark();
    } else {
      expectFollower();
    }
  }

  /** A position that stands for all that is on the stream now. */
  public long end() {
    // The default stream stands for the others' work too. Asking an idle one shows a fault.
    if (isDefault || exposed || isIdle()) {
      position++;
    }
    return position;
  }

  /** A position to wait for before {@link #end} if such waits pile up, or 0. It needs no lock. */
  public long backlog() {
    Marker known = last;
    return repeats >= MOST_REPEATS && known != null ? known.position : 0;
  }

  /** Records a marker at the present position, unless it has one. */
  public Marker mark() {
    Marker known = last;
    if (known != null && known.position == position && !known.ended.isDone()) {
      return known;
    }
    Long spare = spareEvents.poll();
    Long event = spare != null ? spare : device.takeEvent();
    try {
      driver.recordEvent(event, handle);
    } catch (RuntimeException | Error e) {
      spareEvents.add(event);
      throw e;
    }
    Marker fresh = markers.add(event, position, () -> recycle(event));
    last = fresh;
    repeats++;
    behindDefault = false;
    return fresh;
  }

  private void recycle(Long event) {
    spareEvents.add(event);
    if (retired) {
      device.takeBackEvents(spareEvents);
    }
  }

  /** If not, {@link #waitForBlockers} has to come first. */
  @Override
  public boolean follows(Timeline other, long wanted) {
    dependOn(other, wanted);
    return other == this || other.hasReached(wanted) || waits.isMet(other, wanted);
  }

  /** Notes that the work which is being added comes after another stream's, ended or not. */
  public void dependOn(Timeline other, long upTo) {
    ancestry.note(position, other, upTo);
  }

  /** Notes a wait for another stream that has been enqueued. */
  public void noteWait(Timeline other, long upTo) {
    waits.meet(other, upTo, Timeline::hasReached);
  }

  /**
   * Makes the stream wait, on the device, for the work that {@link #follows} has found missing.
   *
   * @return the streams whose locks or captures were in the way
   */
  public List<Timeline> waitForBlockers() {
    List<Timeline> busy = new ArrayList<>();
    waits
        .takeMissing()
        .forEach(
            (other, wanted) -> {
              if (!tryWaitFor(other, wanted)) {
                busy.add(other);
              }
            });
    return busy;
  }

  /** The other's lock is needed even if no event is: its work may still be on its way. */
  private boolean tryWaitFor(Timeline other, long wanted) {
    if (!other.lock.tryLock()) {
      return false;
    }
    try {
      if (other.hasReached(wanted)) {
        return true;
      } else if (other.retired) {
        other.confirmEnd();
        return true;
      } else if (other.isCaptured() || isCaptured()) {
        return other.probeLocked(wanted); // No wait may cross the edge of a capture.
      } else if (other.isDefault && other.device == device && blocking) {
        behindDefault = true; // The runtime orders these two; an event would hold up others.
        noteWait(other, other.position);
        return true;
      }
      Marker marker = other.covering(wanted);
      marker = marker != null ? marker : other.mark();
      driver.waitForEvent(handle, marker.event);
      noteWait(other, marker.position);
      return true;
    } finally {
      other.lock.unlock();
    }
  }

  /** Goes on with a new, blocking stream, behind the work of the old one. */
  public void makeBlocking(StreamPriority priority) {
    if (blocking || retired) {
      return;
    }
    long old = handle;
    long fresh = driver.createStream(true, priority);
    boolean busy = !isIdle();
    try {
      if (busy) {
        driver.waitForEvent(fresh, mark().event);
      }
    } catch (RuntimeException | Error e) {
      driver.destroyStream(fresh);
      throw e;
    }
    handle = fresh;
    blocking = true;
    driver.destroyStream(old);
    if (busy) {
      position++;
      mark(); // So that the stream has work, which the default one then waits for.
    }
  }

  /** The stream is about to be destroyed, so the runtime is asked no more. */
  public void retire() {
    retired = true;
    if (isIdle()) {
      markers.end();
    }
    markers.awaitQueryInProgress();
    device.takeBackEvents(spareEvents);
  }

  // Waiting.

  /** Returns once a call that began earlier has enqueued its work. */
  public void awaitCallInProgress() {
    lock.whileLocked(() -> {});
  }

  public void await(long wanted) {
    await(wanted, Deadline.NEVER);
  }

  /** Waits until the stream has come to a position. It may have been closed. */
  public boolean await(long wanted, Deadline deadline) {
    if (hasReached(wanted)) {
      return true;
    }
    long start = System.nanoTime();
    Marker marker = covering(wanted);
    while (marker == null) {
      if (!lock.lock(deadline)) {
        return false;
      }
      try {
        boolean captured = isCaptured();
        if (!lock.takeTurn(deadline)) {
          return false;
        } else if (hasReached(wanted) || (!captured && askWhileYoung(wanted, start, deadline))) {
          return true;
        }
        marker = covering(wanted);
        if (marker == null && !captured && !(deadline.isOver() && mayAsk())) {
          marker = mark();
        }
      } finally {
        lock.unlock();
      }
      if (marker == null) {
        if (deadline.isOver()) {
          return false;
        }
        CaptureDelay.pause(start);
      }
    }
    return markers.await(marker, start, deadline);
  }

  /** Spares a short wait its event, for as long as no other thread wants the stream. */
  private boolean askWhileYoung(long wanted, long start, Deadline deadline) {
    if (retired) {
      confirmEnd();
      return true;
    }
    while (position == wanted && mayAsk()) {
      if (ask()) {
        return true;
      } else if (deadline.isOver() || System.nanoTime() - start > Spin.BRIEF_NANOS) {
        break;
      }
    }
    return false;
  }

  /** For each query of the default stream, HIP enqueues a wait for the busy others. */
  private boolean mayAsk() {
    return !lock.isContended()
        && !markers.hasPending()
        && !behindDefault
        && (!isDefault || othersAreIdle.getAsBoolean());
  }

  private boolean ask() {
    boolean done = driver.isStreamDone(handle);
    if (done && !behindDefault) {
      markers.advanceTo(position);
    }
    return done;
  }

  /** A close whose wait failed has retired the stream. After a fault, this fails likewise. */
  private void confirmEnd() {
    driver.synchronize();
    markers.end();
  }

  /** As {@link #await}, but it never waits. After a false, the answer comes by itself. */
  boolean probe(long wanted) {
    if (!hasReached(wanted) && !lock.isHeldByCurrentThread() && lock.tryLock()) {
      try {
        return lock.takeTurn(AT_ONCE) && probeLocked(wanted);
      } finally {
        lock.unlock();
      }
    }
    return hasReached(wanted);
  }

  private boolean probeLocked(long wanted) {
    if (!retired
        && covering(wanted) == null
        && !isCaptured()
        && !(mayAsk() && ask())
        && !isDefault) {
      mark();
    }
    markers.poll();
    return hasReached(wanted);
  }

  /** Whether all work has ended, that of other libraries too. False if the stream is too busy. */
  public boolean isDone() {
    Deadline moment = Deadline.NEVER.atMostAMoment();
    if (!lock.lock(moment)) {
      return false;
    }
    try {
      return (retired || isCaptured()) ? isIdle() : (lock.takeTurn(moment) && ask());
    } finally {
      lock.unlock();
    }
  }

  /** Under the lock: waits until nothing need ask the runtime about the stream or its events. */
  public void settle() {
    await(position);
    Marker known = last;
    if (known != null) {
      markers.await(known, System.nanoTime(), Deadline.NEVER);
    }
  }

  /** Waits for the callbacks and downloads so far, which may write Java memory. */
  public void finishCallbacks() {
    long newest = callbacks.newest();
    if (newest != 0) {
      finish(newest, Deadline.NEVER);
    }
  }

  /** Waits for the work, the callbacks and the downloads up to a position. */
  public boolean finish(long wanted, Deadline deadline) {
    return await(wanted, deadline) && callbacks.finishUpTo(wanted, deadline);
  }

  private @Nullable Marker covering(long wanted) {
    Marker known = last;
    if (known == null || known.position < wanted || known.ended.isDone()) {
      return null;
    }
    return known.position == wanted ? known : markers.covering(wanted);
  }
}

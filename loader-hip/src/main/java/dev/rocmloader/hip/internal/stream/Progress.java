package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.hip.internal.driver.Driver;
import org.jspecify.annotations.Nullable;

/**
 * How far a stream has come, and the waits for it. Each call that enqueues work takes the next
 * position. The runtime is asked about the stream only under the stream's lock.
 */
final class Progress {
  /** So many milestones with none of our work between them would start to fill the stream. */
  private static final int REPEATS = 16;

  private static final int ASKS_PER_ROUND = 32;

  final Timeline timeline;

  private final WorkQueue queue;
  private final OpenDevice device;
  private final Driver driver;
  private final StreamLock lock;

  // Written under the lock. A reader without it sees all the work that happened before its read.
  private long position;
  private long era;

  private @Nullable Milestone last;
  private int repeats;
  private boolean retired;

  Progress(WorkQueue queue, StreamLock lock) {
    this.queue = queue;
    this.lock = lock;
    device = queue.device;
    driver = device.driver;
    timeline = new Timeline(device);
  }

  long position() {
    return position;
  }

  /** The {@link OpenDevice#era} of the latest work. */
  long era() {
    return era;
  }

  boolean isIdle() {
    return timeline.hasReached(position);
  }

  /** Under the lock: work is about to be enqueued. */
  void step() {
    position++;
    era = device.era();
    repeats = 0;
  }

  /** Under the lock: a position that stands for all that is on the stream now. */
  long end() {
    // Even an idle stream is asked once, which brings a fault to light.
    if (hasUncountedWork() || isIdle()) {
      position++;
    }
    return position;
  }

  /** Under the lock: a milestone to wait for first, if waits for uncounted work are piling up. */
  @Nullable Milestone crowded() {
    return repeats >= REPEATS && last != null && !last.ended.isDone() ? last : null;
  }

  /** The default stream stands for the others' work too. */
  private boolean hasUncountedWork() {
    return queue.handle == 0 || queue.isExposed();
  }

  /** Under the lock: a milestone at the current position. */
  Milestone mark() {
    if (last != null && last.position == position && !last.ended.isDone()) {
      return last;
    }
    long event = device.borrowEvent();
    try {
      driver.recordEvent(event, queue.handle);
    } catch (RuntimeException | Error e) {
      device.returnEvent(event);
      throw e;
    }
    Milestone fresh = new Milestone(event, position, () -> device.returnEvent(event));
    last = fresh;
    repeats++;
    timeline.add(fresh);
    return fresh;
  }

  /** Waits until the stream has come to a position. It may have been closed. */
  boolean reach(long wanted, Patience patience) {
    long start = System.nanoTime();
    Milestone milestone = null;
    while (milestone == null) {
      if (timeline.hasReached(wanted)) {
        return true;
      }
      if (!patience.lock(lock)) {
        return false;
      }
      boolean barred;
      try {
        milestone = covering(wanted);
        barred = milestone == null && isBarred();
        if (milestone == null && !barred) {
          if (timeline.hasReached(wanted) || (isCheapToAsk() && askRepeatedly(patience))) {
            return true;
          } else if (!isCheapToAsk()
              || position != wanted
              || lock.hasQueuedThreads()
              || timeline.hasPending()
              || System.nanoTime() - start > Spin.BRIEF_NANOS) {
            milestone = mark();
          } else if (patience.isOver()) {
            return false;
          }
        }
      } finally {
        lock.unlock();
      }
      if (barred) {
        device.whileWaiting(() -> driver.synchronizeStream(queue.handle));
        timeline.advanceTo(wanted);
      }
    }
    return timeline.await(milestone, start, patience);
  }

  /** The lock and the clock would take a third of each round, and delay the answer by that. */
  private boolean askRepeatedly(Patience patience) {
    int asks = patience.isEndless() && !device.needsTheProcessor() ? ASKS_PER_ROUND : 1;
    boolean done = ask();
    while (!done && --asks > 0 && !lock.hasQueuedThreads() && !timeline.hasPending()) {
      done = ask();
    }
    return done;
  }

  /** As {@link #reach}, but it never waits. After a false, the answer comes by itself. */
  boolean probe(long wanted) {
    if (!timeline.hasReached(wanted) && !lock.isHeldByCurrentThread() && lock.tryLock()) {
      try {
        // An event on the default stream would make the other streams wait for each other.
        if (covering(wanted) == null
            && !timeline.hasReached(wanted)
            && !isBarred()
            && isCheapToAsk()
            && !ask()
            && queue.handle != 0) {
          mark();
        }
      } finally {
        lock.unlock();
      }
      timeline.poll();
    }
    return timeline.hasReached(wanted);
  }

  /** As {@link #ask}, but false if the lock or a capture is in the way. */
  boolean askIfFree() {
    if (!lock.tryLock()) {
      return false;
    }
    try {
      return queue.recording == null && !isBarred() && ask();
    } finally {
      lock.unlock();
    }
  }

  /** Under the lock: asks the runtime whether the stream is idle. */
  boolean ask() {
    if (retired) {
      driver.synchronize(); // Its last wait failed, and this fails likewise.
    }
    boolean done = retired || driver.isStreamDone(queue.handle);
    if (done) {
      timeline.advanceTo(position);
    }
    return done;
  }

  /** Under the lock: waits until nothing need ask the runtime about the stream or its events. */
  void settle() {
    reach(position, Patience.ENDLESS);
    if (last != null) {
      timeline.await(last, System.nanoTime(), Patience.ENDLESS);
    }
  }

  /** Under the lock: the stream is about to be destroyed, so the runtime is asked no more. */
  void retire() {
    if (isIdle()) {
      timeline.end();
    }
    retired = true;
  }

  private @Nullable Milestone covering(long wanted) {
    if (last == null || last.position < wanted || last.ended.isDone()) {
      return null;
    }
    return last.position == wanted ? last : timeline.covering(wanted);
  }

  private boolean isBarred() {
    return queue.handle == 0 && device.gate.isWatched();
  }

  /** For each question about the default stream, HIP enqueues a wait for the busy others. */
  private boolean isCheapToAsk() {
    return queue.handle != 0 || device.isIdleBut(queue);
  }
}

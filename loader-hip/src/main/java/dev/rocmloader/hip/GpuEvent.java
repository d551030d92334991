package dev.rocmloader.hip;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hip.internal.stream.Event;
import dev.rocmloader.hip.internal.timeline.Deadline;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

/**
 * A point in a stream's work, set by {@link GpuStream#record}. One that was never recorded counts
 * as done.
 */
public final class GpuEvent implements AutoCloseable, NativeHandle {
  final Event event;

  GpuEvent(Event event) {
    this.event = event;
  }

  /**
   * Returns the {@code hipEvent_t} or {@code CUevent}, which other libraries may record or wait
   * for, outside a capture.
   */
  @Override
  public long handle() {
    return event.expose();
  }

  /** Returns whether the work has reached this point, without waiting. */
  public boolean isDone() {
    return event.isDone();
  }

  /** Waits until the work has reached this point. */
  public void synchronize() {
    event.synchronize();
  }

  /**
   * Waits as {@link #synchronize()} does, but an interrupt ends the wait. The work goes on.
   *
   * @throws InterruptedException if the thread is interrupted before or during the wait
   */
  public void await() throws InterruptedException {
    await(ChronoUnit.FOREVER.getDuration());
  }

  /**
   * Waits as {@link #await()} does, for a limited time.
   *
   * @return false if the time ran out first
   */
  public boolean await(Duration limit) throws InterruptedException {
    return Deadline.within(limit, event::await);
  }

  /**
   * Waits for both events, and returns the device's time from the other to this one. It is exact to
   * about a microsecond, so a very short span may come out as zero or less.
   */
  public Duration elapsedSince(GpuEvent start) {
    return event.elapsedSince(start.event);
  }

  /** Destroys the event. Waits that are already enqueued still hold. */
  @Override
  public void close() {
    event.close();
  }
}

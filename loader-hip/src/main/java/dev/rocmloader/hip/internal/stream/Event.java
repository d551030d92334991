package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.hip.internal.events.Span;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A native event, or inside a capture a mark of the {@link Recording}. */
public final class Event {
  private final OpenDevice device;
  private final Lifetime lifetime;

  /** A wait is for the record that it found, so a new one then takes another native event. */
  private final List<NativeEvent> slots = new ArrayList<>();

  private volatile NativeEvent current;
  private volatile boolean recorded;
  private volatile boolean exposed;
  private long waits;

  /** Where it was last recorded, if that was inside a capture. */
  private volatile Recording.@Nullable Mark mark;

  public Event(OpenDevice device) {
    this.device = device;
    current = new NativeEvent(device);
    slots.add(current);
    lifetime = new Lifetime(device, "event", this::destroy);
  }

  public void recordOn(WorkQueue queue) {
    queue.checkSameDevice(device, "event");
    List<Lifetime> earlierStreams = List.of();
    queue.enter();
    try {
      Recording recording = queue.recording;
      lifetime.use(queue);
      if (recording == null) {
        NativeEvent slot = current;
        earlierStreams = (slot.waits.hasPending() ? vacant() : slot).recordOn(queue);
      }
      if (recording != null || !recorded) {
        mark = recording == null ? null : recording.mark(queue);
        recorded = recording == null;
      }
    } finally {
      queue.exit();
    }
    earlierStreams.forEach(Lifetime::release);
  }

  /** Returns the native event, which then stays the same one, whoever records it. */
  public synchronized long expose() {
    lifetime.checkOpen();
    exposed = true;
    return current.handle;
  }

  private synchronized NativeEvent vacant() {
    if (exposed) {
      return current;
    }
    NativeEvent slot =
        slots.stream().filter(each -> !each.waits.hasPending()).findAny().orElse(null);
    if (slot == null) {
      slot = new NativeEvent(device);
      slots.add(slot);
    }
    current = slot;
    return slot;
  }

  /** Makes a stream wait. If the event is a mark, the stream joins its recording. */
  public void holdBack(WorkQueue queue) {
    queue.enter();
    try {
      lifetime.use(queue);
      Recording own = queue.recording;
      Recording.Mark place = mark;
      if (place == null && own == null) {
        current.holdBack(queue);
      } else if (place == null
          || !place.recording().isOwnThread()
          || (own != null && own != place.recording())) {
        throw new IllegalStateException(
            "A wait cannot cross the edge of a capture. Record the event in the same one.");
      } else {
        place.recording().await(queue, place);
      }
    } finally {
      queue.exit();
    }
  }

  public boolean isDone() {
    return device.faults.poll(this::isReached);
  }

  public void synchronize() {
    await(Patience.ENDLESS);
  }

  public boolean await(Patience patience) {
    long known = device.faults.known();
    Span span = Span.waiting(device.ordinal(), "event");
    boolean done = lifetime.call(() -> current.isDone() || park(patience));
    span.end();
    if (done) {
      device.faults.throwAnySince(known);
    }
    return done;
  }

  private boolean park(Patience patience) {
    NativeEvent slot;
    Milestone milestone;
    synchronized (this) {
      slot = current;
      lifetime.retain();
      milestone = new Milestone(slot.handle, ++waits, lifetime::release);
      slot.waits.add(milestone);
    }
    try {
      return slot.waits.await(milestone, milestone.born, patience);
    } finally {
      milestone.abandoned = true;
    }
  }

  public Duration elapsedSince(Event start) {
    if (start.device != device) {
      throw new IllegalArgumentException("The events belong to different devices.");
    }
    start.synchronize();
    synchronize();
    if (!(start.recorded || start.exposed) || !(recorded || exposed)) {
      throw new IllegalStateException("Both events must have been recorded, outside a capture.");
    }
    float millis =
        start.lifetime.call(
            () ->
                lifetime.call(
                    () -> device.driver.elapsedMillis(start.current.handle, current.handle)));
    return Duration.ofNanos(Math.round(millis * 1e6));
  }

  /** Counts the device as hung until this event is reached. It must not be closed afterwards. */
  public void giveUp() {
    device.stuckUntil(this::isReached);
  }

  public void close() {
    if (lifetime.markClosed() && !device.isStuck()) {
      lifetime.awaitCallsInProgress();
      lifetime.release();
    }
  }

  private void destroy() {
    slots.forEach(NativeEvent::destroy);
  }

  private boolean isReached() {
    return lifetime.call(() -> current.isDone());
  }
}

package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.threads.Background;
import dev.rocmloader.hip.internal.timeline.Deadline;
import dev.rocmloader.hip.internal.timeline.Marker;
import dev.rocmloader.hsa.internal.launch.KernelFaults;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A native event, or inside a capture a mark of that. */
public final class Event {
  private final OpenDevice device;
  private final Lifetime lifetime;

  /** A wait is for the record that it found, so a new one then takes another native event. */
  private final List<NativeEvent> slots = new CopyOnWriteArrayList<>();

  private volatile NativeEvent current;
  private volatile boolean recorded;
  private long waits;

  /** Where it was last recorded, if that was inside a capture. */
  private volatile Capture.@Nullable Mark mark;

  public Event(OpenDevice device) {
    this(device, true);
  }

  private Event(OpenDevice device, boolean forTheUser) {
    this.device = device;
    current = new NativeEvent(device);
    slots.add(current);
    List<NativeEvent> all = slots;
    Runnable destroy = () -> all.forEach(NativeEvent::destroy);
    lifetime =
        forTheUser
            ? Lifetime.collectable(device, "event", destroy, () -> Background.FEW.execute(destroy))
            : new Lifetime(device, "event", destroy);
  }

  /** Makes a stream's later work wait for the work that another has so far. */
  public static void order(DeviceStream first, DeviceStream then) {
    Event event = new Event(first.device, false);
    try {
      event.recordOn(first);
      event.holdBack(then);
    } finally {
      event.close();
    }
  }

  public void recordOn(DeviceStream stream) {
    stream.checkSameDevice(device, "event");
    lifetime.acquire();
    try {
      List<Lifetime> earlierStreams = List.of();
      stream.enterForEvent();
      try {
        Capture capture = stream.capture();
        if (capture == null) {
          NativeEvent slot = current;
          earlierStreams = (slot.waits.hasPending() ? vacant() : slot).recordOn(stream);
        }
        if (capture != null || !recorded) {
          mark = capture == null ? null : capture.mark(stream);
          recorded = capture == null;
        }
      } finally {
        stream.exit();
      }
      earlierStreams.forEach(Lifetime::release);
    } finally {
      lifetime.release();
    }
  }

  /** Returns the native event, which then stays the same one, whoever records it. */
  public long expose() {
    lifetime.expose();
    synchronized (this) {
      current.exposed = true;
      return current.handle;
    }
  }

  private synchronized NativeEvent vacant() {
    if (current.exposed) {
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

  /** Makes a stream wait. If the event is a mark, the stream joins its capture. */
  public void holdBack(DeviceStream stream) {
    lifetime.acquire();
    try {
      stream.enterForEvent();
      try {
        holdBackEntered(stream);
      } finally {
        stream.exit();
      }
    } finally {
      lifetime.release();
    }
  }

  private void holdBackEntered(DeviceStream stream) {
    Capture own = stream.capture();
    Capture.Mark place = mark;
    if (place == null && own == null) {
      current.holdBack(stream);
    } else if (place == null
        || !place.capture().isOwnThread()
        || (own != null && own != place.capture())) {
      throw new IllegalStateException(
          "A wait cannot cross the edge of a capture. Record the event in the same one.");
    } else {
      place.holdBack(stream);
    }
  }

  public boolean isDone() {
    KernelFaults.Wait wait = device.faults.begin();
    boolean done = isReached();
    if (done) {
      current.throwFaults(wait);
    }
    return done;
  }

  public void synchronize() {
    await(Deadline.NEVER);
  }

  public boolean await(Deadline deadline) {
    KernelFaults.Wait wait = device.faults.begin();
    Span span = Span.waiting(device.ordinal(), "event");
    boolean done = lifetime.call(() -> current.isDone() || park(deadline));
    span.end();
    if (done) {
      current.throwFaults(wait);
    }
    return done;
  }

  private boolean park(Deadline deadline) {
    NativeEvent slot;
    Marker marker;
    synchronized (this) {
      slot = current;
      lifetime.retain();
      marker = slot.waits.add(slot.handle, ++waits, lifetime::release);
    }
    boolean done = slot.waits.awaitOwn(marker, deadline);
    if (done) {
      slot.isDone(); // Asking the event also tells its stream how far it has come.
    }
    return done;
  }

  public Duration elapsedSince(Event start) {
    if (start.device != device) {
      throw new IllegalArgumentException("The events belong to different devices.");
    }
    start.synchronize();
    synchronize();
    if (!start.mayHaveATime() || !mayHaveATime()) {
      throw new IllegalStateException("Both events must have been recorded, outside a capture.");
    }
    float millis =
        start.lifetime.call(
            () ->
                lifetime.call(
                    () -> device.driver.elapsedMillis(start.current.handle, current.handle)));
    return Duration.ofNanos(Math.round(millis * 1e6));
  }

  private boolean mayHaveATime() {
    return recorded || current.exposed;
  }

  /** Counts the device as hung until this event is reached. It must not be closed afterwards. */
  public void giveUp() {
    lifetime.pin();
    device.state.hungUntil(this::isReached);
  }

  public void close() {
    if (!lifetime.markClosed()) {
      return;
    } else if (device.state.isHung()) {
      lifetime.leak();
    } else {
      lifetime.release();
    }
  }

  private boolean isReached() {
    return lifetime.call(() -> current.isDone());
  }
}

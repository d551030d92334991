package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.hip.internal.timeline.MarkerQueue;
import dev.rocmloader.hip.internal.timeline.Timeline;
import dev.rocmloader.hsa.internal.launch.KernelFaults;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * An event of the runtime, which keeps the stream that it was recorded on from being destroyed. HIP
 * reads and even writes that stream in calls about the event, whether it still exists or not.
 */
final class NativeEvent {
  /** Where one record put it. */
  private static final class Place {
    final Timeline timeline;
    final long position;

    Place(Timeline timeline, long position) {
      this.timeline = timeline;
      this.position = position;
    }
  }

  final long handle;

  /** The waits that are parked on it. */
  final MarkerQueue waits;

  /** Whether another library may record it too. */
  volatile boolean exposed;

  private final OpenDevice device;
  private final AtomicInteger calls = new AtomicInteger();

  /** Held over a record, so that the last one is known. It guards {@link #streams}. */
  private final Lock recording = new ReentrantLock();

  /** That of the last record, and earlier ones that a call in progress may have seen. */
  private final List<Lifetime> streams = new ArrayList<>();

  private volatile @Nullable Place place;

  NativeEvent(OpenDevice device) {
    this.device = device;
    handle = device.driver.createEvent(true);
    waits = new MarkerQueue(device.state.poller, this::isOfACapturedStream);
  }

  /** Under the stream's lock. Returns the streams to release once that is unlocked. */
  List<Lifetime> recordOn(DeviceStream stream) {
    recording.lock();
    try {
      device.driver.recordEvent(handle, stream.handle());
      place = new Place(stream.timeline, stream.timeline.position());
      if (!streams.contains(stream.lifetime)) {
        stream.lifetime.retain();
        streams.add(stream.lifetime);
      }
      if (streams.size() == 1 || calls.get() > 0 || waits.hasPending()) {
        return List.of();
      }
      List<Lifetime> earlier = streams.stream().filter(each -> each != stream.lifetime).toList();
      streams.removeAll(earlier);
      return earlier;
    } finally {
      recording.unlock();
    }
  }

  /** Under the stream's lock. */
  void holdBack(DeviceStream stream) {
    Place known = ownPlace();
    if (known != null) {
      stream.timeline.dependOn(known.timeline, known.position);
      if (known.timeline.hasReached(known.position)) {
        return;
      }
    }
    calls.incrementAndGet();
    try {
      stream.device.driver.waitForEvent(stream.handle(), handle);
    } finally {
      calls.decrementAndGet();
    }
    // A record that came meanwhile may be at any position.
    if (known != null && known == settledPlace()) {
      stream.timeline.noteWait(known.timeline, known.position);
    }
  }

  /** Also tells its stream, whose buffers then need no wait. */
  boolean isDone() {
    Place known = ownPlace();
    if (known != null && isOfACapturedStream()) {
      return known.timeline.hasReached(known.position);
    }
    boolean done;
    calls.incrementAndGet();
    try {
      done = device.driver.isEventDone(handle);
    } finally {
      calls.decrementAndGet();
    }
    if (done && known != null && known == settledPlace()) {
      known.timeline.noteReached(known.position);
    }
    return done;
  }

  void throwFaults(KernelFaults.Wait wait) {
    Place known = ownPlace();
    if (known != null) {
      known.timeline.throwFaults(wait, known.position);
    } else if (exposed) {
      device.faults.throwAny(wait, KernelFaults.DEVICE);
    }
  }

  private @Nullable Place ownPlace() {
    return exposed ? null : place;
  }

  /** Null while a record is under way. */
  private @Nullable Place settledPlace() {
    if (!recording.tryLock()) {
      return null;
    }
    try {
      return ownPlace();
    } finally {
      recording.unlock();
    }
  }

  private boolean isOfACapturedStream() {
    Place known = place;
    return known != null && known.timeline.isExposed() && known.timeline.isCaptured();
  }

  /** No other call may be in progress. */
  void destroy() {
    try {
      device.driver.destroyEvent(handle);
    } finally {
      streams.forEach(Lifetime::release);
    }
  }
}

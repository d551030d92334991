package dev.rocmloader.hip.internal.stream;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * An event of the runtime, which keeps the stream that it was recorded on from being destroyed. HIP
 * reads and even writes that stream in calls about the event, whether it still exists or not.
 */
final class NativeEvent {
  final long handle;

  /** The waits that are parked on it. */
  final Timeline waits;

  private final OpenDevice device;
  private final AtomicInteger calls = new AtomicInteger();

  /** Held over a record, so that the last one is known. It guards {@link #streams}. */
  private final Lock recording = new ReentrantLock();

  /** That of the last record, and earlier ones that a call in progress may have seen. */
  private final List<Lifetime> streams = new ArrayList<>();

  NativeEvent(OpenDevice device) {
    this.device = device;
    handle = device.driver.createEvent(true);
    waits = new Timeline(device);
  }

  /** Under the stream's lock. Returns the streams to release once that is unlocked. */
  List<Lifetime> recordOn(WorkQueue queue) {
    recording.lock();
    try {
      device.driver.recordEvent(handle, queue.handle);
      if (!streams.contains(queue.lifetime)) {
        queue.lifetime.retain();
        streams.add(queue.lifetime);
      }
      if (streams.size() == 1 || calls.get() > 0 || waits.hasPending()) {
        return List.of();
      }
      List<Lifetime> earlier = streams.stream().filter(each -> each != queue.lifetime).toList();
      streams.removeAll(earlier);
      return earlier;
    } finally {
      recording.unlock();
    }
  }

  void holdBack(WorkQueue queue) {
    calls.incrementAndGet();
    try {
      queue.device.driver.waitForEvent(queue.handle, handle);
    } finally {
      calls.decrementAndGet();
    }
  }

  boolean isDone() {
    calls.incrementAndGet();
    try {
      return device.driver.isEventDone(handle);
    } finally {
      calls.decrementAndGet();
    }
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

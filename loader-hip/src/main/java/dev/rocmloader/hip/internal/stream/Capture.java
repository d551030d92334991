package dev.rocmloader.hip.internal.stream;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** What records a stream's work for a graph, as far as streams and events need to know it. */
public interface Capture {
  /** Those in progress, on any device. */
  List<Capture> ACTIVE = new CopyOnWriteArrayList<>();

  /** The innermost capture whose action this thread is running. */
  static @Nullable Capture current() {
    Capture innermost = null;
    if (!ACTIVE.isEmpty()) {
      for (Capture capture : ACTIVE) {
        innermost = capture.isOwnThread() ? capture : innermost;
      }
    }
    return innermost;
  }

  /** A point in a capture, for which its other streams can wait. */
  interface Mark {
    Capture capture();

    /** Under the stream's lock: makes it wait, and join the capture. */
    void holdBack(DeviceStream stream);
  }

  /** The stream that the capture began on. */
  DeviceStream origin();

  /** False on every thread once the capture has ended. */
  boolean isOwnThread();

  // These are called under the lock of a stream that has joined.

  Mark mark(DeviceStream stream);

  /** Another library is about to get the stream's handle. */
  void expose(DeviceStream stream);

  /** The stream is being closed. */
  void release(DeviceStream stream);
}

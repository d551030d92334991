package dev.rocmloader.hip.internal.graph;

import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.timeline.Timeline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The runtime's capture of a stream whose handle another library may have. Our own work is recorded
 * in Java, so whatever the runtime catches here is that library's. The stream's lock guards it.
 */
final class NativeCapture {
  private final Timeline stream;
  private final Timeline defaultStream;
  private final Driver driver;
  private final List<Long> caught = new ArrayList<>();
  private boolean active;
  private @Nullable IllegalStateException failure;

  NativeCapture(DeviceStream captured) {
    stream = captured.timeline;
    defaultStream = captured.device.timelines.defaultTimeline;
    driver = captured.device.driver;
    if (stream.isDefault || !driver.capturesLaunches()) {
      throw new IllegalStateException(
          "The handle of this stream has been taken, and a capture would miss work that another"
              + " library puts on it: "
              + (stream.isDefault
                  ? "no runtime captures the default stream. Capture a new stream"
                  : "this runtime cannot capture all kernels. Use ROCm 6 or later, or capture a"
                      + " stream whose handle() was never called")
              + "; the graph can then run on any stream.");
    }
  }

  /** With the default stream's lock, under which its users look for a capture in their way. */
  void start() {
    defaultStream.lock.whileLocked(
        () -> {
          if (!defaultStream.isIdle() && !defaultStream.isCaptured()) {
            defaultStream.mark(); // An event lets others wait for it during the capture.
          }
          try {
            driver.beginCapture(stream.handle());
            active = true;
          } catch (GpuException e) {
            fail("the runtime could not start to capture the stream", e);
          }
        });
  }

  void stop() {
    if (!active) {
      return;
    }
    boolean keep = mayHaveWork();
    active = false;
    try {
      long graph = driver.endCapture(stream.handle());
      if (keep) {
        caught.add(graph);
      } else {
        driver.destroyGraph(graph);
      }
    } catch (GpuException e) {
      fail("a call was made that no graph can hold, such as a wait for the stream", e);
    }
  }

  /** Hands over the graphs of the work since the last call, in order. */
  List<Long> take() {
    if (active && mayHaveWork()) {
      stop();
      start();
    }
    List<Long> graphs = List.copyOf(caught);
    caught.clear();
    return graphs;
  }

  /** Throws if work may have been lost. */
  void throwFailure() {
    if (failure != null) {
      throw failure;
    }
  }

  void fail(String because, @Nullable GpuException cause) {
    if (failure == null) {
      failure =
          new IllegalStateException(
              "The capture of a stream that other libraries may use failed, because %s."
                  .formatted(because),
              cause);
    }
  }

  private boolean mayHaveWork() {
    try {
      return driver.captureFrontier(stream.handle()).length > 0;
    } catch (GpuException spoilt) {
      return true; // Ending the capture says what is wrong.
    }
  }
}

package dev.rocmloader.hip.internal.copy;

import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.driver.Box;
import dev.rocmloader.hip.internal.driver.Boxes;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.memory.Uncapturable;
import dev.rocmloader.hip.internal.relay.Relay;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Picks the way for work on buffers: one call of the runtime, or a {@link Relay}. */
final class Routes {
  private Routes() {}

  /** With no lock: returns what enqueues a copy between two boxes of addresses. */
  static LongConsumer copy(Region target, Box to, Region source, Box from, DeviceStream stream) {
    OpenDevice near = stream.device;
    boolean sourceIsFar = !source.isOnHost() && source.device() != near;
    OpenDevice far = sourceIsFar ? source.device() : target.isOnHost() ? near : target.device();
    if (to.bytes() > 0 && far != near && !near.driver.copiesWith(far.driver)) {
      if (isCapturedByAnother(stream)) {
        throw new IllegalStateException(
            "Another library is capturing the stream, and its graph cannot hold a copy between GPUs that have no link.");
      }
      Relay relay = relay(stream, far);
      return source.isOnHost() || target.isOnHost()
          ? (Uncapturable) handle -> relay.copyFar(to, from, handle)
          : (Uncapturable) handle -> relay.copy(to, from, sourceIsFar, handle);
    }
    Relay relay = to.bytes() > 0 && source.isOnHost() && target.isOnHost() ? onHost(stream) : null;
    if (relay != null) {
      return (Uncapturable) handle -> relay.copy(to, from, false, handle);
    }
    Driver driver = near.driver;
    return handle -> Boxes.copy(driver, to, from, handle);
  }

  /** With no lock: returns what enqueues a fill, or null if the driver's own will do. */
  static @Nullable LongConsumer fill(Region target, int width, int value, DeviceStream stream) {
    boolean waits =
        target.isOnHost() && target.size > 0 && !stream.device.driver.fillsHostMemoryLater();
    Relay relay = waits ? onHost(stream) : null;
    if (relay == null) {
      return null;
    }
    long address = target.copyAddress;
    long bytes = target.size;
    return (Uncapturable) handle -> relay.fill(address, width, value, bytes, handle);
  }

  /**
   * For work within the host's memory, which a runtime does only after waiting for the stream. Null
   * if there can be no relay: that wait is then the lesser evil.
   */
  static @Nullable Relay onHost(DeviceStream stream) {
    try {
      return isCapturedByAnother(stream) ? null : relay(stream, stream.device);
    } catch (GpuException e) {
      if (e.isOutOfMemory()) {
        return null;
      }
      throw e;
    }
  }

  private static boolean isCapturedByAnother(DeviceStream stream) {
    return stream.capture() == null && stream.timeline.isExposed() && stream.timeline.isCaptured();
  }

  private static Relay relay(DeviceStream stream, OpenDevice far) {
    return far.withRoom(() -> stream.device.relays.to(far.driver, stream.timeline));
  }
}

package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.hip.internal.memory.Access;
import dev.rocmloader.hip.internal.memory.Operands;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.Capture;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.threads.Carriers;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The calls of other libraries on our streams and buffers: their device, and their order. */
public final class ForeignCalls {
  /** The stream of the {@code enqueue} whose action this thread is running. */
  private static final ThreadLocal<@Nullable DeviceStream> ENQUEUING = new ThreadLocal<>();

  private ForeignCalls() {}

  /** No lock is held meanwhile, as the action may use the library. */
  public static void enqueue(DeviceStream stream, LongConsumer action) {
    Operands.ofCode().enter(stream);
    stream.exit();
    long handle = stream.expose();
    stream.runForeign(() -> onDevice(stream, () -> action.accept(handle)));
  }

  private static void onDevice(DeviceStream stream, Runnable action) {
    Carriers.onOneThread(
        () -> {
          DeviceStream outer = ENQUEUING.get();
          ENQUEUING.set(stream);
          try {
            stream.device.driver.whileCurrent(action);
          } finally {
            if (outer == null) {
              ENQUEUING.remove();
            } else {
              ENQUEUING.set(outer);
            }
          }
        });
  }

  /**
   * Makes a call of a bound function. It may write each buffer, and is taken to work on the stream
   * that it is given, or else on that of the enclosing enqueue or capture. Failing those, it counts
   * as work on the default stream, which follows and precedes that of any other.
   *
   * @param home the default stream of the first buffer's device, or of the given stream's
   */
  public static void call(
      @Nullable DeviceStream given, List<Region> buffers, DeviceStream home, Runnable call) {
    DeviceStream enclosing = ENQUEUING.get();
    Capture capture = Capture.current();
    DeviceStream known = given != null ? given : enclosing;
    DeviceStream stream = known != null ? known : capture != null ? capture.origin() : home;
    Operands operands = Operands.ofCode();
    for (Region buffer : buffers) {
      if (known == null || buffer.isNew()) {
        buffer.expose(); // The library may use a stream that waits for none of ours.
      } else {
        buffer.exposeInOrder();
      }
      operands.add(buffer, Access.WRITE);
    }
    if (!operands.isEmpty()) {
      operands.submit(stream, handle -> {});
    }
    try {
      stream.runForeign(stream == enclosing ? call : () -> onDevice(stream, call));
    } finally {
      noteEnd(operands, stream);
    }
  }

  /** The first note put the library's work behind ours. This one puts later work behind it. */
  private static void noteEnd(Operands operands, DeviceStream stream) {
    try {
      if (!operands.isEmpty()) {
        // The default stream orders the other streams only once it has work of its own.
        boolean tie = stream.timeline.isDefault && stream.capture() == null;
        operands.submit(stream, tie ? handle -> stream.timeline.mark() : handle -> {});
      }
    } catch (IllegalStateException closedMeanwhile) {
      Log.debug("A buffer or stream was closed during another library's call", closedMeanwhile);
    }
  }
}

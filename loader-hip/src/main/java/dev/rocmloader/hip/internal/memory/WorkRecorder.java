package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.hip.internal.stream.Capture;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Lifetime;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A capture, as the work on buffers sees it. */
public interface WorkRecorder extends Capture {
  /**
   * Under the stream's lock: adds work to the graph.
   *
   * @param work enqueues it on a stream of the runtime
   * @param code the module that it needs, if any
   */
  void add(DeviceStream stream, LongConsumer work, List<BufferUse> uses, @Nullable Lifetime code);
}

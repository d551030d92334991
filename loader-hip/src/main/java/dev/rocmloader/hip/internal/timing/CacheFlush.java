package dev.rocmloader.hip.internal.timing;

import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.internal.compile.Pipeline;
import dev.rocmloader.hip.internal.compile.SourceText;
import dev.rocmloader.hip.internal.compile.UserSource;
import dev.rocmloader.hip.internal.copy.BufferCopies;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.launch.Handles;
import dev.rocmloader.hip.internal.launch.LoadedCode;
import dev.rocmloader.hip.internal.launch.PreparedLaunch;
import dev.rocmloader.hip.internal.memory.DeviceMemory;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.platform.Backends;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hsa.internal.launch.OpenedCode;
import dev.rocmloader.hsa.internal.launch.Shape;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a device's caches cold, so that a timed kernel finds nothing of its last run. */
public final class CacheFlush {
  /** Enough blocks that every compute unit runs some. */
  private static final int BLOCKS_PER_UNIT = 60;

  private final Region overwritten;
  private @Nullable LoadedCode code;
  private @Nullable PreparedLaunch invalidate;

  public CacheFlush(DeviceMemory memory) {
    DeviceFacts facts = memory.device.driver.facts();
    String statements = Backends.of(NativeRuntime.get()).instructionCacheFlush();
    if (!statements.isEmpty()) {
      String text = "extern \"C\" __global__ void flush_instructions() {" + statements + "}";
      UserSource source =
          new UserSource("source.hip", SourceText.of(text), null, Map.of(), List.of());
      byte[] binary = Pipeline.one(source, facts.arch().target(), List.of()).code();
      code =
          new LoadedCode(
              memory,
              OpenedCode.of(
                  memory.device.driver.facts().arch().target(),
                  LoadedCode.loader(memory.device),
                  binary),
              Handles.NONE);
      long blocks = (long) BLOCKS_PER_UNIT * facts.arch().computeUnits();
      Shape shape = Shape.of(blocks, 1, 1, false).withWaves(1);
      invalidate = code.kernel("flush_instructions").prepare(shape, new Object[0]);
    }
    // A fifth more than the largest cache, as its replacement is not strictly by age.
    long largest = Math.max(facts.l2Cache(), facts.arch().lastLevelCache());
    overwritten = memory.allocate((largest * 6 / 5) & -4, false, null);
  }

  void run(DeviceStream stream) {
    BufferCopies.fill(overwritten, Integer.BYTES, 0, stream);
    if (invalidate != null) {
      invalidate.run(stream);
    }
  }

  public void close() {
    overwritten.close();
    if (code != null) {
      code.close();
    }
  }
}

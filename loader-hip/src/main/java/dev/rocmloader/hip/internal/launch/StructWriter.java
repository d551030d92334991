package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.struct.Layout;
import dev.rocmloader.hip.internal.struct.Struct;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes structs for one launch at a time, and reports the buffers that they point to. */
final class StructWriter implements Layout.Addresses {
  /** For an argument that is no record. */
  static final StructWriter NONE = new StructWriter(buffer -> {});

  private final Consumer<Region> used;
  private @Nullable ArgumentLayout layout;
  private int index;

  StructWriter(Consumer<Region> used) {
    this.used = used;
  }

  void write(ArgumentLayout arguments, ByteBuffer block, int argument, Record value) {
    layout = arguments;
    index = argument;
    Struct struct = Struct.of(value.getClass());
    try {
      struct.write(block, arguments.structOffset(argument, struct), value, this);
    } finally {
      layout = null;
    }
  }

  @Override
  public long of(NativeHandle target, int at) {
    return Objects.requireNonNull(layout).address(index, target, used);
  }
}

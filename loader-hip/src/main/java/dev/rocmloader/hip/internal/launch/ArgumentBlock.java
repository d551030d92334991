package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Native memory for a launch's arguments. It must stay reachable until the call has returned. */
public final class ArgumentBlock {
  private final ByteBuffer bytes;
  private final long address;
  private int @Nullable [] linked;

  public ArgumentBlock(ByteBuffer bytes, long address) {
    this.bytes = bytes;
    this.address = address;
  }

  public static ArgumentBlock allocate(int size) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(Math.max(size, 1)).order(ByteOrder.nativeOrder());
    return new ArgumentBlock(bytes, LocalProcess.get().addressOf(bytes));
  }

  public ByteBuffer bytes() {
    return bytes;
  }

  public long address() {
    return address;
  }

  /** Starts the block with a pointer to each offset. A repeated launch finds them in place. */
  public void link(int[] offsets) {
    if (linked != offsets) {
      for (int i = 0; i < offsets.length; i++) {
        bytes.putLong(i * Long.BYTES, address + offsets[i]);
      }
      linked = offsets;
    }
  }
}

package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.memory.DeviceMemory;

/**
 * A device's memory for {@link DeviceBuffer}s. It keeps that of closed buffers for later ones, up
 * to a limit, and gives it all back to the runtime before an allocation fails.
 */
public final class MemoryPool {
  private final DeviceMemory memory;

  MemoryPool(DeviceMemory memory) {
    this.memory = memory;
  }

  /** Returns the sum of the sizes of the buffers that have been allocated and not yet freed. */
  public long bytesInUse() {
    return memory.pool.bytesInUse();
  }

  /** Returns how many buffers have been allocated and not yet freed. */
  public long buffersInUse() {
    return memory.pool.buffersInUse();
  }

  /**
   * Returns the bytes that no buffer has, and that the runtime has not got back. The runtime frees
   * only on an idle device, so until then they can exceed the limit.
   */
  public long bytesHeld() {
    return memory.pool.held();
  }

  /** Returns how many bytes it may keep. The setting {@code pool} gives the first value. */
  public long limit() {
    return memory.pool.limit();
  }

  /** Sets how many bytes it may keep. Zero turns it off. */
  public void setLimit(long bytes) {
    memory.pool.setLimit(bytes);
  }

  /**
   * Gives the bytes that it holds back to the runtime, as for another library. If there are any,
   * that waits for the device.
   */
  public void trim() {
    memory.pool.trim();
  }

  @Override
  public String toString() {
    return String.format(
        "MemoryPool[device %s, %s bytes in %s buffers, %s held]",
        memory.device.ordinal(), bytesInUse(), buffersInUse(), bytesHeld());
  }
}

package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.memory.Region;
import java.nio.ByteBuffer;

/** Memory that both the host and a device can address: pinned, registered or managed. */
public final class HostBuffer extends GpuBuffer {
  HostBuffer(Device device, Region region) {
    super(device, region);
  }

  /**
   * Returns the memory itself, in the machine's byte order. The view is safe to touch even after
   * the close, which then frees the memory only once the view has been collected.
   *
   * @throws IllegalStateException above 2 GiB; take slices of such a buffer
   */
  public ByteBuffer asByteBuffer() {
    return region.view();
  }

  @Override
  public HostBuffer slice(long offset, long bytes) {
    return new HostBuffer(device(), region.slice(offset, bytes));
  }

  @Override
  public HostBuffer unordered() {
    return new HostBuffer(device(), region.unordered());
  }

  @Override
  public HostBuffer untyped() {
    return new HostBuffer(device(), region.untyped());
  }
}

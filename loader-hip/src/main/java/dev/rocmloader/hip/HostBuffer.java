package dev.rocmloader.hip;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Memory that both the host and a device can address: pinned, registered or managed. */
public final class HostBuffer extends GpuBuffer {
  /** Makes a buffer over part of the memory. */
  interface Views {
    ByteBuffer of(long offset, int size);
  }

  private final Views views;

  HostBuffer(Resource memory, long address, long host, long size, Views views, Runnable close) {
    super(memory, address, host, size, close);
    this.views = views;
  }

  /**
   * Returns the memory itself, in the machine's byte order. The view is safe to touch even after
   * the close, which then frees the memory only once the view has been collected.
   *
   * @throws IllegalStateException above 2 GiB; take slices of such a buffer
   */
  public ByteBuffer asByteBuffer() {
    memory.checkOpen();
    if (size() > Integer.MAX_VALUE - 8) {
      throw new IllegalStateException(this + " is too large for a ByteBuffer. Take slices of it.");
    }
    return views.of(0, (int) size()).order(ByteOrder.nativeOrder());
  }

  @Override
  public HostBuffer slice(long offset, long bytes) {
    checkSlice(offset, bytes);
    Views shifted = (start, size) -> views.of(offset + start, size);
    return new HostBuffer(memory, address + offset, copyAddress + offset, bytes, shifted, () -> {});
  }
}

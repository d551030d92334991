package dev.rocmloader.hsa;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hsa.internal.struct.ByteOrders;
import dev.rocmloader.hsa.internal.work.HsaRegion;
import java.nio.ByteBuffer;

/**
 * Memory from a {@link MemoryPool}, a slice of that, or a variable of an {@link HsaExecutable}.
 *
 * <p>A copy first waits for the dispatches that were given any of its bytes, on whichever queue,
 * and returns when it is done. It throws what a wait for their queue would. A {@link ByteBuffer}
 * must be little-endian.
 */
public final class HsaBuffer implements AutoCloseable, NativeHandle {
  final HsaRegion region;

  private final Agent agent;

  HsaBuffer(Agent agent, HsaRegion region) {
    this.agent = agent;
    this.region = region;
  }

  /** Returns the agent whose memory this is. */
  public Agent agent() {
    return agent;
  }

  /** Returns the size in bytes. */
  public long size() {
    return region.size();
  }

  /** Returns the address, for a struct or another library. It is valid until the close. */
  public long address() {
    return region.address();
  }

  /** Returns the {@link #address}, so that the buffer can be a member of a record. */
  @Override
  public long handle() {
    return address();
  }

  /**
   * Returns a part of this buffer, which ends with it. Closing a slice does nothing.
   *
   * @throws IndexOutOfBoundsException if it does not fit
   */
  public HsaBuffer slice(long offset, long bytes) {
    return new HsaBuffer(agent, region.slice(offset, bytes));
  }

  /**
   * Lets another GPU's kernels use the whole allocation. Every GPU can use the host's memory
   * already.
   *
   * @throws IllegalArgumentException if that agent is no GPU, or has no link to this memory
   */
  public void allowAccess(Agent gpu) {
    region.allow(gpu.open());
  }

  /**
   * Returns the memory itself, in the machine's byte order. The view is safe to touch even after
   * the close, which then frees the memory only once the view has been collected.
   *
   * @throws IllegalStateException if this is a GPU's memory, or larger than 2 GiB
   */
  public ByteBuffer asByteBuffer() {
    return region.view();
  }

  /** Copies the remaining bytes to the start of this buffer. The position stays as it is. */
  public void upload(ByteBuffer source) {
    region.upload(ByteOrders.checked(source));
  }

  /** Fills the remaining bytes from the start of this buffer. The position stays as it is. */
  public void download(ByteBuffer target) {
    region.download(ByteOrders.checked(target));
  }

  /** Copies all of another buffer, of any agent, to the start of this one. */
  public void copyFrom(HsaBuffer source) {
    region.copyFrom(source.region);
  }

  /** Returns at once, and frees the memory after the work so far. Closing again does nothing. */
  @Override
  public void close() {
    region.close();
  }

  @Override
  public String toString() {
    return region.toString();
  }
}

package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.hsa.internal.lifetime.HsaLifetime;
import java.nio.ByteBuffer;

/** A range of an allocation. */
@SuppressWarnings("try") // A hold is only there to be closed.
public final class HsaRegion {
  final PoolAllocation allocation;
  final long address;

  private final long size;
  final boolean owns;

  HsaRegion(PoolAllocation allocation, long address, long size, boolean owns) {
    this.allocation = allocation;
    this.address = address;
    this.size = size;
    this.owns = owns;
  }

  public static HsaRegion allocate(OpenAgent owner, long pool, long poolSize, long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("Cannot allocate " + bytes + " bytes.");
    }
    String asked = "Cannot allocate " + bytes + " bytes on the " + owner + ": ";
    // HSA rounds the size up without looking for an overflow.
    if (bytes > poolSize) {
      throw new HsaException(
          asked + "the pool has " + poolSize + " in all.",
          WorkApi.HSA_STATUS_ERROR_INVALID_ALLOCATION);
    }
    Engine engine = owner.engine;
    try (HsaLifetime.Hold turn = owner.headroom.forAllocation()) {
      long address =
          owner.isGpu ? engine.allocate(pool, bytes) : engine.allocateShared(pool, bytes);
      return new HsaRegion(new PoolAllocation(owner, pool, address), address, bytes, true);
    } catch (HsaException e) {
      throw new HsaException(asked + e.getMessage(), e.status());
    }
  }

  public long size() {
    return size;
  }

  public long address() {
    allocation.lifetime.checkOpen();
    return address;
  }

  public HsaRegion slice(long offset, long bytes) {
    allocation.lifetime.checkOpen();
    if (offset < 0 || bytes < 0 || bytes > size - offset) {
      throw new IndexOutOfBoundsException(
          "Cannot take " + bytes + " bytes at offset " + offset + " of " + this + ".");
    }
    return new HsaRegion(allocation, address + offset, bytes, false);
  }

  public void allow(OpenAgent guest) {
    allocation.allow(guest);
  }

  /** A view cannot be revoked, so it keeps the memory until it is unreachable. */
  public ByteBuffer view() {
    allocation.lifetime.checkOpen();
    if (allocation.owner.isGpu) {
      throw new IllegalStateException(
          "The host cannot address " + this + ". Download it, or allocate on Hsa.host().");
    }
    if (size > Integer.MAX_VALUE - 8) {
      throw new IllegalStateException(this + " is too large for a ByteBuffer. Take slices of it.");
    }
    return LocalProcess.get().view(address, (int) size, allocation.lifetime.hold()::close);
  }

  public void upload(ByteBuffer data) {
    transfer(data, true);
  }

  public void download(ByteBuffer data) {
    if (data.isReadOnly()) {
      throw new IllegalArgumentException("Cannot download into a read-only ByteBuffer.");
    }
    transfer(data, false);
  }

  private void transfer(ByteBuffer given, boolean upload) {
    ByteBuffer data = given.slice(); // Another thread cannot move its limit after the check.
    int bytes = data.remaining();
    try (HsaLifetime.Hold held = allocation.lifetime.hold()) {
      checkFits(bytes);
      allocation.dispatches.await(address, bytes);
      if (allocation.owner.isGpu) {
        prepareCopy();
        allocation.owner.engine.staging.copy(data, address, upload);
      } else if (upload) {
        LocalProcess.get().view(address, bytes).put(data);
      } else {
        data.put(LocalProcess.get().view(address, bytes));
      }
    }
  }

  public void copyFrom(HsaRegion source) {
    try (HsaLifetime.Hold held = allocation.lifetime.hold();
        HsaLifetime.Hold other = source.allocation.lifetime.hold()) {
      checkFits(source.size);
      if (source.allocation == allocation && Math.abs(source.address - address) < source.size) {
        throw new IllegalArgumentException("The source and the target of a copy overlap.");
      }
      allocation.dispatches.await(address, source.size);
      source.allocation.dispatches.await(source.address, source.size);
      prepareCopy();
      source.prepareCopy();
      if (source.size > 0) {
        allocation.owner.engine.hsa.hsa_memory_copy(address, source.address, source.size);
      }
    }
  }

  private void prepareCopy() {
    allocation.owner.checkAlive();
    allocation.owner.headroom.startHsasOwnQueue();
  }

  private void checkFits(long bytes) {
    if (bytes > size) {
      throw new IndexOutOfBoundsException(
          "A copy of " + bytes + " bytes does not fit " + this + ".");
    }
  }

  public void close() {
    if (owns) {
      allocation.lifetime.close();
    }
  }

  /** By the name that the user knows it under. */
  @Override
  public String toString() {
    return "HsaBuffer[" + size + " bytes on the " + allocation.owner + "]";
  }
}

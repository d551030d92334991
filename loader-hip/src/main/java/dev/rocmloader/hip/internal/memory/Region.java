package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.target.internal.types.SourceType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A range of memory that a device can address: a buffer, or a view of one. */
public final class Region {
  /** Makes a buffer over part of host memory. */
  public interface Views {
    ByteBuffer of(long offset, int size);
  }

  /** For kernels. */
  public final long address;

  /** For copies. It differs from the address only for registered memory. */
  public final long copyAddress;

  public final long size;

  final Allocation allocation;
  final boolean ordered;
  private final boolean typed;

  /** That of the allocation, unless this is a wrapper, which can be closed before that. */
  final Lifetime lifetime;

  /** Null unless the host can address the memory too. */
  private final @Nullable Views views;

  private final Runnable close;

  /** Kept so that repeated fills allocate nothing. A thread that misses it makes another. */
  private volatile @Nullable Operands overwritten;

  private Region(
      Region whole,
      long offset,
      long size,
      boolean ordered,
      boolean typed,
      Lifetime lifetime,
      Runnable close) {
    Views all = whole.views;
    allocation = whole.allocation;
    address = whole.address + offset;
    copyAddress = whole.copyAddress + offset;
    views = all == null ? null : (start, length) -> all.of(offset + start, length);
    this.size = size;
    this.ordered = ordered;
    this.typed = typed;
    this.lifetime = lifetime;
    this.close = close;
  }

  Region(Allocation allocation, long copyAddress, @Nullable Views views, Runnable close) {
    this.allocation = allocation;
    this.copyAddress = copyAddress;
    this.views = views;
    this.close = close;
    address = allocation.address;
    size = allocation.size;
    lifetime = allocation.lifetime;
    ordered = true;
    typed = true;
  }

  /** All of some device memory that ends with its owner. */
  public static Region of(Allocation allocation) {
    return new Region(allocation, allocation.address, null, () -> {});
  }

  public OpenDevice device() {
    return lifetime.device;
  }

  public boolean isClosed() {
    return lifetime.isClosed() || allocation.lifetime.isClosed();
  }

  public void checkOpen() {
    lifetime.checkOpen();
    allocation.lifetime.checkOpen();
  }

  public boolean isOnHost() {
    return views != null;
  }

  /** For a view, it does nothing. */
  public void close() {
    close.run();
  }

  public Region slice(long offset, long bytes) {
    checkOpen();
    if (offset < 0 || bytes < 0 || bytes > size - offset) {
      throw new IndexOutOfBoundsException(
          "Cannot take " + bytes + " bytes at offset " + offset + " of " + this + ".");
    }
    return new Region(this, offset, bytes, ordered, typed, lifetime, () -> {});
  }

  /** Its work follows none, so the initial contents have to be there already. */
  public Region unordered() {
    checkOpen();
    allocation.settle();
    return new Region(this, 0, size, false, typed, lifetime, () -> {});
  }

  public Region untyped() {
    checkOpen();
    return new Region(this, 0, size, ordered, false, lifetime, () -> {});
  }

  /** Null if it fits any pointer. */
  public @Nullable SourceType elements() {
    return typed ? allocation.elements : null;
  }

  /** For a buffer that has just been made from an array. */
  public void setElements(@Nullable SourceType type) {
    allocation.elements = type;
  }

  /** Notes what has been copied into so many of its bytes. A buffer with no type gets none. */
  public void noteElements(@Nullable SourceType type, long bytes) {
    SourceType known = allocation.elements;
    if (known != null && known != type && type != null && bytes > 0) {
      allocation.elements = bytes == allocation.size ? type : null;
    }
  }

  /** A view with a close of its own, which waits for the device and frees nothing. */
  Region wrapper(long offset, long bytes) {
    Lifetime own = new Lifetime(device(), "buffer", () -> {});
    return new Region(this, offset, bytes, true, false, own, () -> closeWrapper(own));
  }

  private void closeWrapper(Lifetime own) {
    if (own.markClosed()) {
      allocation.releaseAfterUse(own, true);
    }
  }

  /** Returns the address for memory of the device, where any later work may find it. */
  public long publish() {
    checkOpen();
    allocation.lifetime.pin();
    allocation.settle();
    return address;
  }

  /** Returns the address for another library. */
  public long expose() {
    publish();
    device().timelines.involveDefaultStream();
    return address;
  }

  /** As {@link #expose}, for a call that is ordered behind the initial contents on the device. */
  public void exposeInOrder() {
    checkOpen();
    allocation.lifetime.expose();
  }

  /** Keeps the memory from being reused, even after a close, until the result is run. */
  public Runnable hold() {
    checkOpen();
    allocation.lifetime.acquire();
    return () -> allocation.lifetime.release();
  }

  /** The operands of work that overwrites it. They must not be changed. */
  public Operands overwritten() {
    Operands known = overwritten;
    if (known == null) {
      known = Operands.of(this, Access.OVERWRITE);
      overwritten = known;
    }
    return known;
  }

  /** What all the views of the same memory have in common. */
  public Object identity() {
    return allocation.log;
  }

  /** Whether it has yet to get its zeros or its upload. */
  public boolean isNew() {
    return allocation.initial.arePending();
  }

  /** Whether all work on its memory has ended. It does not wait. */
  public boolean isIdle() {
    return Allocation.fenceOf(allocation.log.lastUses()).probe();
  }

  boolean isWhole() {
    return size == allocation.size;
  }

  /** The buffers that uploaded records in this range point to, by offset. */
  public Map<Long, Region> pointers() {
    if (!allocation.hasPointers()) {
      return Map.of();
    }
    Map<Long, Region> found = new HashMap<>();
    allocation.pointers(address, size).forEach((at, target) -> found.put(at - address, target));
    return found;
  }

  /** Notes that a part has been overwritten. */
  public void forgetPointers(long offset, long bytes) {
    if (allocation.hasPointers()) {
      allocation.pointers(address + offset, bytes).clear();
    }
  }

  public boolean mayHavePointers() {
    return allocation.hasPointers();
  }

  public void notePointer(long offset, Region target) {
    allocation.pointers(address, size).put(address + offset, target);
  }

  public ByteBuffer view() {
    checkOpen();
    if (size > Integer.MAX_VALUE - 8) {
      throw new IllegalStateException(this + " is too large for a ByteBuffer. Take slices of it.");
    }
    return Objects.requireNonNull(views).of(0, (int) size).order(ByteOrder.nativeOrder());
  }

  /** The length of an array that holds it all. */
  public int count(int elementSize) {
    if (size % elementSize != 0 || size / elementSize > Integer.MAX_VALUE - 8) {
      throw new IllegalStateException(
          this + " does not make one array of " + elementSize + "-byte elements. Take a slice.");
    }
    return (int) (size / elementSize);
  }

  public void checkFits(long bytes) {
    if (bytes > size) {
      throw new IndexOutOfBoundsException(
          "A copy of " + bytes + " bytes does not fit " + this + ".");
    }
  }

  /** By the name that the user knows it under. */
  @Override
  public String toString() {
    String kind = views == null ? "DeviceBuffer" : "HostBuffer";
    return kind + "[" + size + " bytes, device " + device().ordinal() + "]";
  }
}

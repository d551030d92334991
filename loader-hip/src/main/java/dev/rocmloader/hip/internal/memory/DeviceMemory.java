package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Leaks;
import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hip.internal.timeline.Fence;
import dev.rocmloader.hip.internal.timeline.Timeline;
import java.nio.ByteBuffer;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** How each kind of a device's memory is got, and given back. */
public final class DeviceMemory {
  /** HIP's rounding overflows near the top. */
  private static final long LARGEST = 1L << 56;

  public final OpenDevice device;
  public final Pool pool;
  public final Staging staging;

  /** Apart from the other, since a buffer that is never used keeps its piece. */
  private final Staging waitingUploads;

  private final Driver driver;
  private final HostMemory host;

  /** One for all borrowed memory, as two wrappers may overlap. */
  private final AccessLog<Timeline> borrowedLog = new AccessLog<>(0, Long.MAX_VALUE);

  /** The memory outside the pool that a wrapper could name: host buffers and variables. */
  private final OwnRanges ownRanges = new OwnRanges();

  public DeviceMemory(OpenDevice device) {
    this.device = device;
    driver = device.driver;
    pool = new Pool(device);
    host = new HostMemory(device, ownRanges);
    staging = Staging.forCopies(driver);
    waitingUploads = Staging.forSmallUploads(driver);
    device.addReclaimer(pool::trim);
    device.addReclaimer(this::collect);
  }

  /**
   * Allocates device memory.
   *
   * @param stream null, or one whose later work may have memory that its earlier work still uses
   */
  public Region allocate(long bytes, boolean zeroed, @Nullable DeviceStream stream) {
    Timeline home = null;
    if (stream != null) {
      stream.checkOpen();
      // A graph may run on any stream, and the default one has the others' work ahead of it.
      home = stream.timeline.isDefault || stream.capture() != null ? null : stream.timeline;
    }
    Pool.Block block = take(bytes, home);
    long inherited = home != null && block.isInUse() ? home.position() : 0;
    Fence earlier = home == null ? Fence.NONE : Fence.NONE.and(home, inherited);
    InitialContents initial =
        zeroed
            ? InitialContents.zeros(block.address, bytes, earlier)
            : InitialContents.any(earlier);
    return Lease.open(device, pool, block, initial, home, inherited);
  }

  /** A buffer whose data waits in staging memory for its first use. Null if there is no room. */
  public @Nullable Region tryUploadLater(JavaMemory data) {
    Driver.checkNotInCallback();
    Staging.Piece piece = data.size() == 0 ? null : waitingUploads.tryTake(data.size());
    if (piece == null) {
      return null;
    }
    Pool.Block block;
    try {
      data.read(0, piece.chunk, piece.start, (int) data.size());
      block = take(data.size(), null);
    } catch (RuntimeException | Error e) {
      piece.giveBack();
      throw e;
    }
    InitialContents initial = InitialContents.staged(block.address, block.size, piece);
    return Lease.open(device, pool, block, initial, null, 0);
  }

  /** A variable of a module, which ends with that. */
  public Region variable(Lifetime module, long address, long bytes) {
    Allocation memory = Allocation.ready(module, address, bytes);
    ownRanges.add(memory);
    return Region.of(memory);
  }

  /** A wrapper of our own memory is a view of its buffer, so it ends with that at the latest. */
  public Region borrowed(long address, long bytes) {
    checkSize(bytes);
    Pool.Block block = pool.blockAt(address);
    Allocation own = block != null ? (Allocation) block.slot.object() : ownRanges.find(address);
    boolean inside =
        own != null
            ? !own.lifetime.isClosed() && bytes <= own.address + own.size - address
            : block == null;
    if (!inside || !driver.owns(address, bytes)) {
      throw new IllegalArgumentException(
          String.format(
              "The %d bytes at %#x are not inside an allocation of device %d.",
              bytes, address, device.ordinal()));
    }
    Allocation memory =
        own != null
            ? own
            : Allocation.ready(
                new Lifetime(device, "buffer", () -> {}), address, bytes, borrowedLog);
    Region whole = Region.of(memory);
    whole.expose();
    return whole.wrapper(address - memory.address, bytes);
  }

  public Region pinned(long bytes) {
    return onHost(bytes, driver::allocatePinned, driver::freePinned);
  }

  public Region managed(long bytes) {
    return driver.sharesManagedMemory()
        ? onHost(bytes, driver::allocateManaged, driver::free)
        : pinned(bytes);
  }

  public Region registered(ByteBuffer direct) {
    if (!direct.isDirect() || direct.isReadOnly()) {
      throw new IllegalArgumentException("Only a direct, writable buffer can be registered.");
    }
    ByteBuffer range = direct.slice();
    long address = LocalProcess.get().addressOf(range);
    return registered(
        range, address, range.remaining(), (offset, size) -> range.slice((int) offset, size));
  }

  /** Registers a range. {@code part} is any of it, which is enough to hold its arena. */
  public Region registered(ByteBuffer part, long address, long bytes, Region.Views views) {
    return bytes == 0 ? pinned(0) : host.registered(part, address, bytes, views);
  }

  private void collect() {
    ClosedViews.collectBeyond(0);
    Leaks.collect(pool::trim);
  }

  private Pool.Block take(long bytes, @Nullable Timeline home) {
    Span span = Span.allocation(device.ordinal(), "device", bytes);
    try {
      return takeOrMakeRoom(bytes, home);
    } finally {
      span.end();
    }
  }

  private Pool.Block takeOrMakeRoom(long bytes, @Nullable Timeline home) {
    checkSize(bytes);
    Driver.checkNotInCallback();
    try {
      return pool.take(Math.min(bytes, LARGEST), home);
    } catch (GpuException e) {
      if (!e.isOutOfMemory() || bytes > driver.facts().totalMemory()) {
        throw allocationFailure(bytes, e.status());
      }
    }
    try {
      return device.withRoom(() -> pool.takeExactly(bytes));
    } catch (GpuException e) {
      throw allocationFailure(bytes, e.status());
    }
  }

  private Region onHost(long bytes, LongUnaryOperator allocator, LongConsumer free) {
    checkSize(bytes);
    Driver.checkNotInCallback();
    Span span = Span.allocation(device.ordinal(), "host", bytes);
    try {
      host.makeRoom();
      // The platforms disagree about 0 bytes.
      long asked = Math.max(1, Math.min(bytes, LARGEST));
      return host.allocated(
          device.withRoom(() -> Pool.checkGiven(allocator.applyAsLong(asked))), bytes, free);
    } catch (GpuException e) {
      throw allocationFailure(bytes, e.status());
    } finally {
      span.end();
    }
  }

  private GpuException allocationFailure(long bytes, int status) {
    return driver.failure("Allocating " + bytes + " bytes", status);
  }

  private static void checkSize(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("A buffer cannot have " + bytes + " bytes.");
    }
  }
}

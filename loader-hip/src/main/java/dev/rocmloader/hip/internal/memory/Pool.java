package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.stream.DeferredFrees;
import dev.rocmloader.hip.internal.stream.Leaks;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hip.internal.timeline.Fence;
import dev.rocmloader.hip.internal.timeline.Timeline;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * A device's closed memory, kept for reuse. Each block is one allocation of the runtime, and is
 * reused whole once the work that could touch it has ended. The lock is never held over a call.
 */
public final class Pool {
  private static final int OUT_OF_MEMORY = 2;
  private static final long DEFAULT_LIMIT = 1L << 30;
  private static final long SMALLEST_STEP = 512;
  private static final long LARGEST_STEP = 2 << 20;
  private static final int STEPS_PER_DOUBLING = 8;
  private static final int LOOKS = 8;

  /** A busy device takes memory back late. Beyond this part of it, allocations wait for that. */
  private static final int BACKLOG_FRACTION = 8;

  /** One allocation of the runtime. */
  public static final class Block {
    public final long address;

    final long capacity;

    /** Watches the buffer that has it. */
    final Leaks.Slot slot = new Leaks.Slot("buffer");

    /** The bytes that its owner asked for. */
    long size;

    /** The work that may still touch it, of its previous owner. */
    private Fence fence = Fence.NONE;

    private Block(long address, long capacity) {
      this.address = address;
      this.capacity = capacity;
    }

    boolean isInUse() {
      return !fence.isPassedBut(null);
    }
  }

  private final OpenDevice device;
  private final DeferredFrees frees;
  private final NavigableMap<Long, Block> blocks = new ConcurrentSkipListMap<>();

  /** By capacity, the one unused for longest first. In each, the blocks that are ready lead. */
  private final Map<Long, Deque<Block>> shelves = new LinkedHashMap<>(16, 0.75f, true);

  private volatile long limit;
  private long shelved;
  private long bytesInUse;
  private long buffersInUse;

  Pool(OpenDevice device) {
    this.device = device;
    frees = device.frees;
    limit = configuredLimit(device.driver.facts().totalMemory());
  }

  private static long configuredLimit(long totalMemory) {
    BigDecimal mebibytes = Setting.POOL.number();
    if (mebibytes != null) {
      return mebibytes.longValue() << 20;
    }
    return Setting.POOL.isOff() ? 0 : Math.min(DEFAULT_LIMIT, totalMemory / 16);
  }

  public long limit() {
    return limit;
  }

  public void setLimit(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("A pool cannot hold " + bytes + " bytes.");
    }
    limit = bytes;
    dispose(unshelveBeyond(bytes), true);
  }

  /** What the runtime has given and no buffer has, with what is on its way back. */
  public long held() {
    synchronized (this) {
      return shelved + frees.deviceBytes();
    }
  }

  public synchronized long bytesInUse() {
    return bytesInUse;
  }

  public synchronized long buffersInUse() {
    return buffersInUse;
  }

  /** Gives everything back to the runtime, which waits for the device. */
  public void trim() {
    dispose(unshelveBeyond(0), false);
    frees.flush();
  }

  /** The block that holds an address, whether a buffer has it or not. */
  @Nullable Block blockAt(long address) {
    Map.Entry<Long, Block> below = blocks.floorEntry(address);
    return below != null && address - below.getKey() < below.getValue().capacity
        ? below.getValue()
        : null;
  }

  /** Takes a block that only a stream's earlier work, or for null none at all, may still touch. */
  Block take(long bytes, @Nullable Timeline home) {
    long capacity = capacityFor(bytes);
    Block block = unshelveReady(capacity, bytes, home);
    if (block == null && probeOldest(capacity)) {
      block = unshelveReady(capacity, bytes, home);
    }
    if (block == null) {
      block = allocate(capacity, bytes);
    }
    device.driver.noteUse(block.address, bytes);
    return block;
  }

  /** For when memory has run out, so that rounding up is never why an allocation fails. */
  Block takeExactly(long bytes) {
    Block block = allocate(Math.max(1, bytes), bytes);
    device.driver.noteUse(block.address, bytes);
    return block;
  }

  /** A block for the library's own use, which counts as no buffer. Null if there is no room. */
  public @Nullable Block tryTakeSpare(long bytes) {
    try {
      Block block = take(bytes, null);
      count(block, -1);
      return block;
    } catch (GpuException e) {
      if (e.isOutOfMemory()) {
        return null;
      }
      throw e;
    }
  }

  public void giveSpare(Block block, Fence fence) {
    count(block, 1);
    give(block, fence, false);
  }

  /**
   * Takes a block back.
   *
   * @param fence the work that may still touch it
   * @param mayCall whether this thread may free memory, if the device is idle
   */
  void give(Block block, Fence fence, boolean mayCall) {
    device.driver.noteUse(block.address, -1);
    boolean keep = block.capacity <= limit && block.capacity == capacityFor(block.capacity);
    dispose(shelve(block, fence, keep), mayCall);
  }

  /** Returns the blocks that have to go. */
  private synchronized List<Block> shelve(Block block, Fence fence, boolean keep) {
    count(block, -1);
    block.fence = fence;
    if (!keep) {
      return List.of(block);
    }
    Deque<Block> shelf = shelves.computeIfAbsent(block.capacity, unused -> new ArrayDeque<>());
    if (fence == Fence.NONE) {
      shelf.addFirst(block);
    } else {
      shelf.addLast(block);
    }
    shelved += block.capacity;
    return shelved <= limit ? List.of() : unshelveBeyond(limit);
  }

  private synchronized void count(Block block, int buffers) {
    bytesInUse += buffers * block.size;
    buffersInUse += buffers;
  }

  private long capacityFor(long bytes) {
    long step = Long.highestOneBit(bytes) / STEPS_PER_DOUBLING;
    step = Math.max(SMALLEST_STEP, Math.min(step, LARGEST_STEP));
    // The platforms disagree about 0 bytes.
    return bytes > limit ? bytes : Math.max(step, (bytes + step - 1) & -step);
  }

  private Block allocate(long capacity, long bytes) {
    if (frees.deviceBytes() > device.driver.facts().totalMemory() / BACKLOG_FRACTION) {
      frees.flush();
    }
    Block block = new Block(checkGiven(device.driver.allocate(capacity)), capacity);
    blocks.put(block.address, block);
    block.size = bytes;
    count(block, 1);
    return block;
  }

  static long checkGiven(long address) {
    if (address == 0) {
      throw new GpuException("The runtime gave no memory.", OUT_OF_MEMORY);
    }
    return address;
  }

  private synchronized @Nullable Block unshelveReady(
      long capacity, long bytes, @Nullable Timeline home) {
    Deque<Block> shelf = shelves.get(capacity);
    if (shelf == null || shelf.isEmpty()) {
      return null;
    }
    Block found = home != null && shelf.getLast().fence.isPassedBut(home) ? shelf.pollLast() : null;
    for (int looks = Math.min(LOOKS, shelf.size()); found == null && looks > 0; looks--) {
      Block next = shelf.removeFirst();
      if (next.fence.isPassedBut(home)) {
        found = next;
      } else {
        shelf.addLast(next);
      }
    }
    if (found != null) {
      shelved -= capacity;
      found.size = bytes;
      count(found, 1);
    }
    return found;
  }

  /** Nobody may be waiting for the streams that hold the blocks back, so one has to ask. */
  private boolean probeOldest(long capacity) {
    Fence fence;
    synchronized (this) {
      Deque<Block> shelf = shelves.get(capacity);
      if (shelf == null || shelf.isEmpty()) {
        return false;
      }
      fence = shelf.getFirst().fence;
    }
    return fence.probe();
  }

  private synchronized List<Block> unshelveBeyond(long kept) {
    if (shelved <= kept) {
      return List.of();
    }
    List<Block> surplus = new ArrayList<>();
    for (Iterator<Deque<Block>> each = shelves.values().iterator(); shelved > kept; ) {
      Deque<Block> shelf = each.next();
      while (shelved > kept && !shelf.isEmpty()) {
        Block block = shelf.removeLast();
        shelved -= block.capacity;
        surplus.add(block);
      }
      if (shelf.isEmpty()) {
        each.remove();
      }
    }
    return surplus;
  }

  private void dispose(List<Block> surplus, boolean mayCall) {
    if (!surplus.isEmpty()) {
      surplus.forEach(block -> frees.add(block.capacity, 0, block.fence, () -> free(block)));
      frees.emptySoon(mayCall);
    }
  }

  private void free(Block block) {
    blocks.remove(block.address);
    block.slot.discard();
    device.driver.free(block.address);
  }
}

package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hip.internal.stream.Timelines;
import dev.rocmloader.hip.internal.timeline.Fence;
import dev.rocmloader.hip.internal.timeline.Timeline;
import java.lang.ref.Reference;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One buffer's time with a block of the pool. It must not refer to that buffer. */
final class Lease {
  private final Pool pool;
  private final Pool.Block block;
  private final Timelines timelines;
  private final AccessLog<Timeline> log;
  private final InitialContents initial;
  private final long epoch;

  /** The stream whose later work may have the block at once, if there is one. */
  private volatile @Nullable Timeline home;

  /** Whether work may have been given the address without the log's knowledge. */
  private volatile boolean pinned;

  private Lease(
      OpenDevice device, Pool pool, Pool.Block block, InitialContents initial, boolean inOrder) {
    this.pool = pool;
    this.block = block;
    this.initial = initial;
    timelines = device.timelines;
    log = new AccessLog<>(block.address, block.address + block.size);
    // The previous owner's work may still be running, and may have left the address anywhere.
    epoch = inOrder ? 0 : timelines.newEpoch();
  }

  /**
   * Makes a buffer of a block.
   *
   * @param home the stream that it is allocated for, or null
   * @param inherited the position up to which that stream may still be using the block, or 0
   */
  static Region open(
      OpenDevice device,
      Pool pool,
      Pool.Block block,
      InitialContents initial,
      @Nullable Timeline home,
      long inherited) {
    Lease lease = new Lease(device, pool, block, initial, home != null);
    if (home != null && inherited != 0 && block.size > 0) {
      lease.log.inherit(home, inherited);
    }
    Lifetime lifetime = new Lifetime(device, "buffer", () -> lease.end(true)).watchedBy(block.slot);
    Allocation memory =
        new Allocation(lifetime, block.address, block.size, lease.log, initial, home);
    block.slot.watch(memory, () -> lease.end(false));
    return new Region(memory, block.address, null, () -> lease.close(memory));
  }

  private void close(Allocation memory) {
    if (!memory.lifetime.markClosed()) {
      return;
    }
    Timeline stream = memory.home;
    if (stream != null) {
      stream.awaitCallInProgress();
    }
    pinned = memory.lifetime.isPinned();
    try {
      if (stream != null && !memory.strayed && !pinned) {
        home = stream;
        memory.lifetime.release();
      } else {
        memory.releaseAfterUse(memory.lifetime, pinned);
      }
    } finally {
      Reference.reachabilityFence(memory);
    }
  }

  private void end(boolean mayCall) {
    block.slot.clear();
    initial.drop();
    Map<Timeline, Long> uses = log.lastUses();
    pool.give(block, Allocation.and(mayHaveFoundTheAddress(!log.isEmpty()), uses), mayCall);
  }

  /** A kernel may have left the address in memory, for one on another stream to find. */
  private Fence mayHaveFoundTheAddress(boolean used) {
    Timeline stream = home;
    if (stream != null) {
      return Fence.NONE.and(stream, stream.position());
    }
    return used || pinned || epoch == 0 ? timelines.workSince(epoch) : Fence.NONE;
  }
}

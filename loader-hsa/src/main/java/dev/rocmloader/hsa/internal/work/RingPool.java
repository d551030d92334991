package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.hsa.internal.lifetime.HsaLifetime;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A GPU's queues in HSA, which are used again and never destroyed. ROCm 6.3 and 7.2 keep a pointer
 * to a destroyed queue, and follow it whenever an allocation fails, also one of HIP's.
 */
@SuppressWarnings("try") // A hold is only there to be closed.
final class RingPool {
  private final OpenAgent agent;
  private final int limit;
  private final int leastSize;
  private final ConcurrentLinkedQueue<PacketRing> idle = new ConcurrentLinkedQueue<>();

  /** How many the GPU has, in use or not. */
  private final AtomicInteger active = new AtomicInteger();

  RingPool(OpenAgent agent, int limit, int leastSize) {
    this.agent = agent;
    this.limit = limit;
    this.leastSize = leastSize;
  }

  /** An empty ring for at least this many packets. */
  PacketRing take(int packets) {
    for (PacketRing ring : idle) {
      if (ring.size >= packets && idle.remove(ring)) {
        return ring;
      }
    }
    try (HsaLifetime.Hold room = agent.headroom.forQueue()) {
      for (PacketRing small : List.copyOf(idle)) {
        if (active.get() >= limit && idle.remove(small) && !retire(small)) {
          idle.add(small);
        }
      }
      if (active.get() >= limit) {
        throw new HsaException(
            "The " + agent + " has " + limit + " queues, which is its limit. Close one.",
            WorkApi.HSA_STATUS_ERROR_OUT_OF_RESOURCES);
      }
      PacketRing ring =
          new PacketRing(agent, Math.max(leastSize, Integer.highestOneBit(2 * packets - 1)));
      active.incrementAndGet();
      return ring;
    }
  }

  void giveBack(PacketRing empty) {
    idle.add(empty);
  }

  /** Gives up a ring. Returns whether the GPU is rid of it. */
  boolean retire(PacketRing ring) {
    boolean gone = ring.tryInactivate();
    if (gone) {
      active.decrementAndGet();
    }
    return gone;
  }
}

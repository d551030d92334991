package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.hsa.internal.lifetime.Dispatches;
import dev.rocmloader.hsa.internal.lifetime.HsaLifetime;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Memory that was allocated as one piece, and the GPUs that can reach it. */
@SuppressWarnings("try") // A hold is only there to be closed.
final class PoolAllocation {
  final OpenAgent owner;
  final HsaLifetime lifetime;

  /** Both are 0 for the variables of an executable. */
  private final long pool;

  private final long address;

  private final Set<Long> guests = ConcurrentHashMap.newKeySet();

  final Dispatches dispatches = new Dispatches();

  PoolAllocation(OpenAgent owner, long pool, long address) {
    this.owner = owner;
    this.pool = pool;
    this.address = address;
    Engine engine = owner.engine;
    lifetime =
        new HsaLifetime(
            engine.reclaimer,
            "buffer",
            this::isReachedBy,
            () -> engine.hsa.hsa_amd_memory_pool_free(address));
  }

  /** The variables of an executable. */
  PoolAllocation(OpenAgent owner, HsaLifetime executable) {
    this.owner = owner;
    pool = 0;
    address = 0;
    lifetime = executable;
  }

  boolean isReachedBy(long agent) {
    return !owner.isGpu || agent == owner.handle || guests.contains(agent);
  }

  synchronized void allow(OpenAgent guest) {
    guest.requireGpu("be given access to memory");
    try (HsaLifetime.Hold held = lifetime.hold()) {
      if (isReachedBy(guest.handle)) {
        return;
      }
      if (pool == 0) {
        throw new IllegalArgumentException(
            "A variable stays with its executable's agent, the " + owner + ". Copy it instead.");
      }
      WorkApi hsa = owner.engine.hsa;
      Cell access = new Cell();
      hsa.hsa_amd_agent_memory_pool_get_info(
          guest.handle, pool, WorkApi.HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, access);
      if (access.asInt() == WorkApi.HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED) {
        throw new IllegalArgumentException(
            "The " + guest + " has no link to this memory of the " + owner + ". Copy it instead.");
      }
      // HSA takes access away from the agents that a call leaves out.
      long[] all =
          Stream.concat(Stream.of(owner.handle, guest.handle), guests.stream())
              .mapToLong(Long::longValue)
              .toArray();
      hsa.hsa_amd_agents_allow_access(all.length, all, 0, address);
      guests.add(guest.handle);
    }
  }
}

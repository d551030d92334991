package dev.rocmloader.hsa;

import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_MEMORY_POOL_INFO_SEGMENT;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_MEMORY_POOL_INFO_SIZE;

import dev.rocmloader.hsa.internal.HsaSession;
import dev.rocmloader.hsa.internal.work.HsaRegion;

/** One kind of an agent's memory. Several pools may be views of the same bytes. */
public final class MemoryPool {
  /** The address space of a pool. */
  public enum Segment {
    /** Device or system memory. */
    GLOBAL,
    /** Memory that kernels only read. */
    READ_ONLY,
    /** A thread's scratch memory. */
    PRIVATE,
    /** A workgroup's LDS. */
    GROUP,
    /** One that is newer than this library. */
    OTHER
  }

  private static final int KERNARG = 1;
  private static final int FINE_GRAINED = 2;
  private static final int EXTENDED_FINE_GRAINED = 8;

  final long handle;

  private final Agent agent;
  private final Segment segment;
  private final long size;
  private final long flags;
  private final boolean allocatable;

  MemoryPool(HsaSession hsa, Agent agent, long pool) {
    this.agent = agent;
    handle = pool;
    segment =
        switch ((int) hsa.poolNumber(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT)) {
          case 0 -> Segment.GLOBAL;
          case 1 -> Segment.READ_ONLY;
          case 2 -> Segment.PRIVATE;
          case 3 -> Segment.GROUP;
          default -> Segment.OTHER;
        };
    size = hsa.poolNumber(pool, HSA_AMD_MEMORY_POOL_INFO_SIZE);
    flags =
        segment == Segment.GLOBAL ? hsa.poolNumber(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS) : 0;
    allocatable = hsa.poolNumber(pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED) != 0;
  }

  /** Returns the address space. */
  public Segment segment() {
    return segment;
  }

  /** Returns the size in bytes. */
  public long size() {
    return size;
  }

  /** Returns whether other agents see writes while a kernel is still running. */
  public boolean fineGrained() {
    return (flags & (FINE_GRAINED | EXTENDED_FINE_GRAINED)) != 0;
  }

  /** Returns whether kernel arguments may be put here. */
  public boolean holdsArguments() {
    return (flags & KERNARG) != 0;
  }

  /** Returns whether the host can allocate from it. */
  public boolean allocatable() {
    return allocatable;
  }

  /**
   * Allocates memory, with any content. Every GPU can use a CPU's memory, while a GPU's is its own
   * until {@link HsaBuffer#allowAccess}.
   *
   * @throws IllegalArgumentException unless the pool is {@link #allocatable}
   * @throws HsaException if there is not enough
   */
  public HsaBuffer allocate(long bytes) {
    if (!allocatable) {
      throw new IllegalArgumentException(
          "The host cannot allocate from this pool of the " + agent + ": " + this + ".");
    }
    return new HsaBuffer(agent, HsaRegion.allocate(agent.open(), handle, size, bytes));
  }

  @Override
  public String toString() {
    return segment + (fineGrained() ? " (fine-grained), " : ", ") + size + " bytes";
  }
}

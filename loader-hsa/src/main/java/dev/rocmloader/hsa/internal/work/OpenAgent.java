package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.hsa.internal.HsaAttribute;
import dev.rocmloader.hsa.internal.HsaSession;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An agent that is in use. There is one for each agent, so they compare by identity. */
public final class OpenAgent {
  final Engine engine;
  final long handle;
  final boolean isGpu;
  final EmulatedFaults faults;
  final int lds;
  final int maxThreads;
  final Headroom headroom;
  final RingPool rings;
  final int maxQueueSize;

  /** Along x, y and z. */
  final long[] maxBlock = new long[3];

  final long[] maxGrid = new long[3];

  private final String name;

  /** The pool is the agent's usual one, or 0 if it has none. */
  public OpenAgent(Engine engine, HsaSession hsa, long handle, String name, long pool, int lds) {
    this.engine = engine;
    this.handle = handle;
    this.name = name;
    this.lds = lds;
    isGpu = hsa.isGpu(handle);
    faults =
        new EmulatedFaults(
            engine.runtime, hsa.number(handle, HsaAttribute.HSA_AMD_AGENT_INFO_BDFID));
    maxThreads = hsa.number(handle, HsaAttribute.HSA_AGENT_INFO_WORKGROUP_MAX_SIZE);
    headroom = new Headroom(engine, name, isGpu ? pool : 0);
    rings =
        new RingPool(
            this,
            hsa.number(handle, HsaAttribute.HSA_AGENT_INFO_QUEUES_MAX),
            hsa.number(handle, HsaAttribute.HSA_AGENT_INFO_QUEUE_MIN_SIZE));
    maxQueueSize = hsa.number(handle, HsaAttribute.HSA_AGENT_INFO_QUEUE_MAX_SIZE);
    ByteBuffer block = hsa.struct(handle, HsaAttribute.HSA_AGENT_INFO_WORKGROUP_MAX_DIM);
    ByteBuffer grid = hsa.struct(handle, HsaAttribute.HSA_AGENT_INFO_GRID_MAX_DIM);
    for (int axis = 0; axis < 3; axis++) {
      maxBlock[axis] = block.getChar(axis * Character.BYTES);
      maxGrid[axis] = Integer.toUnsignedLong(grid.getInt(axis * Integer.BYTES));
    }
  }

  void requireGpu(String action) {
    if (!isGpu) {
      throw new IllegalArgumentException(
          "Only a GPU can " + action + ", and this is the " + name + ". Take one of Hsa.gpus().");
    }
  }

  /** Comes before each call that waits for the GPU inside HSA, where it would wait forever. */
  void checkAlive() {
    HsaException failure = failure();
    if (failure != null) {
      throw failure;
    }
  }

  /** Null unless the driver has stopped its queues. */
  @Nullable HsaException failure() {
    return engine.events.stoppedAgent() != handle
        ? null
        : new HsaException(
            "The " + this + " " + engine.events.cause() + ". This process can no longer use it.",
            WorkApi.HSA_STATUS_ERROR_EXCEPTION);
  }

  @Override
  public String toString() {
    return name;
  }
}

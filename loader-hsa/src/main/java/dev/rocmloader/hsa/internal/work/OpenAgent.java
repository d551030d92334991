package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.core.internal.shim.Library;
import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.hsa.internal.HsaAttribute;
import dev.rocmloader.hsa.internal.HsaSession;
import dev.rocmloader.hsa.internal.launch.EmulatorApi;
import dev.rocmloader.hsa.internal.launch.EmulatorFaults;
import dev.rocmloader.hsa.internal.launch.KernelFaults;
import dev.rocmloader.hsa.internal.launch.LaunchLimits;
import dev.rocmloader.hsa.internal.launch.LaunchLimits.Extent;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An agent that is in use. There is one for each agent, so they compare by identity. */
public final class OpenAgent {
  final Engine engine;
  final long handle;
  final boolean isGpu;
  final KernelFaults faults;
  final @Nullable EmulatorApi emulator;
  final int lds;
  final LaunchLimits limits;
  final QueueHeadroom headroom;
  final RingPool rings;
  final int maxQueueSize;

  private final String name;

  /** The pool is the agent's usual one, or 0 if it has none. */
  public OpenAgent(
      Engine engine,
      HsaSession hsa,
      long handle,
      String name,
      @Nullable String pci,
      long pool,
      int lds) {
    this.engine = engine;
    this.handle = handle;
    this.name = name;
    this.lds = lds;
    isGpu = hsa.isGpu(handle);
    Library simulator = engine.runtime.loadRecord().emulated() ? engine.runtime.simulator() : null;
    emulator = simulator == null ? null : EmulatorApi.BINDER.bind(simulator).functions();
    int status = WorkApi.HSA_STATUS_ERROR_EXCEPTION;
    faults =
        new KernelFaults(
            emulator == null || pci == null
                ? null
                : new EmulatorFaults(
                    emulator,
                    EmulatorFaults.locationOf(pci),
                    text -> new HsaException(text, status)));
    headroom = new QueueHeadroom(engine, name, isGpu ? pool : 0);
    rings =
        new RingPool(
            this,
            hsa.number(handle, HsaAttribute.HSA_AGENT_INFO_QUEUES_MAX),
            hsa.number(handle, HsaAttribute.HSA_AGENT_INFO_QUEUE_MIN_SIZE));
    maxQueueSize = hsa.number(handle, HsaAttribute.HSA_AGENT_INFO_QUEUE_MAX_SIZE);
    ByteBuffer block = hsa.struct(handle, HsaAttribute.HSA_AGENT_INFO_WORKGROUP_MAX_DIM);
    ByteBuffer grid = hsa.struct(handle, HsaAttribute.HSA_AGENT_INFO_GRID_MAX_DIM);
    limits =
        new LaunchLimits(
            hsa.number(handle, HsaAttribute.HSA_AGENT_INFO_WORKGROUP_MAX_SIZE),
            new Extent(block.getChar(0), block.getChar(2), block.getChar(4)),
            new Extent(blocks(grid.getInt(0)), blocks(grid.getInt(4)), blocks(grid.getInt(8))),
            0xffffffffL);
  }

  private static int blocks(int unsigned) {
    return unsigned < 0 ? Integer.MAX_VALUE : unsigned;
  }

  public void requireGpu(String action) {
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

package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.hsa.internal.launch.Geometry;
import dev.rocmloader.hsa.internal.lifetime.Reclaimer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A queue of HSA's, and the writing of its packets. Each packet waits for the one before, and
 * fences the whole system's memory. Its caller makes sure that there is room, and holds a lock.
 */
final class PacketRing {
  private static final VarHandle INTS =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final int IN_ORDER =
      1 << WorkApi.HSA_PACKET_HEADER_BARRIER
          | WorkApi.HSA_FENCE_SCOPE_SYSTEM << WorkApi.HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE
          | WorkApi.HSA_FENCE_SCOPE_SYSTEM << WorkApi.HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
  private static final byte[] BLANK = new byte[DispatchPacket.SIZE_OF - Integer.BYTES];

  /** HSA's word for a size of scratch or LDS that is not known ahead. */
  private static final int UNKNOWN_SIZE = -1;

  /** The {@code hsa_queue_t *}. */
  final long handle;

  final int size;

  private final WorkApi hsa;
  private final ByteBuffer packets;
  private final long doorbell;

  /** Where the shim's callback puts the queue's error. Without a callback, HSA would abort. */
  private final ByteBuffer error;

  private long written;
  private volatile boolean hasScratch;

  PacketRing(OpenAgent agent, int wantedSize) {
    Engine engine = agent.engine;
    hsa = engine.hsa;
    long callback = engine.runtime.shim().callback("rocm_loader_note_queue_error");
    LocalProcess process = LocalProcess.get();
    long errorAddress = engine.malloc(Integer.BYTES);
    error = process.view(errorAddress, Integer.BYTES).putInt(0, 0);
    long[] queue = new long[1];
    try {
      hsa.hsa_queue_create(
          agent.handle,
          wantedSize,
          WorkApi.HSA_QUEUE_TYPE_MULTI,
          callback,
          errorAddress,
          UNKNOWN_SIZE,
          UNKNOWN_SIZE,
          queue);
    } catch (RuntimeException e) {
      engine.libc.free(errorAddress);
      throw e;
    }
    handle = queue[0];
    ByteBuffer fields = process.view(handle, QueueStruct.SIZE_OF);
    size = fields.getInt(QueueStruct.SIZE);
    doorbell = fields.getLong(QueueStruct.DOORBELL_SIGNAL);
    packets = process.view(fields.getLong(QueueStruct.BASE_ADDRESS), size * DispatchPacket.SIZE_OF);
  }

  /** The status that the queue failed with, or 0. */
  int error() {
    return (int) INTS.getAcquire(error, 0);
  }

  boolean hasRoomFor(int count) {
    return written + count - hsa.hsa_queue_load_read_index_scacquire(handle) <= size;
  }

  void dispatch(
      long descriptor, Geometry grid, int lds, int scratch, long arguments, long completion) {
    if (scratch > 0) {
      hasScratch = true;
    }
    int at = blankSlot();
    packets.putShort(at + DispatchPacket.WORKGROUP_SIZE_X, (short) grid.blockX());
    packets.putShort(at + DispatchPacket.WORKGROUP_SIZE_Y, (short) grid.blockY());
    packets.putShort(at + DispatchPacket.WORKGROUP_SIZE_Z, (short) grid.blockZ());
    packets.putInt(at + DispatchPacket.GRID_SIZE_X, grid.gridX() * grid.blockX());
    packets.putInt(at + DispatchPacket.GRID_SIZE_Y, grid.gridY() * grid.blockY());
    packets.putInt(at + DispatchPacket.GRID_SIZE_Z, grid.gridZ() * grid.blockZ());
    packets.putInt(at + DispatchPacket.PRIVATE_SEGMENT_SIZE, scratch);
    packets.putInt(at + DispatchPacket.GROUP_SEGMENT_SIZE, lds);
    packets.putLong(at + DispatchPacket.KERNEL_OBJECT, descriptor);
    packets.putLong(at + DispatchPacket.KERNARG_ADDRESS, arguments);
    packets.putLong(at + DispatchPacket.COMPLETION_SIGNAL, completion);
    publish(
        at + DispatchPacket.HEADER,
        WorkApi.HSA_PACKET_TYPE_KERNEL_DISPATCH
            | grid.dimensions() << (DispatchPacket.SETUP * Byte.SIZE));
  }

  /** The dependency may be 0. */
  void barrier(long dependency, long completion) {
    int at = blankSlot();
    packets.putLong(at + BarrierPacket.DEP_SIGNAL, dependency);
    packets.putLong(at + BarrierPacket.COMPLETION_SIGNAL, completion);
    publish(at + BarrierPacket.HEADER, WorkApi.HSA_PACKET_TYPE_BARRIER_AND);
  }

  long written() {
    return written;
  }

  /**
   * Empties the ring, which stands at a barrier that will never open. That packet and all later
   * ones become barriers that wait for nothing, and complete only the given signal.
   */
  void dropFrom(long barrier, long counter) {
    for (long index = barrier + 1; index < written; index++) {
      int at = offsetOf(index);
      boolean counts = packets.getLong(at + BarrierPacket.COMPLETION_SIGNAL) == counter;
      packets.put(at + Integer.BYTES, BLANK);
      packets.putLong(at + BarrierPacket.COMPLETION_SIGNAL, counts ? counter : 0);
      INTS.setRelease(packets, at, WorkApi.HSA_PACKET_TYPE_BARRIER_AND | IN_ORDER);
    }
    reread();
    packets.putLong(offsetOf(barrier) + BarrierPacket.DEP_SIGNAL, 0);
    reread();
  }

  /** A GPU fetches packets ahead. For any update, the driver takes the queue off it and back on. */
  private void reread() {
    hsa.hsa_amd_queue_set_priority(handle, WorkApi.HSA_AMD_QUEUE_PRIORITY_NORMAL);
  }

  private int offsetOf(long index) {
    return (int) (index % size) * DispatchPacket.SIZE_OF;
  }

  private int blankSlot() {
    int at = offsetOf(written);
    packets.put(at + Integer.BYTES, BLANK);
    return at;
  }

  /** The GPU may take a packet as soon as its first word has a type, so that comes last. */
  private void publish(int at, int firstWord) {
    hsa.hsa_queue_store_write_index_screlease(handle, written + 1);
    INTS.setRelease(packets, at, firstWord | IN_ORDER);
    hsa.hsa_signal_store_screlease(doorbell, written++);
  }

  /**
   * Takes it off the GPU for good, unless it has scratch memory. HSA reclaims that by suspending
   * the queue, whether or not the driver still has it.
   */
  boolean tryInactivate() {
    if (!hasScratch) {
      Reclaimer.quietly(() -> hsa.hsa_queue_inactivate(handle));
    }
    return !hasScratch;
  }
}

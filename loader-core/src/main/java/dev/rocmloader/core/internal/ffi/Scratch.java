package dev.rocmloader.core.internal.ffi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Native memory for the length of a call. Small blocks are pooled, and not in a thread-local: that
 * would cost a block per virtual thread, and pin the class loader to the host's threads.
 */
public final class Scratch implements AutoCloseable {
  private static final int POOLED_SIZE = 16 * 1024;
  private static final int SLOTS = 64;
  // Slots lie a cache line apart.
  private static final int STRIDE = 16;
  private static final AtomicReferenceArray<Scratch> POOL =
      new AtomicReferenceArray<>(SLOTS * STRIDE);

  private final ByteBuffer bytes;
  private final long address;

  private Scratch(long size) {
    LocalProcess process = LocalProcess.get();
    if (size <= POOLED_SIZE) {
      bytes = ByteBuffer.allocateDirect(POOLED_SIZE).order(ByteOrder.nativeOrder());
      address = process.addressOf(bytes);
    } else {
      // A direct buffer of this size would linger until a collection.
      address = size < Integer.MAX_VALUE - 8 ? process.call(process.require("malloc"), size) : 0;
      if (address == 0) {
        throw new OutOfMemoryError("Cannot allocate " + size + " bytes of native memory");
      }
      bytes = process.view(address, (int) size);
    }
  }

  /** At least this many bytes, with any content. */
  public static Scratch of(long size) {
    Scratch pooled = size <= POOLED_SIZE ? POOL.getAndSet(slot(), null) : null;
    return pooled != null ? pooled : new Scratch(size);
  }

  /** The memory, in the machine's byte order. Use absolute gets and puts only. */
  public ByteBuffer bytes() {
    return bytes;
  }

  public long address() {
    return address;
  }

  @Override
  public void close() {
    if (bytes.capacity() <= POOLED_SIZE) {
      POOL.setRelease(slot(), this);
    } else {
      LocalProcess.get().call(LocalProcess.get().require("free"), address);
    }
  }

  private static int slot() {
    return (int) (Thread.currentThread().getId() & (SLOTS - 1)) * STRIDE;
  }
}

package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;

/** Copies Java's memory to and from a GPU through host memory, so the driver never sees it. */
final class HostChunks {
  private static final int CHUNK = 2 << 20;

  private final Engine engine;

  /** A chunk that is not in use, or 0. */
  private final AtomicLong spare = new AtomicLong();

  HostChunks(Engine engine) {
    this.engine = engine;
  }

  /** Copies all that remains of the data, in either direction. */
  void copy(ByteBuffer data, long address, boolean toGpu) {
    long chunk = spare.getAndSet(0);
    if (chunk == 0) {
      chunk = engine.allocateShared(engine.argumentPool, CHUNK);
    }
    try {
      ByteBuffer view = LocalProcess.get().view(chunk, CHUNK);
      for (int done = 0; done < data.remaining(); ) {
        int size = Math.min(CHUNK, data.remaining() - done);
        if (toGpu) {
          view.put(0, data, data.position() + done, size);
          engine.hsa.hsa_memory_copy(address + done, chunk, size);
        } else {
          engine.hsa.hsa_memory_copy(chunk, address + done, size);
          data.put(data.position() + done, view, 0, size);
        }
        done += size;
      }
    } finally {
      if (!spare.compareAndSet(0, chunk)) {
        engine.hsa.hsa_amd_memory_pool_free(chunk);
      }
    }
  }
}

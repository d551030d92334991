package dev.rocmloader.hip.internal.amd.runtime;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.shim.LibcApi;
import dev.rocmloader.core.internal.shim.LinuxApi;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A code object in native memory, for as long as HIP may read it.
 *
 * <p>For each load, HIP parses /proc/self/maps up to the image's address, and each module adds
 * lines near the top. So images go far below those, each under the last, which keeps that search
 * short.
 */
record ImageMemory(long address, long capacity) {
  private static final long TOP = 1L << 44;
  private static final long SPAN = TOP / 2;
  private static final long PAGE = 1 << 16;
  private static final int PROT_READ_WRITE = 3;
  private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
  private static final AtomicLong USED = new AtomicLong();

  static ImageMemory of(ByteBuffer image) {
    LocalProcess process = LocalProcess.get();
    int size = image.remaining();
    long capacity = (size + 2 * PAGE) & -PAGE;
    long hint = TOP - USED.addAndGet(capacity) % SPAN; // If that is taken, any address will do.
    long address =
        Host.WINDOWS
            ? libc().malloc(capacity)
            : Linux.API.mmap(hint, capacity, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
    if (address == 0 || address == -1) {
      throw new OutOfMemoryError("Cannot allocate " + size + " bytes for a code object");
    }
    process.view(address, size).put(image);
    return new ImageMemory(address, capacity);
  }

  void free() {
    if (Host.WINDOWS) {
      libc().free(address);
    } else {
      Linux.API.munmap(address, capacity);
    }
  }

  private static LibcApi libc() {
    return LibcApi.BINDER.bind(LocalProcess.get()).functions();
  }

  /** Not for Windows. */
  private static final class Linux {
    static final LinuxApi API = LinuxApi.BINDER.bind(LocalProcess.get()).functions();
  }
}

package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.core.internal.binding.Translator;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.LibcApi;
import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.hsa.internal.GpuEvents;
import dev.rocmloader.hsa.internal.lifetime.Reclaimer;
import java.util.concurrent.atomic.AtomicBoolean;

/** What the memory, signals, code and queues of this process share. */
public final class Engine implements Translator {
  final NativeRuntime runtime;
  final WorkApi hsa;
  final LibcApi libc = LibcApi.BINDER.bind(LocalProcess.get()).functions();
  final Reclaimer reclaimer = new Reclaimer();
  final GpuEvents events;
  final HostChunks staging = new HostChunks(this);

  /** Host memory that may hold kernels' arguments. */
  final long argumentPool;

  private final long[] gpus;
  private final AtomicBoolean mustSayNoCodeRuns;

  public Engine(NativeRuntime runtime, long argumentPool, long[] gpus) {
    this.runtime = runtime;
    this.argumentPool = argumentPool;
    this.gpus = gpus.clone();
    events = new GpuEvents(runtime);
    hsa = WorkApi.BINDER.bind(runtime.library(Role.HSA), this).functions();
    mustSayNoCodeRuns =
        new AtomicBoolean(runtime.loadRecord().simulated() && !runtime.loadRecord().emulated());
  }

  long allocate(long pool, long bytes) {
    reclaimer.sweep();
    long[] memory = new long[1];
    hsa.hsa_amd_memory_pool_allocate(pool, Math.max(1, bytes), 0, memory);
    return memory[0];
  }

  /** Allocates host memory that every GPU can reach. */
  long allocateShared(long pool, long bytes) {
    long memory = allocate(pool, bytes);
    try {
      if (gpus.length > 0) {
        hsa.hsa_amd_agents_allow_access(gpus.length, gpus.clone(), 0, memory);
      }
      return memory;
    } catch (RuntimeException e) {
      hsa.hsa_amd_memory_pool_free(memory);
      throw e;
    }
  }

  /** C's memory, for what HSA keeps a pointer to: that may outlive these classes. */
  long malloc(long bytes) {
    long memory = libc.malloc(bytes);
    if (memory == 0) {
      throw new OutOfMemoryError("Cannot allocate " + bytes + " bytes of native memory");
    }
    return memory;
  }

  /**
   * Any other kind of signal takes one of the driver's 4,096 events, and with none left no queue
   * can be created, not even HIP's. Our waits poll, so they need no event.
   */
  long newSignal(long value) {
    long[] signal = new long[1];
    hsa.hsa_amd_signal_create(value, 0, 0, WorkApi.HSA_AMD_SIGNAL_AMD_GPU_ONLY, signal);
    return signal[0];
  }

  void warnIfNoCodeRuns() {
    if (mustSayNoCodeRuns.get() && mustSayNoCodeRuns.getAndSet(false)) {
      Log.warn(
          "A kernel was dispatched under the setting simulate, so no GPU code ran. To run kernels"
              + " on the CPU, add loader-emulator and use the setting emulate instead.");
    }
  }

  String describe(int status) {
    long[] text = new long[1];
    boolean known = hsa.hsa_status_string(status, text) == 0 && text[0] != 0;
    return "status " + status + (known ? ", " + LocalProcess.get().text(text[0]) : ".");
  }

  @Override
  public RuntimeException failure(String function, int status) {
    return new HsaException(function + " failed with " + describe(status), status);
  }
}

package dev.rocmloader.hip.internal.amd.runtime;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hsa.internal.GpuEvents;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Takes the reports of faults over which ROCm 5 and 6 would abort. The GPU's queues have then
 * stopped for good, and HIP does not know, so every later call has to be refused.
 */
final class AbortingFaults {
  private static final VarHandle INTS =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

  private final GpuEvents events;

  /** HSA's status for the first of HIP's queues that failed, or 0. Only the anchor can tell. */
  private final ByteBuffer queueError;

  AbortingFaults(NativeRuntime runtime) {
    events = new GpuEvents(runtime);
    events.listen();
    long word = runtime.shim().functions().rocm_loader_watch_hips_queues();
    queueError =
        word == 0
            ? ByteBuffer.allocateDirect(Integer.BYTES)
            : LocalProcess.get().view(word, Integer.BYTES);
  }

  /** Throws with the statuses of ROCm 7, where a fault likewise ends the use of all GPUs. */
  void check() {
    int status = (int) INTS.getAcquire(queueError, 0);
    if (events.stoppedAgent() != 0) {
      throw failure("A GPU " + events.cause(), HipApi.hipErrorIllegalAddress);
    } else if (status != 0) {
      throw failure(
          String.format(
              "A kernel stopped its queue with HSA's status %#x, as a failed assert does", status),
          HipApi.hipErrorLaunchFailure);
    }
  }

  private static GpuException failure(String what, int status) {
    return new GpuException(what + ". This process can no longer use HIP.", status);
  }
}

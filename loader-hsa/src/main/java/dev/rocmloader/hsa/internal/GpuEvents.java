package dev.rocmloader.hsa.internal;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.LibcApi;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hears of a GPU's memory fault or reset. HSA aborts the process over one that nobody hears. */
public final class GpuEvents {
  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final NativeRuntime runtime;

  /** Where the shim copies the first such event. It is never freed, as no handler can be undone. */
  private volatile @Nullable ByteBuffer event;

  public GpuEvents(NativeRuntime runtime) {
    this.runtime = runtime;
  }

  /** HSA must have started. */
  public synchronized void listen() {
    if (event == null) {
      LocalProcess process = LocalProcess.get();
      long memory = LibcApi.BINDER.bind(process).functions().malloc(EventStruct.SIZE_OF);
      if (memory == 0) {
        throw new OutOfMemoryError("Cannot allocate native memory");
      }
      ByteBuffer view = process.view(memory, EventStruct.SIZE_OF);
      view.put(0, new byte[EventStruct.SIZE_OF]);
      new HsaSession(runtime)
          .addEventHandler(runtime.shim().callback("rocm_loader_note_gpu_event"), memory);
      event = view;
    }
  }

  /** The agent whose queues the driver has stopped, or 0. */
  public long stoppedAgent() {
    ByteBuffer view = event;
    return view == null ? 0 : (long) LONGS.getAcquire(view, EventStruct.AGENT);
  }

  /** What happened to that agent, as in "had a memory fault". */
  public String cause() {
    ByteBuffer view = Objects.requireNonNull(event);
    return view.getInt(EventStruct.EVENT_TYPE) == HsaApi.HSA_AMD_GPU_MEMORY_FAULT_EVENT
        ? "had a memory fault at 0x" + Long.toHexString(view.getLong(EventStruct.VIRTUAL_ADDRESS))
        : "was reset after a hang or a hardware error";
  }
}

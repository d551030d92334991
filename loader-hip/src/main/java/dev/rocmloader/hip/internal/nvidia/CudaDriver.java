package dev.rocmloader.hip.internal.nvidia;

import dev.rocmloader.core.internal.ffi.CurrentDevice;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.ffi.Scratch;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.Shim;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.driver.Box;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.driver.RuntimeDriver;
import dev.rocmloader.hsa.internal.launch.KernelFacts;
import dev.rocmloader.hsa.internal.launch.LoadedModule;
import java.nio.ByteBuffer;

/** One device through the CUDA driver. It uses the primary context, as other libraries do. */
final class CudaDriver extends RuntimeDriver<CudaApi> {
  private final CudaLibrary library;

  /** Where a call may write what nobody reads. */
  private final ByteBuffer ignored = ByteBuffer.allocateDirect(Integer.BYTES);

  private final long ignoredAddress = LocalProcess.get().addressOf(ignored);
  private final int device;
  private final long context;

  private CudaDriver(Shim shim, DeviceFacts facts, CudaLibrary library, int device, long context) {
    super(shim, facts, library.binding, current(library, context), Driver::checkNotInCallback);
    this.library = library;
    this.device = device;
    this.context = context;
  }

  static Driver open(NativeRuntime runtime, DeviceFacts facts) {
    CudaLibrary library = new CudaLibrary(runtime);
    int device = library.cuda.cuDeviceGet(facts.ordinal());
    long context = library.cuda.cuDevicePrimaryCtxRetain(device);
    return new CudaDriver(runtime.shim(), facts, library, device, context);
  }

  private static CurrentDevice current(CudaLibrary library, long context) {
    long get = library.binding.address("cuCtxGetCurrent");
    return new CurrentDevice(get, library.binding.address("cuCtxSetCurrent"), context, true);
  }

  @Override
  protected int allowAccess(Driver peer) {
    return calls.cuCtxEnablePeerAccess(((CudaDriver) peer).context, 0);
  }

  @Override
  protected void readCapture(long stream, long[] graph, long[] nodes, long[] count) {
    calls.cuStreamGetCaptureInfo_v3(
        stream, new int[1], new long[1], graph, nodes, new long[1], count);
  }

  @Override
  public GpuException failure(String what, int status) {
    return library.failure(what, " on device " + facts.ordinal(), status);
  }

  @Override
  public long handle() {
    return device;
  }

  @Override
  public void whileCurrent(Runnable action) {
    long before = library.cuda.cuCtxGetCurrent();
    library.cuda.cuCtxSetCurrent(context);
    try {
      action.run();
    } finally {
      library.cuda.cuCtxSetCurrent(before);
    }
  }

  /** Not so on WSL and Jetson. */
  @Override
  public boolean sharesManagedMemory() {
    int attribute = CudaApi.CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS;
    return calls.cuDeviceGetAttribute(attribute, device) != 0;
  }

  @Override
  public void copy(long target, long source, long bytes, long stream) {
    enqueue.cuMemcpyAsync(target, source, bytes, stream);
  }

  @Override
  public void copyToDevice(long target, long source, long bytes, long stream) {
    enqueue.cuMemcpyHtoDAsync_v2(target, source, bytes, stream);
  }

  @Override
  public void copyToHost(long target, long source, long bytes, long stream) {
    enqueue.cuMemcpyDtoHAsync_v2(target, source, bytes, stream);
  }

  @Override
  public void copyBox(Box target, Box source, long stream) {
    calls.cuMemcpy3DAsync_v2(CudaCopyField.describe(target, source), stream);
  }

  /** Many threads get a sixth fewer small requests through blocking streams. */
  @Override
  public boolean prefersNonBlockingStreams() {
    return true;
  }

  @Override
  public boolean ownsStream(long stream) {
    long[] owner = new long[1];
    return calls.cuStreamGetCtx(stream, owner) == 0 && owner[0] == context;
  }

  @Override
  public LoadedModule<KernelFacts> load(byte[] binary) {
    return new CudaModule(calls, this, library.binding.has("cuFuncGetParamInfo"), binary);
  }

  @Override
  public boolean launchesCooperatively() {
    int attribute = CudaApi.CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH;
    return calls.cuDeviceGetAttribute(attribute, device) != 0;
  }

  @Override
  public boolean capturesLaunches() {
    return library.binding.has("cuStreamGetCaptureInfo_v3"); // From CUDA 12.3.
  }

  @Override
  public boolean isCaptured(long stream) {
    if (stream == 0) {
      return enqueue.cuStreamIsCapturing(0, ignoredAddress)
          == CudaApi.CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    }
    try (Scratch status = Scratch.of(Integer.BYTES)) {
      return enqueue.cuStreamIsCapturing(stream, status.address()) == 0
          && status.bytes().getInt(0) != 0;
    }
  }

  @Override
  public void setCaptureFrontier(long stream, long[] nodes) {
    calls.cuStreamUpdateCaptureDependencies_v2(
        stream,
        nodes.length == 0 ? null : nodes,
        0,
        nodes.length,
        CudaApi.CU_STREAM_SET_CAPTURE_DEPENDENCIES);
  }
}

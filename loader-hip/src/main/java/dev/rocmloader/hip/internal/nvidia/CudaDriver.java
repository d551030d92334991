package dev.rocmloader.hip.internal.nvidia;

import dev.rocmloader.core.internal.ffi.Binding;
import dev.rocmloader.core.internal.ffi.CurrentDevice;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.ffi.Scratch;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.Holds;
import dev.rocmloader.core.internal.shim.Mailbox;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.StreamPriority;
import dev.rocmloader.hip.internal.driver.Box;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.driver.FaultLog;
import dev.rocmloader.hip.internal.driver.Geometry;
import dev.rocmloader.hip.internal.driver.LoadedModule;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One device through the CUDA driver. It uses the primary context, as other libraries do. */
final class CudaDriver implements Driver {
  private final CudaLibrary library;
  private final CudaApi cuda;

  /** For the calls that only enqueue. They harm no capture, so they skip what guards one. */
  private final CudaApi enqueue;

  /** Where a call may write what nobody reads. */
  private final ByteBuffer ignored = ByteBuffer.allocateDirect(Integer.BYTES);

  private final long ignoredAddress = LocalProcess.get().addressOf(ignored);
  private final DeviceFacts facts;
  private final Mailbox mailbox;
  private final Holds holds;
  private final CudaApi unbound;
  private final int device;
  private final long context;

  CudaDriver(NativeRuntime runtime, DeviceFacts facts) {
    this.facts = facts;
    library = new CudaLibrary(runtime);
    mailbox = new Mailbox(runtime.shim());
    holds = new Holds(runtime.shim());
    Binding<CudaApi> binding = library.binding;
    unbound = binding.on(null, this::failure, null);
    device = unbound.cuDeviceGet(facts.ordinal());
    context = unbound.cuDevicePrimaryCtxRetain(device);
    long get = binding.address("cuCtxGetCurrent");
    long set = binding.address("cuCtxSetCurrent");
    CurrentDevice current = new CurrentDevice(get, set, context, true);
    long exchange = binding.address("cuThreadExchangeStreamCaptureMode");
    CurrentDevice sparing = CurrentDevice.sparingCaptures(current, exchange);
    cuda = binding.on(sparing, this::failure, Driver::checkNotInCallback);
    enqueue = binding.on(current, this::failure, Driver::checkNotInCallback);
  }

  @Override
  public DeviceFacts facts() {
    return facts;
  }

  @Override
  public GpuException failure(String what, int status) {
    return library.failure(what, " on device " + facts.ordinal(), status);
  }

  @Override
  public @Nullable FaultLog faultLog() {
    return null;
  }

  @Override
  public long handle() {
    return device;
  }

  @Override
  public void whileCurrent(Runnable action) {
    long before = unbound.cuCtxGetCurrent();
    unbound.cuCtxSetCurrent(context);
    try {
      action.run();
    } finally {
      unbound.cuCtxSetCurrent(before);
    }
  }

  @Override
  public boolean canAccess(Driver peer) {
    return cuda.cuDeviceCanAccessPeer(device, ((CudaDriver) peer).device) != 0;
  }

  @Override
  public void enableAccess(Driver peer) {
    int status = cuda.cuCtxEnablePeerAccess(((CudaDriver) peer).context, 0);
    if (status != 0 && status != CudaApi.CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED) {
      throw failure("cuCtxEnablePeerAccess", status);
    }
  }

  @Override
  public long freeMemory() {
    long[] free = new long[1];
    cuda.cuMemGetInfo_v2(free, new long[1]);
    return free[0];
  }

  @Override
  public long allocate(long bytes) {
    return cuda.cuMemAlloc_v2(bytes);
  }

  @Override
  public long allocateManaged(long bytes) {
    return cuda.cuMemAllocManaged(bytes, CudaApi.CU_MEM_ATTACH_GLOBAL);
  }

  /** Not so on WSL and Jetson. */
  @Override
  public boolean sharesManagedMemory() {
    int attribute = CudaAttribute.CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS.number;
    return cuda.cuDeviceGetAttribute(attribute, device) != 0;
  }

  @Override
  public void free(long address) {
    cuda.cuMemFree_v2(address);
  }

  @Override
  public long allocatePinned(long bytes) {
    return cuda.cuMemHostAlloc(
        bytes, CudaApi.CU_MEMHOSTALLOC_PORTABLE | CudaApi.CU_MEMHOSTALLOC_DEVICEMAP);
  }

  @Override
  public void freePinned(long address) {
    cuda.cuMemFreeHost(address);
  }

  @Override
  public Runnable hold(ByteBuffer direct) {
    return holds.hold(direct);
  }

  @Override
  public void register(long host, long bytes) {
    cuda.cuMemHostRegister_v2(
        host, bytes, CudaApi.CU_MEMHOSTREGISTER_PORTABLE | CudaApi.CU_MEMHOSTREGISTER_DEVICEMAP);
  }

  @Override
  public void unregister(long host) {
    cuda.cuMemHostUnregister(host);
  }

  @Override
  public long deviceAddress(long host) {
    return cuda.cuMemHostGetDevicePointer_v2(host, 0);
  }

  @Override
  public boolean owns(long address, long bytes) {
    long[] base = new long[1];
    long[] size = new long[1];
    int[] owner = new int[1];
    return cuda.cuMemGetAddressRange_v2(base, size, address) == 0
        && bytes <= base[0] + size[0] - address
        && cuda.cuPointerGetAttribute(owner, CudaApi.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address)
            == 0
        && owner[0] == facts.ordinal();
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
    cuda.cuMemcpy3DAsync_v2(CudaCopyField.describe(target, source), stream);
  }

  @Override
  public void fill(long address, int width, int value, long count, long stream) {
    switch (width) {
      case 1 -> enqueue.cuMemsetD8Async(address, value, count, stream);
      case 2 -> enqueue.cuMemsetD16Async(address, value, count, stream);
      default -> enqueue.cuMemsetD32Async(address, value, count, stream);
    }
  }

  @Override
  public long createStream(boolean blocking, StreamPriority priority) {
    int[] least = new int[1];
    int[] greatest = new int[1];
    if (priority != StreamPriority.NORMAL) {
      cuda.cuCtxGetStreamPriorityRange(least, greatest);
    }
    return cuda.cuStreamCreateWithPriority(
        blocking ? 0 : CudaApi.CU_STREAM_NON_BLOCKING,
        priority == StreamPriority.HIGH ? greatest[0] : least[0]);
  }

  /** Many threads get a sixth fewer small requests through blocking streams. */
  @Override
  public boolean prefersNonBlockingStreams() {
    return true;
  }

  @Override
  public boolean ownsStream(long stream) {
    long[] owner = new long[1];
    return cuda.cuStreamGetCtx(stream, owner) == 0 && owner[0] == context;
  }

  @Override
  public void destroyStream(long stream) {
    cuda.cuStreamDestroy_v2(stream);
  }

  @Override
  public void synchronizeStream(long stream) {
    cuda.cuStreamSynchronize(stream);
  }

  @Override
  public boolean isStreamDone(long stream) {
    return isDone("cuStreamQuery", cuda.cuStreamQuery(stream));
  }

  @Override
  public void waitForEvent(long stream, long event) {
    cuda.cuStreamWaitEvent(stream, event, 0);
  }

  @Override
  public void addCallback(long stream, IntConsumer action) {
    mailbox.post(
        action, (callback, argument) -> cuda.cuStreamAddCallback(stream, callback, argument, 0));
  }

  @Override
  public long createEvent(boolean timed) {
    return cuda.cuEventCreate(timed ? 0 : CudaApi.CU_EVENT_DISABLE_TIMING);
  }

  @Override
  public void destroyEvent(long event) {
    cuda.cuEventDestroy_v2(event);
  }

  @Override
  public void recordEvent(long event, long stream) {
    enqueue.cuEventRecord(event, stream);
  }

  @Override
  public boolean isEventDone(long event) {
    return isDone("cuEventQuery", cuda.cuEventQuery(event));
  }

  private boolean isDone(String query, int status) {
    if (status != 0 && status != CudaApi.CUDA_ERROR_NOT_READY) {
      throw failure(query, status);
    }
    return status == 0;
  }

  @Override
  public float elapsedMillis(long start, long end) {
    return cuda.cuEventElapsedTime(start, end);
  }

  @Override
  public LoadedModule load(byte[] binary) {
    return new CudaModule(cuda, this, library.binding.has("cuFuncGetParamInfo"), binary);
  }

  @Override
  public int occupancy(long function, int blockSize, int dynamicLds) {
    return cuda.cuOccupancyMaxActiveBlocksPerMultiprocessor(function, blockSize, dynamicLds);
  }

  @Override
  public void launch(long function, Geometry g, long stream, long parameters) {
    if (g.cooperative()) {
      cuda.cuLaunchCooperativeKernel(
          function,
          g.gridX(),
          g.gridY(),
          g.gridZ(),
          g.blockX(),
          g.blockY(),
          g.blockZ(),
          g.lds(),
          stream,
          parameters);
    } else {
      enqueue.cuLaunchKernel(
          function,
          g.gridX(),
          g.gridY(),
          g.gridZ(),
          g.blockX(),
          g.blockY(),
          g.blockZ(),
          g.lds(),
          stream,
          parameters,
          0);
    }
  }

  @Override
  public boolean launchesCooperatively() {
    int attribute = CudaAttribute.CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH.number;
    return cuda.cuDeviceGetAttribute(attribute, device) != 0;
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
  public void beginCapture(long stream) {
    cuda.cuStreamBeginCapture_v2(stream, CudaApi.CU_STREAM_CAPTURE_MODE_RELAXED);
  }

  @Override
  public long[] captureFrontier(long stream) {
    long[] nodes = new long[1];
    long[] count = new long[1];
    cuda.cuStreamGetCaptureInfo_v3(
        stream, new int[1], new long[1], new long[1], nodes, new long[1], count);
    long[] frontier = new long[(int) count[0]];
    if (frontier.length > 0) {
      LocalProcess.get().view(nodes[0], frontier.length * Long.BYTES).asLongBuffer().get(frontier);
    }
    return frontier;
  }

  @Override
  public void setCaptureFrontier(long stream, long[] nodes) {
    cuda.cuStreamUpdateCaptureDependencies_v2(
        stream,
        nodes.length == 0 ? null : nodes,
        0,
        nodes.length,
        CudaApi.CU_STREAM_SET_CAPTURE_DEPENDENCIES);
  }

  @Override
  public void captureGraph(long graph, long stream) {
    long[] parent = new long[1];
    long[] nodes = new long[1];
    long[] count = new long[1];
    cuda.cuStreamGetCaptureInfo_v3(
        stream, new int[1], new long[1], parent, nodes, new long[1], count);
    long child = cuda.cuGraphAddChildGraphNode(parent[0], nodes[0], count[0], graph);
    setCaptureFrontier(stream, new long[] {child});
  }

  @Override
  public long endCapture(long stream) {
    long[] graph = new long[1];
    cuda.cuStreamEndCapture(stream, graph);
    return graph[0];
  }

  @Override
  public long instantiate(long graph) {
    return cuda.cuGraphInstantiateWithFlags(graph, 0);
  }

  @Override
  public void destroyGraph(long graph) {
    cuda.cuGraphDestroy(graph);
  }

  @Override
  public void launchExecutable(long executable, long stream) {
    cuda.cuGraphLaunch(executable, stream);
  }

  @Override
  public void destroyExecutable(long executable) {
    cuda.cuGraphExecDestroy(executable);
  }
}

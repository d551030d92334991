package dev.rocmloader.hip.internal.driver;

import dev.rocmloader.core.internal.binding.Binding;
import dev.rocmloader.core.internal.ffi.CurrentDevice;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.shim.Holds;
import dev.rocmloader.core.internal.shim.Mailbox;
import dev.rocmloader.core.internal.shim.Shim;
import dev.rocmloader.hip.StreamPriority;
import dev.rocmloader.hsa.internal.launch.Geometry;
import dev.rocmloader.hsa.internal.launch.LoadedModule.Variable;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** What driving a device takes on either platform. A subclass adds the rest, and its quirks. */
public abstract class RuntimeDriver<A extends RuntimeApi> implements Driver {
  protected final A calls;

  /** For the calls that only enqueue. They harm no capture, so they skip what guards one. */
  protected final A enqueue;

  protected final DeviceFacts facts;
  private final Mailbox mailbox;
  private final Holds holds;

  /** The check runs ahead of each call. */
  @SuppressWarnings("this-escape") // Nothing is called until the subclass is whole.
  protected RuntimeDriver(
      Shim shim, DeviceFacts facts, Binding<A> binding, CurrentDevice current, Runnable check) {
    this.facts = facts;
    mailbox = new Mailbox(shim);
    holds = new Holds(shim);
    long exchange = binding.address("hipThreadExchangeStreamCaptureMode");
    calls = binding.on(current.sparingCaptures(exchange), this::failure, check);
    enqueue = binding.on(current, this::failure, check);
  }

  /** Begins a call that names a stream, and returns what {@link #exit} takes. */
  protected long enter(long stream) {
    return 0;
  }

  protected void exit(long stamp) {}

  protected final void onStream(long stream, Runnable call) {
    long stamp = enter(stream);
    try {
      call.run();
    } finally {
      exit(stamp);
    }
  }

  /** Gets a capture's graph, the address of its last nodes, and their count. */
  protected abstract void readCapture(long stream, long[] graph, long[] nodes, long[] count);

  /** Returns the status. */
  protected abstract int allowAccess(Driver peer);

  @Override
  public DeviceFacts facts() {
    return facts;
  }

  @Override
  public boolean canAccess(Driver peer) {
    return calls.hipDeviceCanAccessPeer((int) handle(), (int) peer.handle()) != 0;
  }

  @Override
  public void enableAccess(Driver peer) {
    succeeded(
        "Enabling peer access", allowAccess(peer), RuntimeApi.hipErrorPeerAccessAlreadyEnabled);
  }

  @Override
  public long freeMemory() {
    long[] free = new long[1];
    calls.hipMemGetInfo(free, new long[1]);
    return free[0];
  }

  @Override
  public long allocate(long bytes) {
    return calls.hipMalloc(bytes);
  }

  @Override
  public long allocateManaged(long bytes) {
    return calls.hipMallocManaged(bytes, RuntimeApi.hipMemAttachGlobal);
  }

  /** Makes a call that waits for every stream. */
  protected void waitForDevice(Runnable call) {
    call.run();
  }

  @Override
  public void free(long address) {
    waitForDevice(() -> calls.hipFree(address));
  }

  @Override
  public long allocatePinned(long bytes) {
    return calls.hipHostMalloc(
        bytes, RuntimeApi.hipHostMallocPortable | RuntimeApi.hipHostMallocMapped);
  }

  @Override
  public void freePinned(long address) {
    waitForDevice(() -> calls.hipHostFree(address));
  }

  @Override
  public Runnable hold(ByteBuffer direct) {
    return holds.hold(direct);
  }

  @Override
  public void register(long host, long bytes) {
    int flags = RuntimeApi.hipHostRegisterPortable | RuntimeApi.hipHostRegisterMapped;
    calls.hipHostRegister(host, bytes, flags);
  }

  @Override
  public void unregister(long host) {
    waitForDevice(() -> calls.hipHostUnregister(host));
  }

  @Override
  public long deviceAddress(long host) {
    return calls.hipHostGetDevicePointer(host, 0);
  }

  @Override
  public boolean owns(long address, long bytes) {
    long[] base = new long[1];
    long[] size = new long[1];
    int[] owner = new int[1];
    int attribute = RuntimeApi.HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
    return calls.hipMemGetAddressRange(base, size, address) == 0
        && bytes <= base[0] + size[0] - address
        && calls.hipPointerGetAttribute(owner, attribute, address) == 0
        && owner[0] == facts.ordinal();
  }

  @Override
  public void fill(long address, int width, int value, long count, long stream) {
    long stamp = enter(stream);
    try {
      switch (width) {
        case 1 -> enqueue.hipMemsetD8Async(address, value, count, stream);
        case 2 -> enqueue.hipMemsetD16Async(address, value, count, stream);
        default -> enqueue.hipMemsetD32Async(address, value, count, stream);
      }
    } finally {
      exit(stamp);
    }
  }

  @Override
  public long createStream(boolean blocking, StreamPriority priority) {
    int[] least = new int[1];
    int[] greatest = new int[1];
    if (priority != StreamPriority.NORMAL) {
      calls.hipDeviceGetStreamPriorityRange(least, greatest);
    }
    int level = priority == StreamPriority.HIGH ? greatest[0] : least[0];
    return calls.hipStreamCreateWithPriority(blocking ? 0 : RuntimeApi.hipStreamNonBlocking, level);
  }

  @Override
  public void destroyStream(long stream) {
    calls.hipStreamDestroy(stream);
  }

  @Override
  public void synchronizeStream(long stream) {
    onStream(stream, () -> calls.hipStreamSynchronize(stream));
  }

  @Override
  public boolean isStreamDone(long stream) {
    long stamp = enter(stream);
    try {
      return succeeded(
          "Querying a stream", calls.hipStreamQuery(stream), RuntimeApi.hipErrorNotReady);
    } finally {
      exit(stamp);
    }
  }

  @Override
  public void waitForEvent(long stream, long event) {
    onStream(stream, () -> calls.hipStreamWaitEvent(stream, event, 0));
  }

  @Override
  public void addCallback(long stream, IntConsumer action) {
    mailbox.post(
        action,
        (callback, argument) ->
            onStream(stream, () -> calls.hipStreamAddCallback(stream, callback, argument, 0)));
  }

  @Override
  public long createEvent(boolean timed) {
    return calls.hipEventCreateWithFlags(timed ? 0 : RuntimeApi.hipEventDisableTiming);
  }

  @Override
  public void destroyEvent(long event) {
    calls.hipEventDestroy(event);
  }

  @Override
  public void recordEvent(long event, long stream) {
    onStream(stream, () -> enqueue.hipEventRecord(event, stream));
  }

  @Override
  public boolean isEventDone(long event) {
    return succeeded("Querying an event", calls.hipEventQuery(event), RuntimeApi.hipErrorNotReady);
  }

  /** Throws for any status but 0 and the one that is expected. */
  private boolean succeeded(String what, int status, int expected) {
    if (status != 0 && status != expected) {
      throw failure(what, status);
    }
    return status == 0;
  }

  @Override
  public float elapsedMillis(long start, long end) {
    return calls.hipEventElapsedTime(start, end);
  }

  /** Null if the module has no such variable. */
  public @Nullable Variable variable(long module, String symbol) {
    long[] address = new long[1];
    long[] size = new long[1];
    int status = calls.hipModuleGetGlobal(address, size, module, symbol);
    boolean found = succeeded("Finding " + symbol, status, RuntimeApi.hipErrorNotFound);
    return found ? new Variable(address[0], size[0]) : null;
  }

  @Override
  public int occupancy(long function, int blockSize, int lds) {
    return calls.hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(function, blockSize, lds);
  }

  @Override
  public void launch(long function, Geometry grid, long stream, long parameters) {
    int x = grid.gridX();
    int y = grid.gridY();
    int z = grid.gridZ();
    int width = grid.blockX();
    int height = grid.blockY();
    int depth = grid.blockZ();
    long stamp = enter(stream);
    try {
      if (grid.cooperative()) {
        calls.hipModuleLaunchCooperativeKernel(
            function, x, y, z, width, height, depth, grid.lds(), stream, parameters);
      } else {
        enqueue.hipModuleLaunchKernel(
            function, x, y, z, width, height, depth, grid.lds(), stream, parameters, 0);
      }
    } finally {
      exit(stamp);
    }
  }

  @Override
  public void beginCapture(long stream) {
    calls.hipStreamBeginCapture(stream, RuntimeApi.hipStreamCaptureModeRelaxed);
  }

  @Override
  public long[] captureFrontier(long stream) {
    long[] nodes = new long[1];
    long[] count = new long[1];
    readCapture(stream, new long[1], nodes, count);
    long[] frontier = new long[(int) count[0]];
    if (frontier.length > 0) {
      LocalProcess.get().view(nodes[0], frontier.length * Long.BYTES).asLongBuffer().get(frontier);
    }
    return frontier;
  }

  @Override
  public void captureGraph(long graph, long stream) {
    long[] parent = new long[1];
    long[] nodes = new long[1];
    long[] count = new long[1];
    readCapture(stream, parent, nodes, count);
    long child = calls.hipGraphAddChildGraphNode(parent[0], nodes[0], count[0], graph);
    setCaptureFrontier(stream, new long[] {child});
  }

  @Override
  public long endCapture(long stream) {
    long[] graph = new long[1];
    calls.hipStreamEndCapture(stream, graph);
    return graph[0];
  }

  @Override
  public long instantiate(long graph) {
    return calls.hipGraphInstantiateWithFlags(graph, 0);
  }

  @Override
  public void destroyGraph(long graph) {
    calls.hipGraphDestroy(graph);
  }

  @Override
  public void launchExecutable(long executable, long stream) {
    onStream(stream, () -> calls.hipGraphLaunch(executable, stream));
  }

  @Override
  public void destroyExecutable(long executable) {
    calls.hipGraphExecDestroy(executable);
  }
}

package dev.rocmloader.hip.internal.amd;

import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.discovery.Version;
import dev.rocmloader.core.internal.ffi.CurrentDevice;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.host.LargeStack;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.Holds;
import dev.rocmloader.core.internal.shim.Library;
import dev.rocmloader.core.internal.shim.Mailbox;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.StreamPriority;
import dev.rocmloader.hip.internal.driver.Box;
import dev.rocmloader.hip.internal.driver.CaptureDelay;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.driver.FaultLog;
import dev.rocmloader.hip.internal.driver.Geometry;
import dev.rocmloader.hip.internal.driver.LoadedModule;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One device through HIP. */
final class HipDriver implements Driver {
  private static final AtomicBoolean SAID_NO_CODE_RUNS = new AtomicBoolean();

  private final HipLibrary library;
  private final HipApi hip;

  /** For the calls that only enqueue. They harm no capture, so they skip what guards one. */
  private final HipApi enqueue;

  private final DeviceFacts facts;
  private final Version version;
  private final Mailbox mailbox;
  private final Holds holds;
  private final @Nullable FaultLog faultLog;
  private final @Nullable BoundsApi bounds;
  private final DestructionLock destruction;
  private final StreamFlusher flusher;
  private final Headroom headroom = new Headroom(this);

  /** Read without a lock by every launch: a stale true only repeats the check. */
  private boolean mustSayNoCodeRuns;

  private long patterns;

  private HipDriver(NativeRuntime runtime, DeviceFacts facts) {
    this.facts = facts;
    library = new HipLibrary(runtime);
    version = library.version();
    mailbox = new Mailbox(runtime.shim());
    holds = new Holds(runtime.shim());
    destruction = new DestructionLock(version);
    flusher = new StreamFlusher(this, destruction, version);
    Library simulator = runtime.simulator();
    faultLog =
        simulator != null && facts.emulated() ? new EmulatorFaults(simulator, facts.pci()) : null;
    bounds =
        simulator != null && facts.emulated() ? BoundsApi.BINDER.bind(simulator).functions() : null;
    mustSayNoCodeRuns = simulator != null && !facts.emulated();
    CurrentDevice current = current(library, facts);
    long exchange = library.binding.address("hipThreadExchangeStreamCaptureMode");
    CurrentDevice sparing = CurrentDevice.sparingCaptures(current, exchange);
    Runnable check = checkBeforeCalls(runtime, version);
    hip = library.binding.on(sparing, this::failure, check);
    enqueue = library.binding.on(current, this::failure, check);
  }

  private static Runnable checkBeforeCalls(NativeRuntime runtime, Version version) {
    if (Host.WINDOWS || !RocmQuirk.FAULTS_ABORT.affects(version) || !runtime.has(Role.HSA)) {
      return Driver::checkNotInCallback;
    }
    AbortingFaults faults = new AbortingFaults(runtime);
    return () -> {
      Driver.checkNotInCallback();
      faults.check();
    };
  }

  static Driver open(NativeRuntime runtime, DeviceFacts facts) {
    HipDriver driver = new HipDriver(runtime, facts);
    // A device's first stream compiles HIP's copy kernels, which needs what any compile needs.
    return LargeStack.call(
        "rocm-loader-open",
        () -> {
          synchronized (new Comgr(runtime).lock()) {
            driver.destroyStream(driver.createStream(true, StreamPriority.NORMAL));
            // HIP makes the default stream at its first use, when the GPU may be full.
            driver.headroom.create("Opening it", () -> driver.hip.hipStreamQuery(0));
          }
          return driver;
        });
  }

  /** A lone device is always current, and asking would be half of what we add to a launch. */
  private static @Nullable CurrentDevice current(HipLibrary library, DeviceFacts facts) {
    int[] count = new int[1];
    library.hip.hipGetDeviceCount(count);
    long get = count[0] == 1 ? 0 : library.binding.address("hipGetDevice");
    long set = library.binding.address("hipSetDevice");
    long forget = library.binding.address("hipGetLastError");
    return CurrentDevice.forgettingErrors(get, set, facts.ordinal(), forget);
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
    return faultLog;
  }

  @Override
  public long handle() {
    return facts.ordinal();
  }

  @Override
  public void whileCurrent(Runnable action) {
    int before = library.hip.hipGetDevice();
    library.hip.hipSetDevice(facts.ordinal());
    try {
      action.run();
    } finally {
      library.hip.hipSetDevice(before);
    }
  }

  @Override
  public boolean canAccess(Driver peer) {
    return hip.hipDeviceCanAccessPeer(facts.ordinal(), peer.facts().ordinal()) != 0;
  }

  /** Without a link, HIP waits, and by version copies nothing, overruns a buffer or crashes. */
  @Override
  public boolean copiesWith(Driver peer) {
    return canAccess(peer) && peer.canAccess(this);
  }

  @Override
  public boolean fillsHostMemoryLater() {
    return !RocmQuirk.HOST_FILLS_WAIT.affects(version);
  }

  @Override
  public void enableAccess(Driver peer) {
    int status = hip.hipDeviceEnablePeerAccess(peer.facts().ordinal(), 0);
    if (status != 0 && status != HipApi.hipErrorPeerAccessAlreadyEnabled) {
      throw failure("hipDeviceEnablePeerAccess", status);
    }
  }

  @Override
  public long freeMemory() {
    long[] free = new long[1];
    hip.hipMemGetInfo(free, new long[1]);
    return free[0];
  }

  @Override
  public void checkRoom() {
    headroom.check("A kernel's first launch", 0);
  }

  @Override
  public long allocate(long bytes) {
    return headroom.allocate(() -> hip.hipMalloc(bytes));
  }

  @Override
  public void noteUse(long address, long bytes) {
    if (bounds != null) {
      bounds.rocm_simulator_note_use(address, bytes);
    }
  }

  /** ROCm 7 refuses this during a capture in the global mode, but does the capture no harm. */
  @Override
  public long allocateManaged(long bytes) {
    for (long start = System.nanoTime(); ; CaptureDelay.pause(start)) {
      try {
        return hip.hipMallocManaged(bytes, HipApi.hipMemAttachGlobal);
      } catch (GpuException e) {
        if (e.status() != HipApi.hipErrorStreamCaptureUnsupported) {
          throw e;
        }
      }
    }
  }

  @Override
  public void free(long address) {
    destruction.waitForDevice(() -> hip.hipFree(address));
  }

  @Override
  public long allocatePinned(long bytes) {
    return hip.hipHostMalloc(bytes, HipApi.hipHostMallocPortable | HipApi.hipHostMallocMapped);
  }

  @Override
  public void freePinned(long address) {
    destruction.waitForDevice(() -> hip.hipHostFree(address));
  }

  @Override
  public Runnable hold(ByteBuffer direct) {
    return holds.hold(direct);
  }

  @Override
  public void register(long host, long bytes) {
    hip.hipHostRegister(host, bytes, HipApi.hipHostRegisterPortable | HipApi.hipHostRegisterMapped);
  }

  @Override
  public void unregister(long host) {
    destruction.waitForDevice(() -> hip.hipHostUnregister(host));
  }

  @Override
  public long deviceAddress(long host) {
    return hip.hipHostGetDevicePointer(host, 0);
  }

  @Override
  public boolean owns(long address, long bytes) {
    long[] base = new long[1];
    long[] size = new long[1];
    int[] owner = new int[1];
    return hip.hipMemGetAddressRange(base, size, address) == 0
        && bytes <= base[0] + size[0] - address
        && hip.hipPointerGetAttribute(owner, HipApi.HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address)
            == 0
        && owner[0] == facts.ordinal();
  }

  @Override
  public void copy(long target, long source, long bytes, long stream) {
    long stamp = destruction.enter(stream);
    try {
      enqueue.hipMemcpyAsync(target, source, bytes, HipApi.hipMemcpyDefault, stream);
    } finally {
      destruction.exit(stamp);
    }
  }

  /** The call for two dimensions would wait for the stream if the source is the host's memory. */
  @Override
  public void copyBox(Box to, Box from, long stream) {
    destruction.call(stream, () -> hip.hipMemcpy3DAsync(HipCopyField.describe(to, from), stream));
  }

  @Override
  public void fill(long address, int width, int value, long count, long stream) {
    long start = address & 7;
    if (start != 0 && start + count * width < 8 && RocmQuirk.ENDLESS_SHORT_FILL.affects(version)) {
      int pattern = width == 1 ? value * 0x101 : value;
      copy(address, patterns() + 8L * pattern, count * width, stream);
      return;
    }
    destruction.call(
        stream,
        () -> {
          switch (width) {
            case 1 -> enqueue.hipMemsetD8Async(address, value, count, stream);
            case 2 -> enqueue.hipMemsetD16Async(address, value, count, stream);
            default -> enqueue.hipMemsetD32Async(address, value, count, stream);
          }
        });
  }

  /** Pinned memory with each 16-bit value four times over. */
  private synchronized long patterns() {
    if (patterns == 0) {
      int size = 8 << 16;
      long address = allocatePinned(size);
      ByteBuffer table = LocalProcess.get().view(address, size);
      for (long value = 0; table.hasRemaining(); value++) {
        table.putLong(value * 0x0001_0001_0001_0001L);
      }
      patterns = address;
    }
    return patterns;
  }

  @Override
  public long createStream(boolean blocking, StreamPriority priority) {
    int[] least = new int[1];
    int[] greatest = new int[1];
    if (priority != StreamPriority.NORMAL) {
      hip.hipDeviceGetStreamPriorityRange(least, greatest);
    }
    int flags = blocking ? 0 : HipApi.hipStreamNonBlocking;
    int level = priority == StreamPriority.HIGH ? greatest[0] : least[0];
    return headroom.create(
        "Creating a stream", () -> hip.hipStreamCreateWithPriority(flags, level));
  }

  @Override
  public boolean ownsStream(long stream) {
    return library.hip.hipGetStreamDeviceId(stream) == facts.ordinal();
  }

  @Override
  public void flushStream(long stream) {
    flusher.flush(stream);
  }

  @Override
  public void destroyStream(long stream) {
    destruction.destroy(() -> hip.hipStreamDestroy(stream));
  }

  @Override
  public void synchronizeStream(long stream) {
    destruction.call(stream, () -> hip.hipStreamSynchronize(stream));
  }

  @Override
  public boolean isStreamDone(long stream) {
    long stamp = destruction.enter(stream);
    try {
      return isDone("hipStreamQuery", hip.hipStreamQuery(stream));
    } finally {
      destruction.exit(stamp);
    }
  }

  @Override
  public void waitForEvent(long stream, long event) {
    destruction.call(stream, () -> hip.hipStreamWaitEvent(stream, event, 0));
  }

  @Override
  public void addCallback(long stream, IntConsumer action) {
    mailbox.post(
        action,
        (callback, argument) ->
            destruction.call(
                stream, () -> hip.hipStreamAddCallback(stream, callback, argument, 0)));
  }

  @Override
  public boolean refusesCallback(long stream) {
    return stream == 0
        && hip.hipStreamIsCapturing(0, new int[1]) == HipApi.hipErrorStreamCaptureImplicit;
  }

  @Override
  public long createEvent(boolean timed) {
    return hip.hipEventCreateWithFlags(timed ? 0 : HipApi.hipEventDisableTiming);
  }

  @Override
  public void destroyEvent(long event) {
    hip.hipEventDestroy(event);
  }

  @Override
  public void recordEvent(long event, long stream) {
    destruction.call(stream, () -> enqueue.hipEventRecord(event, stream));
  }

  @Override
  public boolean isEventDone(long event) {
    return isDone("hipEventQuery", hip.hipEventQuery(event));
  }

  private boolean isDone(String query, int status) {
    if (status != 0 && status != HipApi.hipErrorNotReady) {
      throw failure(query, status);
    }
    return status == 0;
  }

  @Override
  public float elapsedMillis(long start, long end) {
    return hip.hipEventElapsedTime(start, end);
  }

  @Override
  public LoadedModule load(byte[] binary) {
    return new HipModule(hip, this, headroom, version, binary);
  }

  @Override
  public int occupancy(long function, int blockSize, int dynamicLds) {
    return hip.hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(function, blockSize, dynamicLds);
  }

  @Override
  public void launch(long function, Geometry g, long stream, long parameters) {
    long stamp = destruction.enter(stream);
    try {
      enqueueLaunch(function, g, stream, parameters);
    } finally {
      destruction.exit(stamp);
    }
    if (mustSayNoCodeRuns) {
      sayNoCodeRuns();
    }
  }

  private void enqueueLaunch(long function, Geometry g, long stream, long parameters) {
    if (g.cooperative()) {
      hip.hipModuleLaunchCooperativeKernel(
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
      enqueue.hipModuleLaunchKernel(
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
    int attribute = HipAttribute.hipDeviceAttributeCooperativeLaunch.number;
    return library.binding.has("hipModuleLaunchCooperativeKernel")
        && hip.hipDeviceGetAttribute(attribute, facts.ordinal()) != 0;
  }

  private void sayNoCodeRuns() {
    mustSayNoCodeRuns = false;
    if (!SAID_NO_CODE_RUNS.getAndSet(true)) {
      Log.warn(
          "A kernel was launched under the setting simulate, so no GPU code ran and its output is"
              + " unchanged. To run kernels on the CPU, add loader-emulator and use the setting"
              + " emulate (rocm.loader.emulate, ROCM_LOADER_EMULATE) instead.");
    }
  }

  @Override
  public boolean capturesLaunches() {
    return !RocmQuirk.GRAPHS_LACK_MODULE_KERNELS.affects(version);
  }

  @Override
  public boolean runsBranches() {
    return !RocmQuirk.BRANCHES_OF_GRAPHS_CRASH.affects(version);
  }

  /** HIP lets the default stream work beside any capture, apart from its callbacks. */
  @Override
  public boolean isCaptured(long stream) {
    if (stream == 0) {
      return false;
    }
    int[] status = new int[1];
    return hip.hipStreamIsCapturing(stream, status) == 0 && status[0] != 0;
  }

  @Override
  public void beginCapture(long stream) {
    hip.hipStreamBeginCapture(stream, HipApi.hipStreamCaptureModeRelaxed);
  }

  @Override
  public long[] captureFrontier(long stream) {
    long[] nodes = new long[1];
    long[] count = new long[1];
    hip.hipStreamGetCaptureInfo_v2(stream, new int[1], new long[1], new long[1], nodes, count);
    long[] frontier = new long[(int) count[0]];
    if (frontier.length > 0) {
      LocalProcess.get().view(nodes[0], frontier.length * Long.BYTES).asLongBuffer().get(frontier);
    }
    return frontier;
  }

  @Override
  public void setCaptureFrontier(long stream, long[] nodes) {
    hip.hipStreamUpdateCaptureDependencies(
        stream,
        nodes.length == 0 ? null : nodes,
        nodes.length,
        HipApi.hipStreamSetCaptureDependencies);
  }

  @Override
  public void captureGraph(long graph, long stream) {
    long[] parent = new long[1];
    long[] nodes = new long[1];
    long[] count = new long[1];
    hip.hipStreamGetCaptureInfo_v2(stream, new int[1], new long[1], parent, nodes, count);
    long child = hip.hipGraphAddChildGraphNode(parent[0], nodes[0], count[0], graph);
    setCaptureFrontier(stream, new long[] {child});
  }

  @Override
  public long endCapture(long stream) {
    long[] graph = new long[1];
    try {
      hip.hipStreamEndCapture(stream, graph);
    } catch (GpuException spoilt) {
      recover(stream, spoilt);
      throw spoilt;
    }
    return graph[0];
  }

  /** After a spoilt capture, HIP refuses every wait for the stream until a capture succeeds. */
  private void recover(long stream, GpuException spoilt) {
    try {
      long[] graph = new long[1];
      beginCapture(stream);
      hip.hipStreamEndCapture(stream, graph);
      destroyGraph(graph[0]);
    } catch (GpuException e) {
      spoilt.addSuppressed(e);
    }
  }

  @Override
  public long instantiate(long graph) {
    return headroom.create("Building a graph", () -> hip.hipGraphInstantiateWithFlags(graph, 0));
  }

  @Override
  public void destroyGraph(long graph) {
    hip.hipGraphDestroy(graph);
  }

  @Override
  public void launchExecutable(long executable, long stream) {
    destruction.call(stream, () -> hip.hipGraphLaunch(executable, stream));
  }

  @Override
  public void destroyExecutable(long executable) {
    hip.hipGraphExecDestroy(executable);
  }
}

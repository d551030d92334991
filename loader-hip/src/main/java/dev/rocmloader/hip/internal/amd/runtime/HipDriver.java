package dev.rocmloader.hip.internal.amd.runtime;

import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.discovery.Version;
import dev.rocmloader.core.internal.ffi.CurrentDevice;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.host.LargeStack;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.Library;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.StreamPriority;
import dev.rocmloader.hip.internal.amd.compiler.Comgr;
import dev.rocmloader.hip.internal.driver.Box;
import dev.rocmloader.hip.internal.driver.CaptureDelay;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.driver.RuntimeDriver;
import dev.rocmloader.hsa.internal.launch.EmulatorApi;
import dev.rocmloader.hsa.internal.launch.EmulatorFaults;
import dev.rocmloader.hsa.internal.launch.FaultLog;
import dev.rocmloader.hsa.internal.launch.Geometry;
import dev.rocmloader.hsa.internal.launch.KernelFacts;
import dev.rocmloader.hsa.internal.launch.LoadedModule;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One device through HIP. */
public final class HipDriver extends RuntimeDriver<HipApi> {
  private static final AtomicBoolean SAID_NO_CODE_RUNS = new AtomicBoolean();

  /**
   * A virtual thread may change its carrier until the call, so the simulator learns it only then.
   */
  private static final ThreadLocal<long @Nullable []> LABEL = new ThreadLocal<>();

  private final HipLibrary library;
  private final Version version;
  private final @Nullable FaultLog faultLog;
  private final @Nullable EmulatorApi emulator;
  private final DestructionLock destruction;
  private final StreamFlusher flusher;
  private final Headroom headroom = new Headroom(this);

  /** Read without a lock by every launch: a stale true only repeats the check. */
  private boolean mustSayNoCodeRuns;

  private long patterns;

  private HipDriver(NativeRuntime runtime, DeviceFacts facts, HipLibrary library) {
    super(runtime.shim(), facts, library.binding, current(library, facts), check(runtime, library));
    this.library = library;
    version = library.version();
    destruction = new DestructionLock(version);
    flusher = new StreamFlusher(this, destruction, version);
    Library simulator = runtime.simulator();
    emulator =
        simulator != null && facts.emulated()
            ? EmulatorApi.BINDER.bind(simulator).functions()
            : null;
    faultLog =
        emulator == null
            ? null
            : new EmulatorFaults(
                emulator,
                EmulatorFaults.locationOf(facts.pci()),
                text -> new GpuException(text, HipApi.hipErrorLaunchFailure));
    mustSayNoCodeRuns = simulator != null && !facts.emulated();
  }

  private static Runnable check(NativeRuntime runtime, HipLibrary library) {
    Version version = library.version();
    if (Host.WINDOWS || !RocmQuirk.FAULTS_ABORT.affects(version) || !runtime.has(Role.HSA)) {
      return Driver::checkNotInCallback;
    }
    AbortingFaults faults = new AbortingFaults(runtime);
    return () -> {
      Driver.checkNotInCallback();
      faults.check();
    };
  }

  public static Driver open(NativeRuntime runtime, DeviceFacts facts) {
    HipDriver driver = new HipDriver(runtime, facts, new HipLibrary(runtime));
    // A device's first stream compiles HIP's copy kernels, which needs what any compile needs.
    return LargeStack.call(
        "rocm-loader-open",
        () -> {
          synchronized (new Comgr(runtime).lock()) {
            driver.destroyStream(driver.createStream(true, StreamPriority.NORMAL));
            // HIP makes the default stream at its first use, when the GPU may be full.
            driver.headroom.create("Opening it", () -> driver.calls.hipStreamQuery(0));
          }
          return driver;
        });
  }

  /** A lone device is always current, and asking would be half of what we add to a launch. */
  private static CurrentDevice current(HipLibrary library, DeviceFacts facts) {
    int[] count = new int[1];
    library.hip.hipGetDeviceCount(count);
    long get = count[0] == 1 ? 0 : library.binding.address("hipGetDevice");
    long set = library.binding.address("hipSetDevice");
    long forget = library.binding.address("hipGetLastError");
    return CurrentDevice.forgettingErrors(get, set, facts.ordinal(), forget);
  }

  @Override
  protected long enter(long stream) {
    long stamp = destruction.enter(stream);
    if (emulator != null) {
      long[] words = LABEL.get();
      emulator.rocm_simulator_label_thread(words, words == null ? 0 : words.length);
    }
    return stamp;
  }

  @Override
  public void label(long @Nullable [] words) {
    LABEL.set(words);
  }

  @Override
  protected void exit(long stamp) {
    if (emulator != null) {
      emulator.rocm_simulator_label_thread(null, 0);
    }
    destruction.exit(stamp);
  }

  @Override
  protected void waitForDevice(Runnable call) {
    destruction.waitForDevice(call);
  }

  @Override
  protected int allowAccess(Driver peer) {
    return calls.hipDeviceEnablePeerAccess(peer.facts().ordinal(), 0);
  }

  @Override
  protected void readCapture(long stream, long[] graph, long[] nodes, long[] count) {
    calls.hipStreamGetCaptureInfo_v2(stream, new int[1], new long[1], graph, nodes, count);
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
  public void checkRoom() {
    headroom.check("A kernel's first launch", 0);
  }

  @Override
  public long allocate(long bytes) {
    return headroom.allocate(() -> super.allocate(bytes));
  }

  @Override
  public void noteUse(long address, long bytes) {
    if (emulator != null) {
      emulator.rocm_simulator_note_use(address, bytes);
    }
  }

  /** ROCm 7 refuses this during a capture in the global mode, but does the capture no harm. */
  @Override
  public long allocateManaged(long bytes) {
    for (long start = System.nanoTime(); ; CaptureDelay.pause(start)) {
      try {
        return super.allocateManaged(bytes);
      } catch (GpuException e) {
        if (e.status() != HipApi.hipErrorStreamCaptureUnsupported) {
          throw e;
        }
      }
    }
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
    onStream(stream, () -> calls.hipMemcpy3DAsync(HipCopyField.describe(to, from), stream));
  }

  @Override
  public void fill(long address, int width, int value, long count, long stream) {
    long start = address & 7;
    if (start != 0 && start + count * width < 8 && RocmQuirk.ENDLESS_SHORT_FILL.affects(version)) {
      int pattern = width == 1 ? value * 0x101 : value;
      copy(address, patterns() + 8L * pattern, count * width, stream);
    } else {
      super.fill(address, width, value, count, stream);
    }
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
    return headroom.create("Creating a stream", () -> super.createStream(blocking, priority));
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
    destruction.destroy(() -> calls.hipStreamDestroy(stream));
  }

  @Override
  public boolean refusesCallback(long stream) {
    return stream == 0
        && calls.hipStreamIsCapturing(0, new int[1]) == HipApi.hipErrorStreamCaptureImplicit;
  }

  @Override
  public LoadedModule<KernelFacts> load(byte[] binary) {
    return new HipModule(calls, this, headroom, version, binary);
  }

  @Override
  public void launch(long function, Geometry g, long stream, long parameters) {
    super.launch(function, g, stream, parameters);
    if (mustSayNoCodeRuns) {
      sayNoCodeRuns();
    }
  }

  @Override
  public boolean launchesCooperatively() {
    int attribute = HipApi.hipDeviceAttributeCooperativeLaunch;
    return library.binding.has("hipModuleLaunchCooperativeKernel")
        && calls.hipDeviceGetAttribute(attribute, facts.ordinal()) != 0;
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
    return calls.hipStreamIsCapturing(stream, status) == 0 && status[0] != 0;
  }

  @Override
  public void setCaptureFrontier(long stream, long[] nodes) {
    calls.hipStreamUpdateCaptureDependencies(
        stream,
        nodes.length == 0 ? null : nodes,
        nodes.length,
        HipApi.hipStreamSetCaptureDependencies);
  }

  @Override
  public long endCapture(long stream) {
    try {
      return super.endCapture(stream);
    } catch (GpuException spoilt) {
      // HIP refuses every wait for the stream from now on, until a capture succeeds.
      try {
        beginCapture(stream);
        destroyGraph(super.endCapture(stream));
      } catch (GpuException e) {
        spoilt.addSuppressed(e);
      }
      throw spoilt;
    }
  }

  @Override
  public long instantiate(long graph) {
    return headroom.create("Building a graph", () -> super.instantiate(graph));
  }
}

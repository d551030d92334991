package dev.rocmloader.hip.internal.driver;

import dev.rocmloader.core.internal.shim.Mailbox;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.StreamPriority;
import dev.rocmloader.hsa.internal.launch.FaultLog;
import dev.rocmloader.hsa.internal.launch.Geometry;
import dev.rocmloader.hsa.internal.launch.KernelFacts;
import dev.rocmloader.hsa.internal.launch.LoadedModule;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One device of a platform's runtime, in this JVM. Each call runs with that device current, and a
 * failure is a {@link GpuException}. Addresses and handles are the runtime's own, and unchecked. No
 * call disturbs a capture, unless it names a stream that {@link #isCaptured}.
 */
public interface Driver {
  /** The runtime waits for a callback to return, so a call from one would never end. */
  static void checkNotInCallback() {
    if (Mailbox.inCallback()) {
      throw new IllegalStateException(
          "A stream callback must not use the GPU. Chain that work to GpuStream.whenDone().");
    }
  }

  DeviceFacts facts();

  /** The exception for a status, saying what failed. */
  GpuException failure(String what, int status);

  /** Where the faults of kernels are kept, if no status reports them; otherwise null. */
  default @Nullable FaultLog faultLog() {
    return null;
  }

  /** For an emulated device: describes the kernels that this thread enqueues from now on. */
  default void label(long @Nullable [] words) {}

  /**
   * Waits for all streams, those of other libraries too. The runtimes' own call for that spoils
   * every capture in progress, whatever its mode. Freeing memory waits just as well, and does not.
   */
  default void synchronize() {
    long scrap;
    try {
      scrap = allocate(1);
    } catch (GpuException e) {
      if (!e.isOutOfMemory()) {
        throw e;
      }
      freePinned(allocatePinned(1));
      return;
    }
    free(scrap);
  }

  /** The {@code hipDevice_t} or {@code CUdevice}. */
  long handle();

  /** Runs an action on this platform thread with the device current, and puts the old one back. */
  void whileCurrent(Runnable action);

  /** Whether this device's kernels could be given the memory of another. */
  boolean canAccess(Driver peer);

  /** Whether one call copies between this device's memory and another's, rightly and at once. */
  default boolean copiesWith(Driver peer) {
    return true;
  }

  /** Whether a fill of the host's memory is only enqueued, as others are. */
  default boolean fillsHostMemoryLater() {
    return true;
  }

  /** Allows what {@link #canAccess} asks about, unless it is allowed already. */
  void enableAccess(Driver peer);

  // Memory.

  long freeMemory();

  /**
   * Throws for lack of memory, unless there is room for what the runtime allocates by itself. It is
   * for a runtime that would crash without.
   */
  default void checkRoom() {}

  long allocate(long bytes);

  /**
   * Says how many bytes of an allocation the kernels that are enqueued from now on may touch, or -1
   * if its buffer is closed. Only an emulated device can hold them to that.
   */
  default void noteUse(long address, long bytes) {}

  long allocateManaged(long bytes);

  /** Whether the host may touch managed memory while any kernel runs. If not, that is a crash. */
  default boolean sharesManagedMemory() {
    return true;
  }

  /** Frees what {@link #allocate} or {@link #allocateManaged} gave. */
  void free(long address);

  /** Host memory that every device can address. */
  long allocatePinned(long bytes);

  void freePinned(long address);

  /** Keeps memory from its arena and the collector, until the result is run. */
  Runnable hold(ByteBuffer direct);

  void register(long host, long bytes);

  void unregister(long host);

  /** Where a kernel finds registered memory. */
  long deviceAddress(long host);

  /** Whether a range lies inside one allocation of this device. */
  boolean owns(long address, long bytes);

  /** Enqueues a copy between any two kinds of memory. */
  void copy(long target, long source, long bytes, long stream);

  /** As {@link #copy}, from the host's memory to the device's, which a runtime need not look up. */
  default void copyToDevice(long target, long source, long bytes, long stream) {
    copy(target, source, bytes, stream);
  }

  /** The same in the other direction. */
  default void copyToHost(long target, long source, long bytes, long stream) {
    copy(target, source, bytes, stream);
  }

  /** Enqueues a copy of rows. A slice pitch is a whole number of row pitches, which are ints. */
  void copyBox(Box target, Box source, long stream);

  /** Enqueues a fill of {@code count} values that are {@code width} bytes wide. */
  void fill(long address, int width, int value, long count, long stream);

  // Streams and events. Stream 0 is the default one.

  /** Creates a stream, whose work is ordered with the default stream's if it is blocking. */
  long createStream(boolean blocking, StreamPriority priority);

  /**
   * Whether work on a blocking stream costs more, and a busy stream may be destroyed. Streams then
   * start as non-blocking, and are replaced once the default stream comes into play.
   */
  default boolean prefersNonBlockingStreams() {
    return false;
  }

  /** Whether another library's stream is on this device. */
  boolean ownsStream(long stream);

  /** For an idle stream that gets no more work: waits now, so that destroying it need not. */
  default void flushStream(long stream) {}

  void destroyStream(long stream);

  void synchronizeStream(long stream);

  boolean isStreamDone(long stream);

  void waitForEvent(long stream, long event);

  /**
   * Runs an action on the device's callback thread, after the stream's work so far and before its
   * later work. The action gets the stream's status.
   */
  void addCallback(long stream, IntConsumer action);

  /** Whether a capture of some other stream is in the way of {@link #addCallback}. */
  default boolean refusesCallback(long stream) {
    return false;
  }

  long createEvent(boolean timed);

  void destroyEvent(long event);

  void recordEvent(long event, long stream);

  boolean isEventDone(long event);

  float elapsedMillis(long start, long end);

  // Code.

  /** Loads the image in a binary that fits the device. */
  LoadedModule<KernelFacts> load(byte[] binary);

  /** How many blocks a multiprocessor runs at once. */
  int occupancy(long function, int blockSize, int dynamicLds);

  /** Enqueues a launch, and allocates nothing. {@code parameters} is an array of pointers. */
  void launch(long function, Geometry geometry, long stream, long parameters);

  /** Whether a {@link Geometry} may be cooperative. */
  boolean launchesCooperatively();

  // Graphs.

  /** Whether a capture records a module's launches, rather than running them. */
  boolean capturesLaunches();

  /** Whether a graph may have pieces that do not follow each other. */
  default boolean runsBranches() {
    return true;
  }

  /**
   * Whether a call that names the stream would join a capture, or spoil one. For the default stream
   * it allocates nothing.
   */
  boolean isCaptured(long stream);

  void beginCapture(long stream);

  /** The nodes that the next work on a captured stream will follow. */
  long[] captureFrontier(long stream);

  void setCaptureFrontier(long stream, long[] nodes);

  /** Adds a copy of a graph to a capture, as if it were the stream's next work. */
  void captureGraph(long graph, long stream);

  /** Returns the graph. */
  long endCapture(long stream);

  /** Returns the executable form of a graph. */
  long instantiate(long graph);

  void destroyGraph(long graph);

  void launchExecutable(long executable, long stream);

  void destroyExecutable(long executable);
}

package dev.rocmloader.hip;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.core.internal.binding.UserFunction;
import dev.rocmloader.hip.internal.arch.Devices;
import dev.rocmloader.hip.internal.copy.Transfer;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.launch.LoadedCode;
import dev.rocmloader.hip.internal.memory.DeviceMemory;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Event;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hip.internal.timeline.Deadline;
import dev.rocmloader.hsa.internal.launch.OpenedCode;
import dev.rocmloader.hsa.internal.struct.ByteOrders;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A GPU, and the source of its memory, streams and modules. Any thread may use it and them. No call
 * depends on the thread's current HIP device, or changes it.
 */
public final class Device implements NativeHandle {

  private record Opened(DeviceMemory memory, GpuStream defaultStream) {}

  private final DeviceFacts facts;
  private final DeviceInfo info;
  private final BuiltKernels built = new BuiltKernels(this);
  private final Object opening = new Object();
  private volatile @Nullable Opened opened;

  Device(DeviceFacts facts) {
    this.facts = facts;
    info = new DeviceInfo(facts);
  }

  /** Returns the {@code hipDevice_t} or {@code CUdevice}. On NVIDIA we use its primary context. */
  @Override
  public long handle() {
    return open().driver.handle();
  }

  /** Returns the N of {@code native:N}. */
  public int ordinal() {
    return info.ordinal();
  }

  /** Returns what to compile for. */
  public TargetId target() {
    return info.target();
  }

  /** Returns the device's properties. */
  public DeviceInfo info() {
    return info;
  }

  /** Returns how many bytes of the device's memory are free now, with those that the pool holds. */
  public long freeMemory() {
    return open().driver.freeMemory() + memory().pool.held();
  }

  /** Returns the pool that device memory comes from. */
  public MemoryPool memoryPool() {
    return new MemoryPool(memory());
  }

  /** Loads compiled code. Its kernels can be found by their name expressions too. */
  public GpuModule load(CompiledCode code) {
    return open().withRoom(() -> new GpuModule(this, code.bytes()));
  }

  /**
   * Loads a code object, or what fits this device from a bundle or library. On NVIDIA, a cubin, a
   * fatbin or PTX. A library has an image for each source file, which is loaded when one of its
   * kernels or variables is first asked for.
   *
   * @throws IllegalArgumentException if the binary is damaged, or has nothing for this device
   */
  public GpuModule load(byte[] binary) {
    return open().withRoom(() -> new GpuModule(this, binary));
  }

  /** Loads a file, as {@link #load(byte[])} does. A library stays open until the module closes. */
  public GpuModule load(Path binary) throws IOException {
    try {
      return open().withRoom(() -> loadFile(binary));
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }

  private GpuModule loadFile(Path binary) {
    try {
      return new GpuModule(this, OpenedCode.of(target(), LoadedCode.loader(open()), binary));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Loads the code that a build put beside a generated interface, as {@link #kernels} does, but as
   * a module of the caller's own: to reach its variables, or to close it. {@link GpuModule#bind}
   * then implements the interface.
   */
  public GpuModule loadResource(Class<?> generated) {
    return built.load(generated);
  }

  /**
   * Returns the kernels of an interface that loader-maven-plugin or {@code rocm-loader generate}
   * made. The first call loads the code beside it, which needs no compiler and stays loaded. Later
   * calls return the same object, which any thread may use.
   *
   * <p>If the code was not built for this device, the source is compiled, provided that the build
   * bundled it. On the module path, the interface's package must be open to {@code
   * dev.rocmloader.core}.
   *
   * @throws IllegalArgumentException if there is neither code for this device nor a source
   * @throws CompileException if the source does not compile for this device
   */
  public <T> T kernels(Class<T> generated) {
    return built.shared(generated);
  }

  /** Allocates device memory that holds zeros. A first use that overwrites it all skips them. */
  public DeviceBuffer allocate(long bytes) {
    return new DeviceBuffer(this, memory().allocate(bytes, true, null));
  }

  /** Allocates device memory with any content, which may be that of a closed buffer. */
  public DeviceBuffer allocateUninitialized(long bytes) {
    return new DeviceBuffer(this, memory().allocate(bytes, false, null));
  }

  /** Allocates zeroed, page-locked host memory, which the device copies fastest and can address. */
  public HostBuffer allocatePinned(long bytes) {
    return new HostBuffer(this, memory().pinned(bytes));
  }

  /** Allocates zeroed memory that the driver moves between host and device as they use it. */
  public HostBuffer allocateManaged(long bytes) {
    return new HostBuffer(this, memory().managed(bytes));
  }

  /**
   * Pins the remaining bytes of a direct buffer. Until the result is closed, the memory is not
   * collected and its arena cannot be closed.
   *
   * @throws IllegalArgumentException if it is big-endian, or if any of the bytes are pinned
   *     already, for whichever device
   */
  public HostBuffer register(ByteBuffer direct) {
    return new HostBuffer(this, memory().registered(ByteOrders.checked(direct)));
  }

  /**
   * Borrows device memory that another library allocated. Closing the result does not free it, and
   * the owner must not free it before that. For the address of an open buffer, the result is a view
   * of that buffer, and ends with it.
   *
   * @throws IllegalArgumentException if the range is not inside one allocation of this device
   */
  public DeviceBuffer wrap(long address, long bytes) {
    return new DeviceBuffer(this, memory().borrowed(address, bytes));
  }

  /**
   * Allocates device memory that holds a copy of the data, which it has read by the time it
   * returns. It waits for no kernel. The buffer fits only pointers to elements of that type; see
   * {@link GpuBuffer#untyped}.
   */
  public DeviceBuffer upload(HostData data) {
    return new DeviceBuffer(this, Transfer.uploadToNewBuffer(memory(), data.memory));
  }

  /** Allocates device memory that holds a copy of the array. */
  public DeviceBuffer upload(byte[] array) {
    return upload(HostData.of(array));
  }

  /** Allocates device memory that holds a copy of the array. */
  public DeviceBuffer upload(short[] array) {
    return upload(HostData.of(array));
  }

  /** Allocates device memory that holds a copy of the array. */
  public DeviceBuffer upload(int[] array) {
    return upload(HostData.of(array));
  }

  /** Allocates device memory that holds a copy of the array. */
  public DeviceBuffer upload(long[] array) {
    return upload(HostData.of(array));
  }

  /** Allocates device memory that holds a copy of the array. */
  public DeviceBuffer upload(float[] array) {
    return upload(HostData.of(array));
  }

  /** Allocates device memory that holds a copy of the array. */
  public DeviceBuffer upload(double[] array) {
    return upload(HostData.of(array));
  }

  /** Allocates device memory that holds the records as C structs; see {@link HostData}. */
  public DeviceBuffer upload(Record[] array) {
    return upload(HostData.of(array));
  }

  /**
   * Returns the stream that calls without one use. Its work waits for the earlier work of the
   * device's other streams, and their later work waits for it.
   */
  public GpuStream defaultStream() {
    return opened().defaultStream();
  }

  /** Creates a stream. */
  public GpuStream newStream() {
    return newStream(StreamPriority.NORMAL);
  }

  /** Creates a stream with a priority. */
  public GpuStream newStream(StreamPriority priority) {
    Objects.requireNonNull(priority, "priority");
    return new GpuStream(this, open().withRoom(() -> DeviceStream.create(open(), priority)));
  }

  /**
   * Borrows a stream that another library created. Closing the result does not destroy it, and the
   * owner must not do so before that. If it is non-blocking, the default stream does not wait for
   * it.
   *
   * @param handle a {@code hipStream_t} or {@code CUstream} that is alive
   * @throws IllegalArgumentException if it is not this device's, or has a {@code GpuStream} already
   */
  public GpuStream wrapStream(long handle) {
    return new GpuStream(this, DeviceStream.borrow(open(), handle));
  }

  /** Returns whether {@link #enablePeerAccess} is possible. */
  public boolean canAccessPeer(Device peer) {
    return open().canAccess(peer.open());
  }

  /**
   * Lets this device's kernels take the other one's buffers, from now on. Copies between devices do
   * not need it.
   *
   * @throws dev.rocmloader.core.UnavailableException if the devices are not connected for that
   */
  public void enablePeerAccess(Device peer) {
    open().enableAccess(peer.open());
  }

  /** Creates an event. */
  public GpuEvent newEvent() {
    return new GpuEvent(new Event(open()));
  }

  /** Waits for all streams, as {@link GpuStream#synchronize()} does for one. */
  public void synchronize() {
    open().synchronize();
  }

  /**
   * Waits as {@link #synchronize()} does, but an interrupt ends the wait. The work goes on.
   *
   * @throws InterruptedException if the thread is interrupted before or during the wait
   */
  public void await() throws InterruptedException {
    await(ChronoUnit.FOREVER.getDuration());
  }

  /**
   * Waits as {@link #await()} does, for a limited time.
   *
   * @return false if the time ran out first
   */
  public boolean await(Duration limit) throws InterruptedException {
    return Deadline.within(limit, open()::await);
  }

  @Override
  public String toString() {
    return info.toString();
  }

  OpenDevice open() {
    return memory().device;
  }

  DeviceMemory memory() {
    return opened().memory();
  }

  /** Opened on first use: listing devices must not take memory on each of them. */
  private Opened opened() {
    Opened known = opened;
    if (known == null) {
      synchronized (opening) {
        known = opened;
        if (known == null) {
          OpenDevice device = Devices.open(facts);
          UserFunction.surroundWith(ApiHandles.INSTANCE);
          known =
              new Opened(
                  new DeviceMemory(device), new GpuStream(this, DeviceStream.defaultOf(device)));
          opened = known;
        }
      }
    }
    return known;
  }
}

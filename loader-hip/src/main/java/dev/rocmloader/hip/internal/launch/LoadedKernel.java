package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.memory.Operands;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hsa.internal.launch.ArgumentLayout;
import dev.rocmloader.hsa.internal.launch.Geometry;
import dev.rocmloader.hsa.internal.launch.GridFitting;
import dev.rocmloader.hsa.internal.launch.KernelFacts;
import dev.rocmloader.hsa.internal.launch.Shape;
import dev.rocmloader.target.internal.types.MangledName;
import java.lang.ref.Reference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A kernel on a device: the last stop of every launch before the driver. */
public final class LoadedKernel {
  public final String name;
  public final KernelFacts facts;

  /** One object, by which a {@link FittedShape} knows this kernel. */
  final Function<Shape, Geometry> fit = this::fit;

  final Lifetime module;
  final KernelArguments arguments;
  final ArgumentLayout layout;

  private final Handles handles;
  private final GridFitting fitting;
  private final OpenDevice device;
  private final Driver driver;

  // A thread that reads a stale value only repeats a check.
  private boolean needsRoom;
  private boolean hasCooperated;

  /** The last one that {@link #taking} made. */
  private volatile @Nullable LoadedKernel spread;

  LoadedKernel(Lifetime module, String name, KernelFacts facts, Handles handles) {
    this(module, name, facts, new ArgumentLayout(name, facts.parameters()), handles);
  }

  private LoadedKernel(
      Lifetime module, String name, KernelFacts facts, ArgumentLayout layout, Handles handles) {
    this.handles = handles;
    this.layout = layout;
    this.module = module;
    this.name = name;
    this.facts = facts;
    needsRoom = facts.needsRoom();
    device = module.device;
    driver = device.driver;
    arguments = new KernelArguments(layout, device, handles);
    fitting =
        new GridFitting(
            MangledName.nameOrSymbol(name),
            facts,
            driver.facts().limits(),
            driver.facts().arch().ldsPerWorkgroup());
  }

  /** This kernel with another layout, in which records stand for several parameters. */
  LoadedKernel with(ArgumentLayout other) {
    return other == layout ? this : new LoadedKernel(module, name, facts, other, handles);
  }

  private LoadedKernel taking(@Nullable Object[] values) {
    LoadedKernel other = spread;
    if (other == null || !other.layout.takes(values)) {
      other = with(layout.forValues(values));
      spread = other;
    }
    return other;
  }

  public void launch(DeviceStream stream, Shape shape, @Nullable Object[] values) {
    Geometry geometry = fit(shape);
    LaunchCall call =
        LaunchCall.begin(values.length == layout.count() ? this : taking(values), stream, null);
    try {
      for (int i = 0; i < values.length; i++) {
        call.put(i, values[i]);
      }
      call.launch(geometry);
    } catch (RuntimeException | Error e) {
      call.abandon();
      throw e;
    }
  }

  public PreparedLaunch prepare(Shape shape, @Nullable Object[] values) {
    checkOpen();
    PreparedLaunch launch = new PreparedLaunch(with(layout.forValues(values)), fit(shape));
    for (int i = 0; i < values.length; i++) {
      launch.set(i, values[i]);
    }
    return launch;
  }

  public int maxBlockSize() {
    return fitting.maxThreads();
  }

  public int blocksPerMultiprocessor(int blockSize, int dynamicLds) {
    if (blockSize < 1 || dynamicLds < 0) {
      throw new IllegalArgumentException(
          "A block cannot have " + blockSize + " threads and " + dynamicLds + " bytes of LDS.");
    }
    if (blockSize > maxBlockSize()
        || dynamicLds > driver.facts().arch().ldsPerWorkgroup() - facts.lds()) {
      return 0;
    }
    return module.call(() -> driver.occupancy(facts.function(), blockSize, dynamicLds));
  }

  public int suggestedBlockSize(int dynamicLds) {
    int best = Math.min(facts.waveSize(), maxBlockSize());
    int mostThreads = 1;
    for (int size = best; size <= maxBlockSize(); size += facts.waveSize()) {
      int threads = size * blocksPerMultiprocessor(size, dynamicLds);
      if (threads >= mostThreads) {
        mostThreads = threads;
        best = size;
      }
    }
    return best;
  }

  /** Returns the {@code hipFunction_t} or {@code CUfunction}. */
  public long handle() {
    checkOpen();
    module.expose();
    return facts.function();
  }

  Geometry fit(Shape shape) {
    if (facts.refusal() != null) {
      throw facts.refusal().get();
    }
    Geometry geometry = fitting.fit(shape);
    if (geometry.cooperative()) {
      checkCooperative(geometry);
    }
    return geometry;
  }

  private void checkCooperative(Geometry g) {
    if (!driver.launchesCooperatively()) {
      throw new UnavailableException(
          "Cannot launch %s: device %s, or its runtime, has no cooperative launches."
              .formatted(name, device.ordinal()));
    }
    int most = maxCooperativeBlocks(g.blockX() * g.blockY() * g.blockZ(), g.lds());
    if ((double) g.gridX() * g.gridY() * g.gridZ() > most) {
      throw fitting.wrong(
          "a cooperative launch runs all its blocks at once, and the device holds %s of these"
              .formatted(most));
    }
  }

  public int maxCooperativeBlocks(int blockSize, int dynamicLds) {
    int each = blocksPerMultiprocessor(blockSize, dynamicLds);
    return driver.launchesCooperatively() ? each * driver.facts().arch().multiprocessors() : 0;
  }

  void checkStream(DeviceStream stream) {
    if (stream.device != device) {
      stream.checkSameDevice(device, "kernel " + name);
    }
  }

  /** Enqueues a launch, or adds it to the stream's capture. */
  void submit(DeviceStream stream, Geometry geometry, ArgumentBlock block, Operands operands) {
    if (needsRoom || (geometry.cooperative() && !hasCooperated)) {
      makeRoom(geometry);
    }
    operands.enter(stream);
    try {
      checkOpen();
      if (stream.capture() == null) {
        enqueue(geometry, stream.handle(), block);
      } else {
        record(stream, geometry, block, operands);
      }
    } finally {
      stream.exit();
      Reference.reachabilityFence(module);
    }
  }

  /**
   * The runtime sets up stacks, its heap and the cooperative queue when a launch first needs them.
   */
  private void makeRoom(Geometry geometry) {
    device.withRoom(
        () -> {
          driver.checkRoom();
          return true;
        });
    needsRoom = false;
    hasCooperated |= geometry.cooperative();
  }

  private void enqueue(Geometry geometry, long stream, ArgumentBlock block) {
    try {
      if (geometry.hasWork()) {
        driver.launch(facts.function(), geometry, stream, block.address());
      }
    } catch (GpuException e) {
      throw driver.failure("Launching " + name, e.status());
    } finally {
      Reference.reachabilityFence(block);
    }
  }

  private void record(
      DeviceStream stream, Geometry geometry, ArgumentBlock block, Operands operands) {
    if (geometry.cooperative()) {
      // HIP either runs it at once, or records it as an ordinary launch.
      throw new IllegalStateException(
          "A graph cannot hold the cooperative launch of " + name + ".");
    }
    ArgumentBlock copy = ArgumentBlock.allocate(layout.size);
    copy.bytes().put(0, block.bytes(), 0, layout.size);
    arguments.link(copy);
    operands.record(stream, handle -> enqueue(geometry, handle, copy), module);
  }

  private void checkOpen() {
    if (module.isClosed()) {
      throw new IllegalStateException("The module of the kernel " + name + " is closed.");
    }
  }
}

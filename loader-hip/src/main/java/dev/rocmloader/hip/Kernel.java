package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.Geometry;
import dev.rocmloader.hip.internal.KernelFacts;
import dev.rocmloader.hip.internal.Op;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * A kernel of a loaded module.
 *
 * <p>An argument is a {@link GpuBuffer} or null for a pointer; an {@code int}, {@code long}, {@code
 * float}, {@code double}, {@code short}, {@code byte} or {@code boolean}; or the remaining bytes of
 * a {@link java.nio.ByteBuffer} for a struct. Their count, sizes and kinds, and the grid, are
 * checked against the kernel's metadata, and a mismatch is an {@link IllegalArgumentException}.
 * Metadata has no types, so an {@code int} passes for a {@code float}.
 */
public final class Kernel {
  final Resource module;
  final Signature signature;
  final GridFitting fitting;

  private final Session session;
  private final String name;
  private final KernelFacts facts;

  Kernel(Resource module, String name, KernelFacts facts) {
    this.module = module;
    this.name = name;
    this.facts = facts;
    session = module.session;
    signature = new Signature(name, session, facts.parameters());
    fitting = new GridFitting(name, facts, session.calls.facts());
  }

  /** Enqueues a launch on the device's default stream. */
  public void launch(Grid grid, @Nullable Object... arguments) {
    launch(session.defaultStream, grid, arguments);
  }

  /** Enqueues a launch. */
  public void launch(GpuStream stream, Grid grid, @Nullable Object... arguments) {
    signature.checkCount(arguments.length);
    Geometry geometry = fitting.fit(grid);
    enter(stream);
    try {
      if (stream.isCapturing()) {
        prepare(grid, arguments).run(stream);
        return;
      }
      ArgumentBlock block = stream.arguments(signature.size);
      signature.link(block);
      for (int i = 0; i < arguments.length; i++) {
        Resource memory = signature.put(block.bytes, i, arguments[i]);
        if (memory != null) {
          memory.use(stream);
        }
      }
      enqueue(geometry, stream.handle, block);
    } finally {
      stream.exit();
    }
  }

  /** Checks and lays out a launch once, for a loop that repeats it. */
  public Launch prepare(Grid grid, @Nullable Object... arguments) {
    checkOpen();
    signature.checkCount(arguments.length);
    Launch launch = new Launch(this, fitting.fit(grid));
    for (int i = 0; i < arguments.length; i++) {
      launch.set(i, arguments[i]);
    }
    return launch;
  }

  /** Returns the name that the kernel was looked up by. */
  public String name() {
    return name;
  }

  /** Returns the device that the kernel is on. */
  public Device device() {
    return session.device;
  }

  /** Returns the number of threads in each of its waves. */
  public int waveSize() {
    return facts.waveSize();
  }

  /** Returns the most threads that a block of this kernel can have. */
  public int maxBlockSize() {
    return fitting.maxThreads();
  }

  /** Returns the vector registers that a thread uses. */
  public int registers() {
    return facts.registers();
  }

  /** Returns the bytes of static LDS, or shared memory, that a block uses. */
  public int lds() {
    return facts.lds();
  }

  /** Returns the bytes of scratch, or local memory, that a thread uses. */
  public int scratch() {
    return facts.scratch();
  }

  /** Returns how many blocks of this size the runtime expects a multiprocessor to run at once. */
  public int blocksPerMultiprocessor(int blockSize, int dynamicLds) {
    if (blockSize < 1 || dynamicLds < 0) {
      throw new IllegalArgumentException(
          "A block cannot have " + blockSize + " threads and " + dynamicLds + " bytes of LDS.");
    }
    if (blockSize > maxBlockSize()
        || dynamicLds > device().info().arch().ldsPerWorkgroup() - lds()) {
      return 0;
    }
    return (int)
        module.during(
            () -> session.calls.create(Op.OCCUPANCY, facts.function(), blockSize, dynamicLds));
  }

  /** Returns the largest block size that keeps the most threads on a multiprocessor. */
  public int suggestedBlockSize(int dynamicLds) {
    int best = Math.min(waveSize(), maxBlockSize());
    int mostThreads = 1;
    for (int size = best; size <= maxBlockSize(); size += waveSize()) {
      int threads = size * blocksPerMultiprocessor(size, dynamicLds);
      if (threads >= mostThreads) {
        mostThreads = threads;
        best = size;
      }
    }
    return best;
  }

  @Override
  public String toString() {
    return "Kernel[" + name + ", device " + device().ordinal() + "]";
  }

  /** Takes the stream's lock, as {@link GpuStream#enter} does, for a launch of this kernel. */
  void enter(GpuStream stream) {
    if (stream.session != session) {
      stream.checkSameDevice(session, "kernel " + name);
    }
    stream.enter();
    if (module.isClosed()) {
      stream.exit();
      checkOpen();
    }
  }

  void enqueue(Geometry geometry, long stream, ArgumentBlock block) {
    try {
      int status =
          geometry.hasWork()
              ? session.calls.launch(facts.function(), geometry, stream, block.address)
              : 0;
      if (status != 0) {
        throw session.calls.failure("Launching " + name, status);
      }
    } finally {
      Reference.reachabilityFence(block);
    }
  }

  private void checkOpen() {
    if (module.isClosed()) {
      throw new IllegalStateException("The module of the kernel " + name + " is closed.");
    }
  }
}

package dev.rocmloader.hip;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hip.internal.launch.LoadedKernel;
import dev.rocmloader.hsa.internal.launch.ArgumentLayout;
import org.jspecify.annotations.Nullable;

/**
 * A kernel of a loaded module.
 *
 * <p>An argument is a {@link GpuBuffer} or null for a pointer, and a primitive for a number, which
 * is converted as it would be in a method call. A struct is a record, a {@code MemorySegment}, or
 * the remaining bytes of a little-endian {@link java.nio.ByteBuffer}. A record may also stand for
 * as many consecutive parameters as it has components.
 *
 * <p>The arguments and the grid are checked against the kernel, and a mismatch is an {@link
 * IllegalArgumentException}. Code that this library built carries its types. For other code,
 * whatever it does not tell is left unchecked.
 */
public final class Kernel implements NativeHandle {
  final LoadedKernel kernel;

  private final Device device;

  Kernel(Device device, LoadedKernel kernel) {
    this.device = device;
    this.kernel = kernel;
  }

  /** Returns the {@code hipFunction_t} or {@code CUfunction}, which lasts as long as the module. */
  @Override
  public long handle() {
    return kernel.handle();
  }

  /** Enqueues a launch on the device's default stream. */
  public void launch(Grid grid, @Nullable Object @Nullable ... arguments) {
    launch(device.defaultStream(), grid, arguments);
  }

  /** Enqueues a launch. */
  public void launch(GpuStream stream, Grid grid, @Nullable Object @Nullable ... arguments) {
    kernel.launch(stream.engine, grid.shape, ArgumentLayout.values(arguments));
  }

  /** Checks and lays out a launch once, for a loop that repeats it. */
  public Launch prepare(Grid grid, @Nullable Object @Nullable ... arguments) {
    return new Launch(
        device.defaultStream(), kernel.prepare(grid.shape, ArgumentLayout.values(arguments)));
  }

  /** Returns the name that the kernel was looked up by. */
  public String name() {
    return kernel.name;
  }

  /** Returns the device that the kernel is on. */
  public Device device() {
    return device;
  }

  /** Returns the number of threads in each of its waves. */
  public int waveSize() {
    return kernel.facts.waveSize();
  }

  /** Returns the most threads that a block of this kernel can have. */
  public int maxBlockSize() {
    return kernel.maxBlockSize();
  }

  /** Returns the vector registers that a thread uses. */
  public int registers() {
    return kernel.facts.registers();
  }

  /** Returns the bytes of static LDS, or shared memory, that a block uses. */
  public int lds() {
    return kernel.facts.lds();
  }

  /** Returns the bytes of scratch, or local memory, that a thread uses. */
  public int scratch() {
    return kernel.facts.scratch();
  }

  /** Returns how many blocks of this size the runtime expects a multiprocessor to run at once. */
  public int blocksPerMultiprocessor(int blockSize, int dynamicLds) {
    return kernel.blocksPerMultiprocessor(blockSize, dynamicLds);
  }

  /**
   * Returns how many such blocks a {@link Grid#cooperative} launch may have; 0 if there are none.
   */
  public int maxCooperativeBlocks(int blockSize, int dynamicLds) {
    return kernel.maxCooperativeBlocks(blockSize, dynamicLds);
  }

  /** Returns the largest block size that keeps the most threads on a multiprocessor. */
  public int suggestedBlockSize(int dynamicLds) {
    return kernel.suggestedBlockSize(dynamicLds);
  }

  @Override
  public String toString() {
    return "Kernel[" + name() + ", device " + device().ordinal() + "]";
  }
}

package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.Geometry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A launch that is checked and laid out, from {@link Kernel#prepare}. Running it and setting its
 * arguments allocate nothing. A run takes the arguments as they are then, so they may be changed
 * straight after it. Threads may share one only if none of them changes it.
 */
public final class Launch {
  private final Kernel kernel;
  private final Signature signature;
  private final ArgumentBlock block;
  private final @Nullable Resource[] buffers;
  private Geometry geometry;

  Launch(Kernel kernel, Geometry geometry) {
    this.kernel = kernel;
    this.geometry = geometry;
    signature = kernel.signature;
    block = new ArgumentBlock(signature.size);
    buffers = new Resource[signature.count()];
    signature.link(block);
  }

  /** Enqueues the launch on the device's default stream. */
  public void run() {
    run(kernel.module.session.defaultStream);
  }

  /** Enqueues the launch. */
  public void run(GpuStream stream) {
    kernel.enter(stream);
    try {
      for (int i = 0; i < buffers.length; i++) {
        Resource memory = buffers[i];
        if (memory != null && !memory.tryUse(stream)) {
          throw signature.unusable(i, memory);
        }
      }
      if (stream.isCapturing()) {
        record(stream);
      } else {
        kernel.enqueue(geometry, stream.handle, block);
      }
    } finally {
      stream.exit();
    }
  }

  /** Sets an argument, counted from 0, to anything that {@link Kernel} takes. */
  public Launch set(int index, @Nullable Object value) {
    buffers[index] = signature.put(block.bytes, index, value);
    return this;
  }

  /** Sets an argument without boxing it. */
  public Launch setInt(int index, int value) {
    block.bytes.putInt(signature.valueOffset(index, Integer.BYTES, "an int"), value);
    return this;
  }

  /** Sets an argument without boxing it. */
  public Launch setFloat(int index, float value) {
    block.bytes.putFloat(signature.valueOffset(index, Float.BYTES, "a float"), value);
    return this;
  }

  /** Sets an argument without boxing it. */
  public Launch setLong(int index, long value) {
    block.bytes.putLong(signature.valueOffset(index, Long.BYTES, "a long"), value);
    buffers[index] = null;
    return this;
  }

  /** Sets an argument without boxing it. */
  public Launch setDouble(int index, double value) {
    block.bytes.putDouble(signature.valueOffset(index, Double.BYTES, "a double"), value);
    buffers[index] = null;
    return this;
  }

  /** Changes the grid. */
  public Launch setGrid(Grid grid) {
    geometry = kernel.fitting.fit(grid);
    return this;
  }

  private void record(GpuStream stream) {
    ArgumentBlock copy = new ArgumentBlock(signature.size);
    copy.bytes.put(0, block.bytes, 0, signature.size);
    signature.link(copy);
    Geometry now = geometry;
    List<Resource> used = new ArrayList<>(List.of(kernel.module));
    for (Resource memory : buffers) {
      if (memory != null) {
        used.add(memory);
      }
    }
    stream.submit(handle -> kernel.enqueue(now, handle, copy), used.toArray(new Resource[0]));
  }
}

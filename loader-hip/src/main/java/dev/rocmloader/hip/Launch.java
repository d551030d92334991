package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.launch.PreparedLaunch;
import dev.rocmloader.hsa.internal.struct.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * A launch that is checked and laid out, from {@link Kernel#prepare}. Running it and setting its
 * arguments allocate nothing. A run takes the arguments as they are then, so they may be changed
 * straight after it. Threads may share one only if none of them changes it.
 */
public final class Launch {
  private final GpuStream defaultStream;
  private final PreparedLaunch launch;

  Launch(GpuStream defaultStream, PreparedLaunch launch) {
    this.defaultStream = defaultStream;
    this.launch = launch;
  }

  /** Enqueues the launch on the device's default stream. */
  public void run() {
    run(defaultStream);
  }

  /** Enqueues the launch. */
  public void run(GpuStream stream) {
    launch.run(stream.engine);
  }

  /** Sets an argument, counted from 0, to anything that {@link Kernel} takes. */
  public Launch set(int index, @Nullable Object value) {
    launch.set(index, value);
    return this;
  }

  /** Sets an argument without boxing it. */
  public Launch setInt(int index, int value) {
    launch.set(index, Primitive.INT, value);
    return this;
  }

  /** Sets an argument without boxing it. */
  public Launch setFloat(int index, float value) {
    launch.set(index, Primitive.FLOAT, Float.floatToRawIntBits(value));
    return this;
  }

  /** Sets an argument without boxing it. */
  public Launch setLong(int index, long value) {
    launch.set(index, Primitive.LONG, value);
    return this;
  }

  /** Sets an argument without boxing it. */
  public Launch setDouble(int index, double value) {
    launch.set(index, Primitive.DOUBLE, Double.doubleToRawLongBits(value));
    return this;
  }

  /** Changes the grid. */
  public Launch setGrid(Grid grid) {
    launch.setShape(grid.shape);
    return this;
  }
}

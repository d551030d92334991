package dev.rocmloader.hip.internal;

/** A platform's runtime, in this JVM. */
public interface Driver {
  Operations<?> operations();

  /** Readies a device for work. */
  DeviceCalls open(DeviceFacts device);

  /** The name and meaning of a status. */
  String describe(int status);

  /** The arguments of {@link Op#COPY}, between any two kinds of memory. */
  Object[] copyArguments(long target, long source, long size, long stream);

  boolean hasOrderedAllocation(int ordinal);

  /** Whether stream capture records a module's launches, rather than running them. */
  boolean capturesLaunches();

  /** Enqueues a fill of {@code count} values that are {@code width} bytes wide. */
  default void fill(
      DeviceCalls device, long address, int width, int value, long count, long stream) {
    Op op = width == 1 ? Op.FILL_8 : width == 2 ? Op.FILL_16 : Op.FILL_32;
    device.call(op, address, value, count, stream);
  }

  /** Loads the image in a binary that fits the device. */
  LoadedModule load(DeviceCalls device, byte[] binary);
}

package dev.rocmloader.hip;

/** Memory on a device. */
public final class DeviceBuffer extends GpuBuffer {
  DeviceBuffer(Resource memory, long address, long size, Runnable close) {
    super(memory, address, address, size, close);
  }

  @Override
  public DeviceBuffer slice(long offset, long bytes) {
    checkSlice(offset, bytes);
    return new DeviceBuffer(memory, address + offset, bytes, () -> {});
  }
}

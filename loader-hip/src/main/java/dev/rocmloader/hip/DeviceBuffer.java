package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.memory.Region;

/** Memory on a device. */
public final class DeviceBuffer extends GpuBuffer {
  DeviceBuffer(Device device, Region region) {
    super(device, region);
  }

  @Override
  public DeviceBuffer slice(long offset, long bytes) {
    return new DeviceBuffer(device(), region.slice(offset, bytes));
  }

  @Override
  public DeviceBuffer unordered() {
    return new DeviceBuffer(device(), region.unordered());
  }

  @Override
  public DeviceBuffer untyped() {
    return new DeviceBuffer(device(), region.untyped());
  }
}

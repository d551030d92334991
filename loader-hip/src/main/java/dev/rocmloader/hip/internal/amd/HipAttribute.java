package dev.rocmloader.hip.internal.amd;

/** The values of {@code hipDeviceAttribute_t} that we use. */
public enum HipAttribute {
  hipDeviceAttributeClockRate(5),
  hipDeviceAttributeCooperativeLaunch(10),
  hipDeviceAttributeHostNativeAtomicSupported(15),
  hipDeviceAttributeIntegrated(16),
  hipDeviceAttributeL2CacheSize(19),
  hipDeviceAttributeMaxBlockDimX(26),
  hipDeviceAttributeMaxBlockDimY(27),
  hipDeviceAttributeMaxBlockDimZ(28),
  hipDeviceAttributeMaxGridDimX(29),
  hipDeviceAttributeMaxGridDimY(30),
  hipDeviceAttributeMaxGridDimZ(31),
  hipDeviceAttributeMaxThreadsPerBlock(56),
  hipDeviceAttributeMaxThreadsPerMultiProcessor(57),
  hipDeviceAttributeMultiprocessorCount(63),
  hipDeviceAttributeMaxSharedMemoryPerBlock(74),
  hipDeviceAttributeWarpSize(87),
  hipDeviceAttributeMaxSharedMemoryPerMultiprocessor(10002);

  public final int number;

  HipAttribute(int number) {
    this.number = number;
  }
}

package dev.rocmloader.hip.internal.amd.runtime;

/**
 * The two layouts of {@code hipDeviceProp_t}, as far as we read them. Numbers come from an
 * attribute, which is the same in every version.
 */
public enum HipProperties {
  /** What {@code hipGetDeviceProperties} fills, on every version. */
  ORIGINAL(792, 396),
  /** What {@code hipGetDevicePropertiesR0600} fills. */
  R0600(1472, 1160);

  /** The size of {@code name}, which is the first field, and of {@code gcnArchName}. */
  public static final int TEXT_SIZE = 256;

  public final int size;
  public final int gcnArchName;

  HipProperties(int size, int gcnArchName) {
    this.size = size;
    this.gcnArchName = gcnArchName;
  }
}

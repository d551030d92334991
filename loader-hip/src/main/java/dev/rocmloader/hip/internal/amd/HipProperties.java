package dev.rocmloader.hip.internal.amd;

/**
 * The two layouts of {@code hipDeviceProp_t}, as far as we read them. Numbers come from {@link
 * HipAttribute}, which is the same in every version.
 */
public enum HipProperties {
  ORIGINAL(HipFunction.hipGetDeviceProperties, 792, 396),
  R0600(HipFunction.hipGetDevicePropertiesR0600, 1472, 1160);

  /** The size of {@code name}, which is the first field, and of {@code gcnArchName}. */
  public static final int TEXT_SIZE = 256;

  public final HipFunction function;
  public final int size;
  public final int gcnArchName;

  HipProperties(HipFunction function, int size, int gcnArchName) {
    this.function = function;
    this.size = size;
    this.gcnArchName = gcnArchName;
  }
}

package dev.rocmloader.hip.internal.driver;

import dev.rocmloader.hsa.internal.launch.LaunchLimits;
import dev.rocmloader.target.ArchInfo;

/**
 * What a runtime says of a device.
 *
 * @param uuid empty if the device has none
 */
public record DeviceFacts(
    int ordinal,
    String name,
    ArchInfo arch,
    String pci,
    String uuid,
    long totalMemory,
    int l2Cache,
    int clockKhz,
    boolean integrated,
    boolean simulated,
    boolean emulated,
    LaunchLimits limits) {

  /** What to show after the name of a device that is not hardware. */
  public String caveat() {
    if (emulated) {
      return " (emulated: runs GPU code on the CPU)";
    }
    return simulated ? " (simulated: runs no GPU code)" : "";
  }

  @Override
  public String toString() {
    String kind = emulated ? ", emulated" : simulated ? ", simulated" : "";
    return ordinal + ": " + arch.target() + " (" + name + kind + ")";
  }
}

package dev.rocmloader.emulator;

import dev.rocmloader.emulator.internal.driver.Counting;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hsa.internal.launch.EmulatorFaults;
import dev.rocmloader.hsa.internal.launch.Owner;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What can be asked of the emulator, beyond the results of its kernels. */
public final class Emulator {
  private Emulator() {}

  /**
   * Runs an action, and counts the work of the kernels that it launches on a device, whichever
   * library launches them. It waits for the device before and afterwards. Kernels that other
   * threads launch meanwhile count too, unless they belong to another JUnit test.
   *
   * @throws IllegalArgumentException if the device is not emulated
   * @throws dev.rocmloader.hip.GpuException if a kernel fails
   */
  public static KernelCounts count(Device gpu, Runnable launches) {
    if (!gpu.info().emulated()) {
      throw new IllegalArgumentException(
          "Only the emulator counts, and device "
              + gpu
              + " is not emulated. Use the setting emulate.");
    }
    gpu.synchronize();
    if (!Counting.isPossible()) {
      throw new IllegalStateException(
          "Another copy of loader-emulator runs this process's kernels, so only that one can count them.");
    }
    Queue<KernelCounts> counted = new ConcurrentLinkedQueue<>();
    Counting counting =
        Counting.start(
            EmulatorFaults.locationOf(gpu.info().pci()),
            Owner.current(),
            launch -> counted.add(new KernelCounts(launch)));
    try (counting) {
      launches.run();
      gpu.synchronize();
    }
    return new KernelCounts(List.copyOf(counted));
  }
}

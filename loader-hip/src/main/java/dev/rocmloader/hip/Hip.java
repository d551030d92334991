package dev.rocmloader.hip;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.hip.internal.arch.Devices;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** The GPUs that this process can use. The first call loads the runtime. */
public final class Hip {
  private static final List<Device> NONE = List.of();
  private static final AtomicReference<List<Device>> DEVICES = new AtomicReference<>(NONE);

  private Hip() {}

  /**
   * Returns the devices in the runtime's order, which visibility masks change. It is never empty.
   *
   * @throws UnavailableException saying why, if there is no runtime or no GPU
   */
  public static List<Device> devices() {
    if (DEVICES.get().isEmpty()) {
      List<Device> devices = new ArrayList<>();
      for (DeviceFacts facts : Devices.list()) {
        devices.add(new Device(facts));
      }
      // If threads race, all of them get the first one's handles.
      DEVICES.compareAndSet(NONE, List.copyOf(devices));
    }
    return DEVICES.get();
  }

  /**
   * Returns the device that {@code native:ordinal} means.
   *
   * @throws UnavailableException listing the devices that exist, if this one does not
   */
  public static Device device(int ordinal) {
    if (ordinal < 0) {
      throw new IllegalArgumentException("Devices are numbered from 0; got " + ordinal + ".");
    }
    return devices().get(Devices.pick(ordinal, Devices.list()).ordinal());
  }

  /** Returns why no GPU can be used, or nothing if one can. It never throws. */
  public static Optional<String> whyUnavailable() {
    try {
      devices();
      return Optional.empty();
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      // OutOfMemoryError is also how a JVM says that it may start no more threads.
      return Optional.of(e.getMessage() != null ? e.getMessage() : e.toString());
    }
  }
}

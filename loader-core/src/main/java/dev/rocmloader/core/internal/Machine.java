package dev.rocmloader.core.internal;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.UnavailableException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.ServiceLoader;

/** The drivers of the real or simulated machine, as far as files show them. Loads nothing. */
public final class Machine {
  private static final Map<String, Path> SIMULATED = new HashMap<>();

  private Machine() {}

  /** Where {@code sys/} and {@code dev/} are read from. */
  public static Path sysroot() {
    String spec = Setting.SIMULATE.value();
    if (spec != null) {
      return simulated(spec);
    }
    Path root = Setting.SYSROOT.path();
    return root != null ? root : Path.of("/");
  }

  /** The platform that is loaded, or else the one that the settings and drivers ask for. */
  public static Platform platform() {
    NativeRuntime loaded = NativeRuntime.ifLoaded();
    return loaded != null ? loaded.setup().platform() : wantedPlatform();
  }

  /** Whether a real AMD driver can be behind the devices that HIP shows. */
  public static boolean hasAmdDriver() {
    return Host.WINDOWS || Files.exists(Path.of("/dev/kfd")) || Files.exists(Path.of("/dev/dxg"));
  }

  static Platform wantedPlatform() {
    String chosen = Setting.PLATFORM.value();
    if (chosen != null) {
      return chosen.equals("amd") ? Platform.AMD : Platform.NVIDIA;
    }
    if (Setting.SIMULATE.value() != null) {
      return Platform.AMD;
    }
    Path root = sysroot();
    if (!Files.exists(root.resolve("dev/nvidiactl"))
        && !Files.exists(root.resolve("usr/lib/wsl/lib/libcuda.so.1"))) {
      return Platform.AMD;
    }
    // Many NVIDIA machines have an AMD display chip as well, so AMD wins only with ROCm installed.
    boolean amdToo = Files.exists(root.resolve("dev/kfd")) || Setting.PATH.value() != null;
    return amdToo && Discovery.search(Platform.AMD).installation() != null
        ? Platform.AMD
        : Platform.NVIDIA;
  }

  static SimulatedDriver simulatedDriver() {
    Iterator<SimulatedDriver> drivers =
        ServiceLoader.load(SimulatedDriver.class, Machine.class.getClassLoader()).iterator();
    if (!drivers.hasNext()) {
      throw new UnavailableException(
          "The setting simulate needs the dependency dev.rocmloader:loader-simulator, which is not"
              + " on the class path or module path.");
    }
    return drivers.next();
  }

  private static Path simulated(String spec) {
    synchronized (SIMULATED) {
      Path root = SIMULATED.get(spec);
      if (root == null) {
        root = simulatedDriver().createMachine(spec);
        SIMULATED.put(spec, root);
      }
      return root;
    }
  }
}

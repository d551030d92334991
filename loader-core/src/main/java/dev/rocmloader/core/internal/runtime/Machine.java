package dev.rocmloader.core.internal.runtime;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Discovery;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.host.Setting;
import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The drivers of the real or simulated machine, as far as files show them. Loads nothing. */
public final class Machine {
  private static final Map<String, Path> SIMULATED = new HashMap<>();

  private static @Nullable ClassLoader withCommand;

  private Machine() {}

  /** Where {@code sys/} and {@code dev/} are read from. */
  public static Path sysroot() {
    Setting simulation = simulation();
    if (simulation != null) {
      return simulated(simulation);
    }
    Path root = Setting.SYSROOT.path();
    return root != null ? root : Path.of("/");
  }

  /** The setting that describes a simulated machine, or null if the machine is real. */
  public static @Nullable Setting simulation() {
    String simulate = Setting.SIMULATE.value();
    String emulate = Setting.EMULATE.value();
    if (simulate != null && emulate != null) {
      throw new IllegalArgumentException(
          ("The settings simulate=%s and emulate=%s are both given. Keep emulate to run kernels,"
                  + " or simulate to only record them.")
              .formatted(simulate, emulate));
    }
    return emulate != null ? Setting.EMULATE : simulate != null ? Setting.SIMULATE : null;
  }

  /** Refuses a wrong list of GPUs, whose form only the simulator and the emulator know. */
  public static void checkSpec(Setting setting, String spec) {
    if (!spec.isEmpty() && (setting == Setting.SIMULATE || setting == Setting.EMULATE)) {
      ClassLoader loader = Machine.class.getClassLoader();
      if (setting == Setting.EMULATE) {
        ServiceLoader.load(KernelRunner.class, loader).forEach(runner -> runner.check(spec));
      }
      ServiceLoader.load(SimulatedDriver.class, loader).forEach(driver -> driver.check(spec));
    }
  }

  /** The platform that is loaded, or else the one that the settings and drivers ask for. */
  public static Platform platform() {
    NativeRuntime loaded = NativeRuntime.ifLoaded();
    return loaded != null ? loaded.loadRecord().platform() : wantedPlatform();
  }

  /** Whether a real AMD driver can be behind the devices that HIP shows. */
  public static boolean hasAmdDriver() {
    return Host.WINDOWS || Files.exists(Path.of("/dev/kfd")) || Files.exists(Path.of("/dev/dxg"));
  }

  /**
   * Whether the GPUs that a runtime shows are those of somebody else's emulator, which is preloaded
   * in place of a driver.
   */
  public static boolean isForeignEmulator(LoadRecord loaded) {
    return !loaded.simulated() && !hasAmdDriver();
  }

  static Platform wantedPlatform() {
    String chosen = Setting.PLATFORM.value();
    if (chosen != null) {
      return chosen.equals("amd") ? Platform.AMD : Platform.NVIDIA;
    }
    if (simulation() != null) {
      return Platform.AMD;
    }
    Path root = sysroot();
    if (!Files.exists(root.resolve("dev/nvidiactl"))
        && !Files.exists(root.resolve("usr/lib/wsl/lib/libcuda.so.1"))) {
      return Platform.AMD;
    }
    // Many NVIDIA machines have an AMD display chip as well, so AMD wins only with ROCm installed.
    boolean amdToo = Files.exists(root.resolve("dev/kfd")) || Setting.PATH.value() != null;
    if (!amdToo) {
      return Platform.NVIDIA;
    }
    Discovery rocm = Discovery.search(Platform.AMD);
    if (rocm.installation() != null) {
      return Platform.AMD;
    }
    rocm.warnOfOtherPlatform();
    return Platform.NVIDIA;
  }

  static SimulatedDriver simulatedDriver() {
    return first(
        ServiceLoader.load(SimulatedDriver.class, providers()),
        Setting.SIMULATE,
        "loader-simulator");
  }

  static KernelRunner kernelRunner() {
    return first(
        ServiceLoader.load(KernelRunner.class, providers()), Setting.EMULATE, "loader-emulator");
  }

  /** Under {@code rocm-loader run}, a program that has no emulator borrows the command's. */
  private static synchronized ClassLoader providers() {
    String commands = System.getenv("ROCM_GUEST_CLASS_PATH");
    if (commands != null && withCommand == null) {
      URL[] urls =
          Stream.of(commands.split(File.pathSeparator, -1)).map(Machine::url).toArray(URL[]::new);
      withCommand = new URLClassLoader(urls, Machine.class.getClassLoader());
    }
    return withCommand != null ? withCommand : Machine.class.getClassLoader();
  }

  private static URL url(String file) {
    try {
      return Path.of(file).toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T first(ServiceLoader<T> services, Setting setting, String artifact) {
    Iterator<T> found = services.iterator();
    if (!found.hasNext()) {
      throw new UnavailableException(
          ("The setting %s needs the dependency dev.rocmloader:%s, which is not on the class path"
                  + " or module path.")
              .formatted(setting.key(), artifact));
    }
    return found.next();
  }

  private static Path simulated(Setting simulation) {
    String spec = Objects.requireNonNull(simulation.value());
    if (simulation == Setting.EMULATE) {
      kernelRunner().check(spec);
    }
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

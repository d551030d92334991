package dev.rocmloader.core.internal.runtime;

import dev.rocmloader.core.Isolation;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.core.internal.shim.Library;
import dev.rocmloader.core.internal.shim.Shim;
import dev.rocmloader.core.internal.shim.ShimApi;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides where a process's runtime will live, and creates the namespace. */
final class FirstLoad {
  private static final String ANCHOR = "librocm-loader-anchor.so";

  private FirstLoad() {}

  /**
   * For a worker that only compiles, for the platform that this process does not use. No setting is
   * meant for it, and it has nothing to be isolated from.
   */
  static LoadRecord forOtherPlatform(Installation installation) {
    return new LoadRecord(installation, Isolation.LOCAL, "a worker for the other platform");
  }

  static LoadRecord prepare(Shim shim, Installation installation) {
    String wanted = Setting.ISOLATION.value();
    boolean possible = shim.functions().rocm_loader_has_namespaces() != 0;
    if (possible && !"local".equals(wanted)) {
      String reason = wanted == null ? "the default, as dlmopen is available" : "as set";
      LoadRecord loaded = new LoadRecord(installation, Isolation.NAMESPACE, reason);
      createNamespace(shim, loaded);
      return loaded;
    }
    String reason = "local".equals(wanted) ? "as set" : "this system has no dlmopen";
    if ("namespace".equals(wanted)) {
      throw new UnavailableException(
          "The setting isolation is \"namespace\", but " + reason + ". Use auto or local.");
    }
    for (Setting setting : List.of(Setting.PRELOAD, Setting.SIMULATE, Setting.EMULATE)) {
      if (setting.value() != null) {
        throw new UnavailableException(
            "The setting %s works only in a namespace, but isolation is local (%s)."
                .formatted(setting.key(), reason));
      }
    }
    if (wanted == null && Host.ISOLATES && shim.process() instanceof LocalProcess) {
      Log.warn(
          "The GPU runtime is loaded without isolation, because "
              + reason
              + ". Set rocm.loader.isolation=local to accept that silently.");
    }
    return new LoadRecord(installation, Isolation.LOCAL, reason);
  }

  private static void createNamespace(Shim shim, LoadRecord loaded) {
    List<String> preloads = LoadRecord.preloads(Setting.PRELOAD.value());
    loaded.setPreloads(preloads);
    List<String> needed = new ArrayList<>();
    for (String preload : preloads) {
      needed.add(Library.prepare(shim, Path.of(preload)));
    }

    List<String> variables = new ArrayList<>();
    Setting simulation = Machine.simulation();
    if (simulation != null) {
      if (!loaded.layout().canBeSimulated()) {
        throw new IllegalArgumentException(
            "The setting " + simulation.key() + " needs platform=amd or auto.");
      }
      Path root = Machine.sysroot(); // First, as it names the jar that the setting needs.
      SimulatedDriver driver = Machine.simulatedDriver();
      for (Map.Entry<String, String> entry : driver.environment(root).entrySet()) {
        variables.add(entry.getKey() + '=' + entry.getValue());
      }
      String library = shim.images.store("librocm-loader-simulator.so", driver.library());
      loaded.setSimulation(simulation, Objects.requireNonNull(simulation.value()), library);
      needed.add(library);
    }

    byte[] anchor = Host.nativeImage(ANCHOR);
    if (shim.functions().rocm_loader_bind_anchor(anchor, anchor.length, CStrings.list(variables))
        != 0) {
      throw new UnavailableException("The anchor could not be bound to this system's C library.");
    }
    needed.add(shim.images.store(ANCHOR, anchor));

    // dlsym's RTLD_NEXT and RTLD_DEFAULT see only the root's dependencies. With the first a tracer
    // finds the real functions, and with the second WSL's bridge finds HSA's. Without a tracer the
    // list ends at HSA, since every later library would bind to an LLVM that is in it.
    List<String> withRuntime = new ArrayList<>(needed);
    for (Map.Entry<Role, Path> library : loaded.installation().libraries().entrySet()) {
      if (!preloads.isEmpty() || library.getKey().compareTo(Role.HSA) <= 0) {
        withRuntime.add(Library.prepare(shim, library.getValue()));
      }
    }
    String error = loadRoot(shim, withRuntime);
    if (error != null && preloads.isEmpty()) {
      error = loadRoot(shim, needed); // If the fault is HSA's, loading that will say so.
    }
    if (error != null) {
      throw Library.loadFailure("the runtime's namespace", error);
    }
  }

  /** Returns ld.so's reason if it fails, which costs no namespace. */
  private static @Nullable String loadRoot(Shim shim, List<String> needed) {
    byte[] names = CStrings.list(needed);
    byte[] root = new byte[(int) shim.functions().rocm_loader_write_root(null, 0, names)];
    shim.functions().rocm_loader_write_root(root, root.length, names);
    Cell error = new Cell(ShimApi.TEXT);
    String path = shim.images.store("librocm-loader-root.so", root);
    return shim.functions().rocm_loader_create_namespace(path, error) == 0 ? null : error.asText();
  }
}

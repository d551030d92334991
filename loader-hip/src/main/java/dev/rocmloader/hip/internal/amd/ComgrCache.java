package dev.rocmloader.hip.internal.amd;

import dev.rocmloader.core.Isolation;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.EnvironmentApi;
import dev.rocmloader.hip.Finding.Kind;
import dev.rocmloader.hip.internal.amd.compiler.Comgr;
import dev.rocmloader.hip.internal.checkup.Fault;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** comgr's own cache, which HIP's kernels pass through on a device's first use. */
final class ComgrCache {
  private static final String SWITCH = "AMD_COMGR_CACHE";

  /** They take 150 KiB. */
  private static final int NEEDED_MIB = 1;

  private ComgrCache() {}

  /** Turns it off in the namespace if its disk is full, or else throws. */
  static void ensure(NativeRuntime runtime) {
    Fault fault = fault(runtime);
    if (fault == null) {
      return;
    }
    if (runtime.loadRecord().isolation() != Isolation.NAMESPACE
        || variables(runtime).setenv(SWITCH, "0", 1) != 0) {
      throw new UnavailableException(fault.toString());
    }
    Log.warn(fault.problem() + " It is turned off. " + fault.remedy());
  }

  static @Nullable Fault fault(NativeRuntime runtime) {
    if (Host.WINDOWS || !RocmQuirk.COMGR_EXITS_ON_FULL_CACHE.affects(new Comgr(runtime).version)) {
      return null;
    }
    EnvironmentApi variables = variables(runtime);
    if ("0".equals(variables.getenv(SWITCH))) {
      return null;
    }
    String folder = folder(variables);
    try {
      Path existing = Path.of(folder).toAbsolutePath();
      while (!Files.exists(existing) && existing.getParent() != null) {
        existing = existing.getParent();
      }
      TempFolder.tryWriting(existing, NEEDED_MIB);
      return null;
    } catch (FileSystemException | InvalidPathException e) {
      return null; // Where no file can be made at all, comgr does without.
    } catch (IOException e) {
      return new Fault(
          Kind.TEMP_FOLDER,
          "ROCm cannot write its cache in " + folder + ": " + e.getMessage() + ".",
          "Make room there, or set " + SWITCH + "=0.");
    }
  }

  private static String folder(EnvironmentApi variables) {
    String chosen = variables.getenv("AMD_COMGR_CACHE_DIR");
    if (chosen != null && !chosen.isEmpty()) {
      return chosen;
    }
    String caches = variables.getenv("XDG_CACHE_HOME");
    if (caches != null) {
      return caches + "/comgr";
    }
    String home = variables.getenv("HOME");
    return (home != null ? home : System.getProperty("user.home", "")) + "/.cache/comgr";
  }

  private static EnvironmentApi variables(NativeRuntime runtime) {
    return EnvironmentApi.BINDER.bind(runtime.library(Role.RUNTIME)).functions();
  }
}

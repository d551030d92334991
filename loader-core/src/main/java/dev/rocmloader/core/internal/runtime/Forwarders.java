package dev.rocmloader.core.internal.runtime;

import dev.rocmloader.core.Isolation;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.shim.Library;
import dev.rocmloader.core.internal.shim.ShimApi;

/** Lets the libraries that the JVM loads later share the runtime that is in our namespace. */
public final class Forwarders {
  private static volatile boolean warned;

  private Forwarders() {}

  private static boolean areNeeded(LoadRecord loaded) {
    return loaded.layout().handsOver() && loaded.isolation() != Isolation.LOCAL;
  }

  /** Another copy of these classes may have done it, which costs nothing then. */
  static void install(NativeRuntime runtime) {
    ShimApi shim = runtime.shim().functions();
    for (Role role : new Role[] {Role.HSA, Role.RUNTIME, Role.COMPILER}) {
      if (areNeeded(runtime.loadRecord()) && runtime.has(role)) {
        Library library = runtime.library(role);
        byte[] image = new byte[(int) shim.rocm_loader_write_forwarder(null, 0, library.handle())];
        if (image.length > 0
            && (shim.rocm_loader_write_forwarder(image, image.length, library.handle()) == 0
                || shim.rocm_loader_load_forwarder(
                        runtime.shim().images.store("librocm-loader-forwarder.so", image))
                    != 0)) {
          Log.warn(
              "Libraries that the JVM loads cannot share "
                  + library.path()
                  + ", and will get a copy that sees no device.");
        }
      }
    }
  }

  /** Says once if the JVM has mapped a HIP beside ours. */
  public static void warnOfSecondHip() {
    NativeRuntime runtime = NativeRuntime.ifLoaded();
    long[] handle = new long[1];
    if (runtime != null
        && !warned
        && areNeeded(runtime.loadRecord())
        && runtime
                .shim()
                .functions()
                .rocm_loader_find_runtime(
                    runtime.loadRecord().layout().runtimePrefix(), false, handle)
            != 0) {
      warned = true;
      Log.warn(
          ("A second HIP, %s, is mapped beside %s, and may see no device. Do not load HIP itself by name or"
                  + " path, only the libraries that need it. If those are built for another major version, set rocm.loader.path to a ROCm of that version.")
              .formatted(
                  new Library(runtime.shim(), handle[0]).path(),
                  runtime.library(Role.RUNTIME).path()));
    }
  }
}

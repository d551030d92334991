package dev.rocmloader.hip.internal.amd.runtime;

import dev.rocmloader.core.internal.binding.Binding;
import dev.rocmloader.core.internal.binding.Translator;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.discovery.Version;
import dev.rocmloader.core.internal.ffi.NativeProcess;
import dev.rocmloader.core.internal.ffi.Symbols;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.Library;
import dev.rocmloader.hip.GpuException;

/**
 * HIP in this JVM or in a child runtime, and the one place where its statuses become exceptions.
 */
public final class HipLibrary implements Translator {
  public final Binding<HipApi> binding;

  /** The functions, called with whatever device is current. */
  public final HipApi hip;

  public HipLibrary(NativeRuntime runtime) {
    Library library = runtime.library(Role.RUNTIME);
    Library simulator = runtime.simulator();
    binding =
        HipApi.BINDER.bind(simulator == null ? library : new PlainWaits(library, simulator), this);
    hip = binding.functions();
  }

  /** The simulator makes waits fail after an emulated kernel's fault, which we report ourselves. */
  private record PlainWaits(Library hip, Library simulator) implements Symbols {
    @Override
    public long function(String name) {
      boolean mayWait =
          name.endsWith("Synchronize") || name.endsWith("Query") || name.startsWith("hipMemcpy");
      long plain = mayWait ? simulator.function("rocm_simulator_".concat(name)) : 0;
      return plain != 0 ? plain : hip.function(name);
    }

    @Override
    public NativeProcess process() {
      return hip.process();
    }

    @Override
    public String where() {
      return hip.where();
    }
  }

  /** As {@code hipRuntimeGetVersion} packs it; 0 if HIP cannot start. */
  public int packedVersion() {
    int[] version = new int[1];
    hip.hipRuntimeGetVersion(version);
    return version[0];
  }

  public Version version() {
    return Version.ofHip(packedVersion());
  }

  @Override
  public GpuException failure(String function, int status) {
    return failure(function, "", status);
  }

  GpuException failure(String what, String where, int status) {
    String name = hip.hipGetErrorName(status);
    return new GpuException(what + " failed" + where + ": " + name + " (" + status + ")", status);
  }
}

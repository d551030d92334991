package dev.rocmloader.hip.internal.amd.runtime;

import dev.rocmloader.core.internal.binding.Binding;
import dev.rocmloader.core.internal.binding.Translator;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.discovery.Version;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.GpuException;

/**
 * HIP in this JVM or in a child runtime, and the one place where its statuses become exceptions.
 */
public final class HipLibrary implements Translator {
  public final Binding<HipApi> binding;

  /** The functions, called with whatever device is current. */
  public final HipApi hip;

  public HipLibrary(NativeRuntime runtime) {
    binding = HipApi.BINDER.bind(runtime.library(Role.RUNTIME), this);
    hip = binding.functions();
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

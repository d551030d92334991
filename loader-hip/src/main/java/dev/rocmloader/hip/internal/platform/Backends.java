package dev.rocmloader.hip.internal.platform;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.internal.amd.AmdBackend;
import dev.rocmloader.hip.internal.backend.Backend;
import dev.rocmloader.hip.internal.nvidia.NvidiaBackend;
import dev.rocmloader.target.TargetId;

/** Finds the backend of a platform. */
public final class Backends {
  /** For a thread that waits while the runtime loads. Only then is the platform known. */
  public static final Runnable PREPARATION = new AmdBackend.Preparation();

  private Backends() {}

  public static Backend of(Platform platform) {
    return AmdBackend.INSTANCE.platform() == platform
        ? AmdBackend.INSTANCE
        : NvidiaBackend.INSTANCE;
  }

  public static Backend of(TargetId target) {
    return target.isNvidia() ? NvidiaBackend.INSTANCE : AmdBackend.INSTANCE;
  }

  public static Backend of(NativeRuntime runtime) {
    return of(runtime.loadRecord().platform());
  }
}

package dev.rocmloader.hip.internal.amd.compiler;

import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.discovery.Version;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.target.TargetId;

/** The LLVM under HIP and HIPRTC: which chips it knows, and whether threads may share it. */
public final class Comgr {
  /** A literal, so that all class loaders share it. */
  private static final Object ONE_AT_A_TIME = "rocm-loader: one thread in LLVM";

  public final Version version;

  private final ComgrApi comgr;
  private final boolean exclusive;

  public Comgr(NativeRuntime runtime) {
    comgr = ComgrApi.BINDER.bind(runtime.library(Role.COMGR)).functions();
    long[] major = new long[1];
    long[] minor = new long[1];
    comgr.amd_comgr_get_version(major, minor);
    version = new Version((int) major[0], (int) minor[0]);
    exclusive =
        RocmQuirk.COMGR_ABORTS_WHEN_SHARED.affects(version)
            && runtime.process() instanceof LocalProcess;
  }

  public boolean knows(TargetId target) {
    long[] metadata = new long[1];
    if (comgr.amd_comgr_get_isa_metadata("amdgcn-amd-amdhsa--" + target, metadata) != 0) {
      return false;
    }
    comgr.amd_comgr_destroy_metadata(metadata[0]);
    return true;
  }

  /** What to hold while LLVM may run: the process's one lock, or one that excludes nobody. */
  public Object lock() {
    return exclusive ? ONE_AT_A_TIME : new Object();
  }
}

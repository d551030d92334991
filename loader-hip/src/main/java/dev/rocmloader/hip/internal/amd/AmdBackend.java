package dev.rocmloader.hip.internal.amd;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.ProcessLimits;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.amd.compiler.AmdCompiler;
import dev.rocmloader.hip.internal.amd.compiler.Comgr;
import dev.rocmloader.hip.internal.amd.compiler.ComgrApi;
import dev.rocmloader.hip.internal.amd.compiler.ComgrLinker;
import dev.rocmloader.hip.internal.amd.runtime.HipApi;
import dev.rocmloader.hip.internal.amd.runtime.HipDriver;
import dev.rocmloader.hip.internal.backend.Backend;
import dev.rocmloader.hip.internal.backend.RangeFunctions;
import dev.rocmloader.hip.internal.checkup.Checkup;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.toolchain.Compiler;
import dev.rocmloader.hip.internal.toolchain.Linker;
import dev.rocmloader.hsa.internal.HsaApi;
import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.TargetId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The AMD platform. */
public final class AmdBackend implements Backend {
  public static final Backend INSTANCE = new AmdBackend();

  private AmdBackend() {}

  /** Sets up the classes that the first list of devices needs. It calls nothing native. */
  public static final class Preparation implements Runnable {
    @Override
    public void run() {
      // Naming them is enough to make them.
      Objects.requireNonNull(
          List.of(
              ComgrApi.BINDER,
              HipApi.BINDER,
              HsaApi.BINDER,
              ArchInfo.of(TargetId.parse("gfx942"))));
    }
  }

  @Override
  public Platform platform() {
    return Platform.AMD;
  }

  @Override
  public List<DeviceFacts> devices(NativeRuntime runtime) {
    // Starting HIP may compile its own kernels.
    synchronized (new Comgr(runtime).lock()) {
      return new AmdDevices(runtime).list();
    }
  }

  @Override
  public @Nullable String processorWithoutRuntime(int ordinal, boolean byDefault) {
    return TopologyAnswer.processor(ordinal, byDefault);
  }

  @Override
  public Checkup checkup() {
    return new AmdCheckup();
  }

  @Override
  public Driver open(NativeRuntime runtime, DeviceFacts device) {
    TempFolder.ensure(runtime);
    ComgrCache.ensure(runtime);
    try {
      return HipDriver.open(runtime, device);
    } catch (GpuException e) {
      // ROCm 6.3 lists a GPU for which it could not reserve addresses, and fails only here.
      ProcessLimits limits = new ProcessLimits();
      if (e.isOutOfMemory() && limits.limitsSpace()) {
        throw new UnavailableException(e.getMessage() + ". " + limits.spaceShortage(), e);
      }
      throw e;
    }
  }

  @Override
  public Compiler compiler() {
    return new AmdCompiler();
  }

  @Override
  public Linker linker() {
    return ComgrLinker.LINKER;
  }

  @Override
  public RangeFunctions rangeFunctions() {
    return new RangeFunctions(
        List.of("rocprofiler-sdk-roctx", "roctx64"), "roctxRangeStartA", "roctxRangeStop");
  }

  @Override
  public String instructionCacheFlush() {
    // The no-ops outlast the instructions that were already fetched.
    return "asm volatile(\"s_icache_inv" + "\\n s_nop 0".repeat(16) + "\");";
  }
}

package dev.rocmloader.hip.internal.nvidia;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.internal.backend.Backend;
import dev.rocmloader.hip.internal.backend.RangeFunctions;
import dev.rocmloader.hip.internal.checkup.Checkup;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.toolchain.Compiler;
import dev.rocmloader.hip.internal.toolchain.InstalledHeaders;
import dev.rocmloader.hip.internal.toolchain.Linker;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** The NVIDIA platform. */
public final class NvidiaBackend implements Backend {
  public static final Backend INSTANCE = new NvidiaBackend();

  private NvidiaBackend() {}

  @Override
  public Platform platform() {
    return Platform.NVIDIA;
  }

  @Override
  public List<DeviceFacts> devices(NativeRuntime runtime) {
    return new NvidiaDevices(runtime).list();
  }

  @Override
  public Checkup checkup() {
    return new NvidiaCheckup();
  }

  @Override
  public Driver open(NativeRuntime runtime, DeviceFacts device) {
    return CudaDriver.open(runtime, device);
  }

  @Override
  public Compiler compiler() {
    return new Compiler() {
      @Override
      public Loaded load(NativeRuntime runtime) {
        return new NvrtcCompiler(runtime);
      }

      @Override
      public InstalledHeaders headers(
          Installation installed, List<Path> chosen, Set<String> wanted) {
        return new CudaHeaders(installed, chosen, wanted);
      }

      @Override
      public List<String> describingOptions(List<String> given) {
        return List.of("-G");
      }

      @Override
      public boolean takesCuda() {
        return true;
      }
    };
  }

  @Override
  public Linker linker() {
    return CudaLinker.LINKER;
  }

  @Override
  public RangeFunctions rangeFunctions() {
    return new RangeFunctions(
        List.of("nvtx3interop", "nvToolsExt"), "nvtxRangeStartA", "nvtxRangeEnd");
  }
}

package dev.rocmloader.hip.internal.amd;

import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.discovery.Version;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.driver.KernelFacts;
import dev.rocmloader.hip.internal.driver.KernelFacts.Kind;
import dev.rocmloader.hip.internal.driver.KernelFacts.Parameter;
import dev.rocmloader.hip.internal.driver.LaunchLimits.Extent;
import dev.rocmloader.hip.internal.driver.LoadedModule;
import dev.rocmloader.hsa.Topology;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelArgument;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.internal.loading.LoadableCode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A code object in HIP. Java picks the image: HIP 5 cannot read compressed bundles, and some
 * versions abort when none fits.
 */
final class HipModule implements LoadedModule {
  private final HipApi hip;
  private final Driver device;
  private final Map<String, KernelInfo> kernels = new LinkedHashMap<>();
  private final Version version;
  private final ModuleLimits limits;
  private final LoadableCode.Exports exports;
  private final ImageMemory code;
  private final long handle;

  HipModule(HipApi hip, Driver device, Headroom headroom, Version version, byte[] binary) {
    this.version = version;
    long memoryBytes;
    this.hip = hip;
    this.device = device;
    limits = new ModuleLimits(version);
    try (GpuBinary parsed = GpuBinary.of(binary)) {
      Image image = parsed.select(device.facts().arch().target());
      limits.checkTarget(image.target(), device.facts().arch().target());
      limits.checkVersion(image.codeObjectVersion().orElseThrow());
      for (KernelInfo kernel : image.kernels()) {
        kernels.put(kernel.name(), kernel);
      }
      LoadableCode checked = new LoadableCode(image.bytes(), limits.mayKnowNewWords());
      exports = checked.exports();
      memoryBytes = checked.memoryBytes();
      code = ImageMemory.of(checked.bytes());
    }
    try {
      handle = hip.hipModuleLoadData(code.address());
    } catch (RuntimeException | Error e) {
      code.free();
      if (e instanceof GpuException) {
        headroom.check("Loading code", memoryBytes); // On a full GPU, HIP blames the code.
      }
      throw e;
    }
  }

  @Override
  public long handle() {
    return handle;
  }

  @Override
  public @Nullable Variable variable(String symbol) {
    if (!exports.variables().contains(symbol)) {
      return null; // HIP aborts if it is asked for a descriptor, or other data that is no variable.
    }
    long[] address = new long[1];
    long[] size = new long[1];
    int status = hip.hipModuleGetGlobal(address, size, handle, symbol);
    if (status != 0 && status != HipApi.hipErrorNotFound) {
      throw device.failure("hipModuleGetGlobal", status);
    }
    return status == 0 ? new Variable(address[0], size[0]) : null;
  }

  @Override
  public List<String> kernelNames() {
    return List.copyOf(kernels.keySet());
  }

  @Override
  public @Nullable KernelFacts kernel(String name) {
    KernelInfo info = kernels.get(name);
    if (info == null) {
      return null;
    }
    if (!info.argumentsKnown()) {
      throw new IllegalArgumentException(
          "The kernel " + name + " has no metadata note, so its arguments are unknown.");
    }
    limits.checkArguments(info, exports.argumentAlignments().getOrDefault(name, 1));
    List<Parameter> parameters = new ArrayList<>();
    for (KernelArgument argument : info.arguments()) {
      if (!argument.hidden()) {
        Kind kind =
            switch (argument.kind()) {
              case BY_VALUE -> Kind.VALUE;
              case GLOBAL_BUFFER -> Kind.POINTER;
              default -> Kind.EITHER;
            };
        parameters.add(new Parameter(argument.size(), kind, argument.name().orElse(null)));
      }
    }
    List<Integer> block = info.requiredWorkgroupSize();
    return new KernelFacts(
        hip.hipModuleGetFunction(handle, name),
        parameters,
        info.waveSize(),
        Math.min(
            info.maxWorkgroupSize(), exports.mostThreads(name, device.facts().arch().target())),
        block.isEmpty() ? null : new Extent(block.get(0), block.get(1), block.get(2)),
        info.lds(),
        info.scratch(),
        info.vgprs(),
        info.scratch() > 0 || info.usesDynamicStack() || takes(info, "hidden_heap_v1"),
        takes(info, "hidden_hostcall_buffer") && !hasAtomics() ? lackOfAtomics(name) : null);
  }

  private static boolean takes(KernelInfo kernel, String kind) {
    return kernel.arguments().stream().anyMatch(argument -> argument.valueKind().equals(kind));
  }

  private boolean hasAtomics() {
    int attribute = HipAttribute.hipDeviceAttributeHostNativeAtomicSupported.number;
    if (RocmQuirk.ATOMICS_ARE_NOT_CHECKED.affects(version)) {
      return Topology.read().gpus().stream()
          .noneMatch(gpu -> gpu.pci().equals(device.facts().pci()) && !gpu.hasPcieAtomics());
    }
    return hip.hipDeviceGetAttribute(attribute, device.facts().ordinal()) != 0;
  }

  private Supplier<RuntimeException> lackOfAtomics(String kernel) {
    return () ->
        new GpuException(
            "Cannot launch "
                + kernel
                + ": it may call the host, which takes PCIe atomics, and device "
                + device.facts().ordinal()
                + " has none. Remove printf, assert, malloc and calls through pointers from its"
                + " source, and do not compile it with -O0; or put the card in a slot of the"
                + " processor's own.",
            HipApi.hipErrorIllegalState);
  }

  @Override
  public void unload() {
    hip.hipModuleUnload(handle);
    code.free();
  }
}

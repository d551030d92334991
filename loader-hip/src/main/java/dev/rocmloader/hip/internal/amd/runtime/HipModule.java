package dev.rocmloader.hip.internal.amd.runtime;

import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.discovery.Version;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hsa.Topology;
import dev.rocmloader.hsa.internal.launch.KernelFacts;
import dev.rocmloader.hsa.internal.launch.LoadedModule;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.internal.loading.LoadableCode;
import dev.rocmloader.target.internal.types.KernelTypes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A code object in HIP. Java picks the image: HIP 5 cannot read compressed bundles, and some
 * versions abort when none fits.
 */
final class HipModule implements LoadedModule<KernelFacts> {
  private final HipApi hip;
  private final HipDriver device;
  private final Map<String, KernelInfo> kernels = new LinkedHashMap<>();
  private final Version version;
  private final ModuleLimits limits;
  private final LoadableCode.Exports exports;
  private final KernelTypes types;
  private final ImageMemory code;
  private final long handle;

  HipModule(HipApi hip, HipDriver device, Headroom headroom, Version version, byte[] binary) {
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
      byte[] whole = image.bytes();
      LoadableCode checked = new LoadableCode(whole, limits.mayKnowNewWords());
      types = new KernelTypes(whole);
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
    return device.variable(handle, symbol);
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
    limits.checkArguments(info, exports.argumentAlignments().getOrDefault(name, 1));
    boolean callsTheHost = KernelFacts.takes(info, "hidden_hostcall_buffer");
    int threads = exports.mostThreads(name, device.facts().arch().target().processor());
    long function = hip.hipModuleGetFunction(handle, name);
    return KernelFacts.of(
        info,
        types.of(name),
        function,
        threads,
        callsTheHost && !hasAtomics() ? lackOfAtomics(name) : null);
  }

  private boolean hasAtomics() {
    int attribute = HipApi.hipDeviceAttributeHostNativeAtomicSupported;
    if (RocmQuirk.ATOMICS_ARE_NOT_CHECKED.affects(version)) {
      return Topology.read().gpus().stream()
          .noneMatch(gpu -> gpu.pci().equals(device.facts().pci()) && !gpu.hasPcieAtomics());
    }
    return hip.hipDeviceGetAttribute(attribute, device.facts().ordinal()) != 0;
  }

  private Supplier<RuntimeException> lackOfAtomics(String kernel) {
    return () ->
        new GpuException(
            ("Cannot launch %s: it may call the host, which takes PCIe atomics, and device %s has"
                    + " none. Remove printf, assert, malloc and calls through pointers from its"
                    + " source, and do not compile it with -O0; or put the card in a slot of the"
                    + " processor's own.")
                .formatted(kernel, device.facts().ordinal()),
            HipApi.hipErrorIllegalState);
  }

  @Override
  public Set<String> variableNames() {
    return exports.variables();
  }

  @Override
  public void unload() {
    hip.hipModuleUnload(handle);
    code.free();
  }
}

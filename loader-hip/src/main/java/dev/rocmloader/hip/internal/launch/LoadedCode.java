package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.memory.DeviceMemory;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hip.internal.threads.Carriers;
import dev.rocmloader.hsa.internal.launch.KernelFacts;
import dev.rocmloader.hsa.internal.launch.LoadedModule;
import dev.rocmloader.hsa.internal.launch.OpenedCode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A module on a device, with its kernels and variables by the names that the user gave them. */
public final class LoadedCode {
  private final OpenedCode<KernelFacts> code;
  private final Handles handles;
  private final Lifetime lifetime;
  private final DeviceMemory memory;

  /** By address, so that all uses of one are ordered. */
  private final Map<Long, Region> variables = new ConcurrentHashMap<>();

  public LoadedCode(DeviceMemory memory, OpenedCode<KernelFacts> code, Handles handles) {
    this.memory = memory;
    this.handles = handles;
    this.code = code;
    lifetime =
        Lifetime.collectable(memory.device, "module", () -> Carriers.spare(code.module()::unload));
  }

  /** What puts an image on a device, for {@link OpenedCode}. */
  public static Function<byte[], LoadedModule<KernelFacts>> loader(OpenDevice device) {
    return binary -> {
      Span span = Span.load(device.ordinal(), binary.length);
      LoadedModule<KernelFacts> module = device.driver.load(binary);
      span.end();
      return module;
    };
  }

  public void checkUsable() {
    Driver.checkNotInCallback();
    lifetime.checkOpen();
  }

  public long handle() {
    long handle = lifetime.call(code.module()::handle);
    lifetime.expose();
    return handle;
  }

  public List<String> kernelNames() {
    return lifetime.call(code.module()::kernelNames);
  }

  public LoadedKernel kernel(String name) {
    return lifetime.call(() -> new LoadedKernel(lifetime, name, code.kernel(name), handles));
  }

  public Region variable(String name) {
    return lifetime.call(
        () -> {
          LoadedModule.Variable found = code.variable(name);
          return variables.computeIfAbsent(
              found.address(), address -> memory.variable(lifetime, address, found.size()));
        });
  }

  public void close() {
    lifetime.closeWhenIdle();
  }
}

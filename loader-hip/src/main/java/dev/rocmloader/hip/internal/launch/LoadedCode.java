package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.hip.internal.compile.DeclaredTypes;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.memory.DeviceMemory;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hip.internal.threads.Carriers;
import dev.rocmloader.hsa.internal.launch.KernelFacts;
import dev.rocmloader.hsa.internal.launch.KernelNames;
import dev.rocmloader.hsa.internal.launch.LoadedModule;
import dev.rocmloader.hsa.internal.launch.OpenedCode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A module on a device, with its kernels and variables by the names that the user gave them. */
public final class LoadedCode {
  private final OpenedCode<KernelFacts> code;
  private final @Nullable DeclaredTypes source;
  private final Handles handles;
  private final Lifetime lifetime;
  private final DeviceMemory memory;

  /** By address, so that all uses of one are ordered. */
  private final Map<Long, Region> variables = new ConcurrentHashMap<>();

  /** The kernels' names in C++, by their symbols. */
  private volatile @Nullable Map<String, String> inSource;

  /** {@code source} is null for code that came as a binary. */
  public LoadedCode(
      DeviceMemory memory,
      OpenedCode<KernelFacts> code,
      @Nullable DeclaredTypes source,
      Handles handles) {
    this.memory = memory;
    this.source = source;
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
    return lifetime.call(
        () -> new LoadedKernel(lifetime, name, code.kernel(name), declaration(name), handles));
  }

  /** The symbol of the one C++ function of this name, if no kernel has the name itself. */
  public String resolve(String name) {
    KernelNames names = lifetime.call(code::names);
    List<String> mangled = names.mangledAs(name);
    if (code.loweredNames().containsKey(name)
        || names.symbols().contains(name)
        || mangled.isEmpty()) {
      return name;
    } else if (mangled.size() > 1) {
      throw new IllegalArgumentException(
          "Several kernels are called " + name + ": " + mangled + ". Choose one with @Symbol.");
    }
    return mangled.get(0);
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

  private TypeCheck.Declaration declaration(String name) {
    DeclaredTypes types = source;
    if (types == null) {
      return TypeCheck.Declaration.UNKNOWN;
    }
    if (inSource == null) {
      KernelNames names = lifetime.call(code::names);
      Map<String, String> all = new TreeMap<>();
      for (String symbol : names.symbols()) {
        all.compute(symbol, (key, none) -> names.inSource(key));
      }
      inSource = all;
    }
    Collection<String> kernels = inSource.values();
    String written = inSource.get(code.loweredNames().getOrDefault(name, name));
    return written == null
        ? TypeCheck.Declaration.UNKNOWN
        : new TypeCheck.Declaration(
            () -> types.glance(written),
            () -> types.ask(kernels).thenApply(all -> all.getOrDefault(written, List.of())));
  }
}

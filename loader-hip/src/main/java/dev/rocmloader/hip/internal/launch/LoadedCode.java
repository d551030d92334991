package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.hip.internal.compile.DeclaredTypes;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.driver.KernelFacts;
import dev.rocmloader.hip.internal.driver.LoadedModule;
import dev.rocmloader.hip.internal.memory.DeviceMemory;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.threads.Carriers;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A module on a device, with its kernels and variables by the names that the user gave them. */
public final class LoadedCode {
  private final LoadedModule module;
  private final Map<String, String> loweredNames;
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
      DeviceMemory memory, OpenedCode code, @Nullable DeclaredTypes source, Handles handles) {
    this.memory = memory;
    this.source = source;
    this.handles = handles;
    loweredNames = code.loweredNames();
    module = code.module();
    lifetime =
        Lifetime.collectable(memory.device, "module", () -> Carriers.spare(code.module()::unload));
  }

  public void checkUsable() {
    Driver.checkNotInCallback();
    lifetime.checkOpen();
  }

  public long handle() {
    long handle = lifetime.call(module::handle);
    lifetime.expose();
    return handle;
  }

  public List<String> kernelNames() {
    return lifetime.call(module::kernelNames);
  }

  public LoadedKernel kernel(String name) {
    return lifetime.call(
        () -> new LoadedKernel(lifetime, name, find(name), declaration(name), handles));
  }

  /** The symbol of the one C++ function of this name, if no kernel has the name itself. */
  public String resolve(String name) {
    KernelNames names = names();
    List<String> mangled = names.mangledAs(name);
    if (loweredNames.containsKey(name) || names.symbols().contains(name) || mangled.isEmpty()) {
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
          LoadedModule.Variable found = module.variable(loweredNames.getOrDefault(name, name));
          if (found == null) {
            throw new IllegalArgumentException(
                "The module has no variable \""
                    + name
                    + "\"."
                    + (loweredNames.containsKey(name)
                        ? " The code does not export its symbol, as when it is static or const. Declare it without."
                        : name.matches("\\w+") ? "" : unknownExpression()));
          }
          return variables.computeIfAbsent(
              found.address(), address -> memory.variable(lifetime, address, found.size()));
        });
  }

  public void close() {
    lifetime.closeWhenIdle();
  }

  private KernelFacts find(String name) {
    KernelFacts facts = module.kernel(loweredNames.getOrDefault(name, name));
    if (facts != null) {
      return facts;
    }
    KernelNames all = names();
    List<String> names = all.symbols();
    throw new IllegalArgumentException(
        "The module has no kernel \""
            + name
            + "\". It has "
            + (names.size() > 20 ? names.subList(0, 20) + " and more." : names + ".")
            + (all.mangledAs(name.replaceAll("<.*", "")).isEmpty()
                ? ""
                : " Declare it extern \"C\", or compile with its name as a name expression.")
            + (name.matches("[\\w.$]*") ? "" : unknownExpression()));
  }

  private String unknownExpression() {
    return loweredNames.isEmpty()
        ? " The code has no name expressions. A file loses them if it is stripped, and rocm-loader"
            + " 0.1.0 did not save them."
        : " A name expression must be spelt as it was for the compile: "
            + new TreeMap<>(loweredNames).keySet().stream().limit(20).toList()
            + '.';
  }

  private KernelNames names() {
    return new KernelNames(kernelNames(), loweredNames);
  }

  private TypeCheck.Declaration declaration(String name) {
    DeclaredTypes types = source;
    if (types == null) {
      return TypeCheck.Declaration.UNKNOWN;
    }
    if (inSource == null) {
      KernelNames names = names();
      Map<String, String> all = new TreeMap<>();
      for (String symbol : names.symbols()) {
        all.compute(symbol, (key, none) -> names.inSource(key));
      }
      inSource = all;
    }
    Collection<String> kernels = inSource.values();
    String written = inSource.get(loweredNames.getOrDefault(name, name));
    return written == null
        ? TypeCheck.Declaration.UNKNOWN
        : new TypeCheck.Declaration(
            () -> types.glance(written),
            () -> types.ask(kernels).thenApply(all -> all.getOrDefault(written, List.of())));
  }
}

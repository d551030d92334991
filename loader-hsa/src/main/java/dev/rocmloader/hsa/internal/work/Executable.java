package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.hsa.internal.launch.LoadedModule;
import dev.rocmloader.hsa.internal.launch.OpenedCode;
import dev.rocmloader.hsa.internal.lifetime.HsaLifetime;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.TargetId;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongPredicate;

/** What a binary has for one GPU, loaded. */
@SuppressWarnings("try") // A hold is only there to be closed.
public final class Executable {
  private final OpenAgent agent;
  private final OpenedCode<AgentKernel.Found> code;
  private final HsaLifetime lifetime;
  private final PoolAllocation variables;

  public Executable(OpenAgent agent, OpenedCode<AgentKernel.Found> code) {
    this.agent = agent;
    this.code = code;
    lifetime = lifetime(agent, code.module());
    variables = new PoolAllocation(agent, lifetime);
  }

  static HsaLifetime lifetime(OpenAgent agent, LoadedModule<?> module) {
    LongPredicate users = user -> user == agent.handle;
    return new HsaLifetime(agent.engine.reclaimer, "executable", users, module::unload);
  }

  /** What puts an image on a GPU, for {@link OpenedCode}. */
  public static Function<byte[], LoadedModule<AgentKernel.Found>> loader(
      OpenAgent agent, TargetId chip) {
    return binary -> {
      try (GpuBinary parsed = GpuBinary.of(binary)) {
        LoadedImage image = new LoadedImage(agent, chip, parsed.select(chip));
        GlobalConstructors.run(agent, image);
        return image;
      }
    };
  }

  public List<String> kernelNames() {
    return code.module().kernelNames();
  }

  public AgentKernel kernel(String name) {
    try (HsaLifetime.Hold held = lifetime.hold()) {
      return new AgentKernel(agent, lifetime, code.kernel(name));
    }
  }

  public HsaRegion variable(String name) {
    try (HsaLifetime.Hold held = lifetime.hold()) {
      LoadedModule.Variable found = code.variable(name);
      return new HsaRegion(variables, found.address(), found.size(), false);
    }
  }

  public void close() {
    lifetime.close();
  }
}

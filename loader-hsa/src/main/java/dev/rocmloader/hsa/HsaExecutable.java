package dev.rocmloader.hsa;

import dev.rocmloader.hsa.internal.launch.OpenedCode;
import dev.rocmloader.hsa.internal.work.AgentKernel;
import dev.rocmloader.hsa.internal.work.Executable;
import java.util.List;

/** Code that is loaded on one GPU. */
public final class HsaExecutable implements AutoCloseable {
  private final Agent agent;
  private final Executable executable;

  HsaExecutable(Agent agent, OpenedCode<AgentKernel.Found> code) {
    this.agent = agent;
    executable = new Executable(agent.open(), code);
  }

  /** Returns the GPU that the code is on. */
  public Agent agent() {
    return agent;
  }

  /** Returns the symbols of the kernels. */
  public List<String> kernelNames() {
    return executable.kernelNames();
  }

  /**
   * Finds a kernel by its symbol, a name expression that it was compiled with, or its name in C++.
   *
   * @throws IllegalArgumentException if there is no such kernel, or its arguments cannot be passed
   */
  public HsaKernel kernel(String name) {
    return new HsaKernel(executable.kernel(name));
  }

  /**
   * Finds a {@code __device__} or {@code __constant__} variable. The buffer ends with the
   * executable; closing it does nothing.
   *
   * @throws IllegalArgumentException if there is no such variable
   */
  public HsaBuffer global(String name) {
    return new HsaBuffer(agent, executable.variable(name));
  }

  /** Returns at once, and unloads the code after the work so far. Closing again does nothing. */
  @Override
  public void close() {
    executable.close();
  }
}

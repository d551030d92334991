package dev.rocmloader.hsa;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.hsa.internal.launch.OpenedCode;
import dev.rocmloader.hsa.internal.work.AgentKernel;
import dev.rocmloader.hsa.internal.work.Executable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** Code that is loaded on one GPU. */
public final class HsaExecutable implements AutoCloseable {
  /** The kernel that LLVM makes of global constructors. HIP runs it, and HSA leaves that to us. */
  private static final String CONSTRUCTORS = "amdgcn.device.init";

  private final Agent agent;
  private final Executable executable;

  HsaExecutable(Agent agent, OpenedCode<AgentKernel.Found> code) {
    this.agent = agent;
    executable = new Executable(agent.open(), code);
    try {
      if (kernelNames().contains(CONSTRUCTORS)) {
        construct();
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  private void construct() {
    try (HsaQueue queue = agent.newQueue()) {
      queue.dispatch(kernel(CONSTRUCTORS), HsaGrid.blocks(1).withBlock(1));
      queue.await(Duration.ofMinutes(1));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RocmException("This thread was interrupted while the code's constructors ran.", e);
    } catch (TimeoutException e) {
      throw new RocmException("The code's constructors did not end in a minute.", e);
    }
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

package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.hsa.internal.launch.Shape;
import dev.rocmloader.hsa.internal.lifetime.HsaLifetime;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeoutException;

/**
 * Runs the kernel that LLVM makes of an image's global constructors. HIP does, and HSA does not.
 */
final class GlobalConstructors {
  private static final String KERNEL = "amdgcn.device.init";
  private static final Shape ONE_THREAD = Shape.of(1, 1, 1, false).withBlock(1, 1, 1);
  private static final Duration LIMIT = Duration.ofMinutes(1);

  private GlobalConstructors() {}

  /** If they fail, the image is unloaded once they have ended. */
  static void run(OpenAgent agent, LoadedImage image) {
    if (!image.kernelNames().contains(KERNEL)) {
      return;
    }
    HsaLifetime untilConstructed = Executable.lifetime(agent, image);
    try {
      dispatch(
          new AgentKernel(agent, untilConstructed, Objects.requireNonNull(image.kernel(KERNEL))));
    } catch (RuntimeException | Error e) {
      untilConstructed.close();
      throw e;
    }
  }

  private static void dispatch(AgentKernel kernel) {
    WorkQueue queue = new WorkQueue(kernel.agent, 1, LIMIT);
    try {
      queue.dispatch(kernel, ONE_THREAD, AgentKernel.DEFAULT_STACK, new Object[0], handle -> null);
      queue.await(LIMIT);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RocmException("This thread was interrupted while the code's constructors ran.", e);
    } catch (TimeoutException e) {
      throw new RocmException("The code's constructors did not end in a minute.", e);
    } finally {
      queue.close();
    }
  }
}

package dev.rocmloader.hip.internal.threads;

import dev.rocmloader.core.internal.host.Threads;
import java.util.concurrent.Executor;

/**
 * Threads for work that blocks, which the common pool is not for. They end when idle, so that they
 * do not keep the class loader alive.
 */
public final class Background {
  /** Each task starts at once. */
  public static final Executor POOL = Threads.cached("rocm-loader-background");

  /** For tasks that come in bursts, and seldom block. */
  public static final FewThreads FEW = new FewThreads();

  private Background() {}
}

package dev.rocmloader.core.internal.runtime;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.ProcessLimits;
import dev.rocmloader.core.internal.host.Threads;
import dev.rocmloader.core.internal.shim.LinuxApi;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;

/**
 * Makes sure that this process has room for the runtime's session with the driver. The address
 * space that it reserves depends on the GPUs and the release, and it aborts if that is refused. So
 * under a limit, the session is first started in a child process with as much space as is left
 * here.
 */
public final class DriverStart {
  /** Not a Duration, whose class would slow the first device list. */
  private static final int LIMIT_SECONDS = 60;

  /** Those of HSA, and ours that starts it. */
  private static final int SPARE_THREADS = 6;

  private static final int MAP_PRIVATE_ANONYMOUS = 0x22;

  /** Once the session is there, what it has reserved must not count against it. */
  private static volatile boolean started;

  private DriverStart() {}

  /**
   * Whether the start must be rehearsed.
   *
   * @throws UnavailableException if there is plainly no room
   */
  public static boolean isAtRisk() {
    if (started) {
      return false;
    }
    ProcessLimits limits = new ProcessLimits();
    limits.check(0);
    limits.check(limits.hasAmpleDescriptors() ? 0 : gpus());
    Threads.checkSpare(SPARE_THREADS);
    return limits.limitsSpace();
  }

  /** How many render nodes the runtime may open. */
  public static int gpus() {
    String[] nodes = Machine.sysroot().resolve("dev/dri").toFile().list();
    return nodes == null ? 0 : nodes.length;
  }

  /**
   * Runs the start in a child.
   *
   * @throws UnavailableException naming the limit, if it fails there
   */
  public static void rehearse(Function<NativeRuntime, ?> start) {
    ProcessLimits limits = new ProcessLimits();
    try {
      ChildRuntime.query(
          Duration.ofSeconds(LIMIT_SECONDS), Map.of(), child -> start.apply(crowded(child)));
    } catch (UnavailableException e) {
      String outcome =
          e.getCause() instanceof ChildRuntime.Ended ended
              ? "The runtime " + ended.getMessage() + "."
              : e.getMessage();
      throw new UnavailableException(
          limits.spaceShortage() + "\nA child process was tried with as much. " + outcome, e);
    }
  }

  /** Notes that this JVM's runtime has its session. */
  public static void done() {
    started = true;
  }

  /**
   * Takes as much of a child's address space as this JVM has taken of its own, if it is limited.
   */
  public static NativeRuntime crowded(NativeRuntime child) {
    ProcessLimits limits = new ProcessLimits();
    if (!started && limits.limitsSpace()) {
      long bytes = limits.spaceUsed() + ProcessLimits.SPARE_BYTES;
      if (LinuxApi.BINDER
              .bind(child.process())
              .functions()
              .mmap(0, bytes, 0, MAP_PRIVATE_ANONYMOUS, -1, 0)
          == -1) {
        throw new UnavailableException("The runtime's libraries alone take what is left.");
      }
    }
    return child;
  }
}

package dev.rocmloader.core.internal.runtime;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.host.Failures;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.shim.Shim;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A runtime in a child process, which may hang or crash without harm. {@link #query} uses one once,
 * and a {@link WorkerPool} keeps some warm.
 */
public final class ChildRuntime {
  final ChildProcess process;

  private final @Nullable Installation installation;
  private @Nullable NativeRuntime runtime;

  /** With no installation given, the child loads the one that the settings lead to. */
  ChildRuntime(ChildProcess process, @Nullable Installation installation) {
    this.process = process;
    this.installation = installation;
  }

  /**
   * Loads the runtime in a new child, as the settings say, and runs a query on it. Windows has no
   * probe program, so there the query runs in this process, with no time limit.
   *
   * @param variables added to the child's environment
   * @throws UnavailableException if there is no runtime, or the child crashes or runs out of time
   */
  public static <T> T query(
      Duration limit, Map<String, String> variables, Function<NativeRuntime, T> query) {
    if (!Host.ISOLATES) {
      if (!variables.isEmpty()) {
        throw new UnavailableException("This system has no probe to give " + variables + " to.");
      }
      return query.apply(NativeRuntime.get());
    }
    ChildProcess process = new ChildProcess(List.of(), variables);
    try {
      return new ChildRuntime(process, null).run(limit, query);
    } finally {
      process.kill();
    }
  }

  /** Runs one job at a time. An interrupt or the limit kills the child. */
  <T> T run(Duration limit, Function<NativeRuntime, T> job) {
    process.forgetOutput();
    // Reading a pipe cannot be interrupted, and a process stuck in the kernel survives a kill.
    FutureTask<T> task = new FutureTask<>(() -> job.apply(loaded()));
    ChildProcess.daemon(task);
    try {
      return task.get(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      process.kill();
      throw process.failure("did not answer within " + limit.toMillis() + " ms", e);
    } catch (ExecutionException e) {
      Throwable failure = e.getCause() != null ? e.getCause() : e;
      if (failure instanceof Error) {
        process.kill(); // The pipe may hold half a reply, so the child cannot be used again.
      }
      throw Failures.fromOtherThread(failure);
    } catch (InterruptedException e) {
      process.kill();
      Thread.currentThread().interrupt();
      throw process.failure("was not awaited, as this thread was interrupted", e);
    }
  }

  /** Whether it can take another job. */
  boolean isUsable() {
    return runtime != null && process.isAlive();
  }

  private NativeRuntime loaded() {
    if (runtime == null) {
      process.greet();
      Shim shim = new Shim(process, process.images);
      if (installation != null && installation.platform() != Machine.platform()) {
        runtime = NativeRuntime.start(shim, FirstLoad.forOtherPlatform(installation));
        return runtime;
      }
      if (installation != null) {
        FirstLoad.prepare(shim, installation).store(shim);
      }
      runtime = NativeRuntime.start(shim);
    }
    return runtime;
  }

  /**
   * The cause of a failure in which the child itself ended or was stopped. If it was stopped, its
   * own cause is a {@link TimeoutException} or an {@link InterruptedException}.
   */
  public static final class Ended extends Exception {
    private static final long serialVersionUID = 1L;

    /** The last of what it printed. */
    public final String output;

    Ended(String how, String output, Exception cause) {
      super(how, cause);
      this.output = output;
    }
  }

  /** The cause of a failure in which this system would not run the probe program at all. */
  public static final class NotStarted extends Exception {
    private static final long serialVersionUID = 1L;

    NotStarted(@Nullable Exception cause) {
      super(cause);
    }
  }
}

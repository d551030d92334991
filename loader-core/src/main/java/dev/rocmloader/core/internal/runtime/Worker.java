package dev.rocmloader.core.internal.runtime;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.host.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A child runtime of a {@link WorkerPool}, as a job sees it. */
public final class Worker {
  /** LLVM leaks a little with each use. */
  private static final int MAX_JOBS = 500;

  /** What it was started with. It takes only jobs that ask for the same. */
  final Object setup;

  /** When its last job ended, by {@link System#nanoTime}. */
  long idleSince;

  private final ScratchFolder folder;
  private final ChildRuntime child;
  private final Map<Class<?>, Object> kept = new HashMap<>();
  private @Nullable NativeRuntime runtime;
  private int jobs;
  private volatile boolean ended;

  Worker(Installation installation, Object setup) {
    if (!Host.ISOLATES) {
      throw new UnavailableException(
          "This system has no probe program.", new ChildRuntime.NotStarted(null));
    }
    this.setup = setup;
    try {
      folder = ScratchFolder.create();
    } catch (IOException e) {
      throw new UnavailableException(
          e.getMessage() + ". Set TMPDIR to a writable folder.", new ChildRuntime.NotStarted(e));
    }
    try {
      List<String> arguments = List.of(folder.path().toString());
      child = new ChildRuntime(new ChildProcess(arguments, variables(folder.path())), installation);
    } catch (RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  private static Map<String, String> variables(Path folder) {
    Map<String, String> variables = new HashMap<>();
    // A killed comgr leaves its files behind, so they go where we can remove them.
    if (System.getenv("AMD_COMGR_SAVE_TEMPS") == null) {
      variables.put("TMPDIR", folder.toString());
    }
    // comgr 3 ends the process if the disk of its own cache is full. We have a cache already.
    if (System.getenv("AMD_COMGR_CACHE") == null && System.getenv("AMD_COMGR_CACHE_DIR") == null) {
      variables.put("AMD_COMGR_CACHE", "0");
    }
    return variables;
  }

  public NativeRuntime runtime() {
    return Objects.requireNonNull(runtime);
  }

  /** A folder for temporary files, which goes when the worker does. */
  public Path folder() {
    return folder.path();
  }

  /** An object of this type that later jobs find again, such as a library's bound functions. */
  public <T> T kept(Class<T> type, Function<NativeRuntime, T> maker) {
    return type.cast(kept.computeIfAbsent(type, unused -> maker.apply(runtime())));
  }

  /** What it has printed during this job. */
  public String printed() {
    return child.process.printed();
  }

  <T> T run(Duration limit, Function<Worker, T> job) {
    jobs++;
    return child.run(
        limit,
        loaded -> {
          runtime = loaded;
          try {
            return job.apply(this);
          } finally {
            // A job that was stopped runs on for a moment, and may have written more.
            if (ended) {
              folder.close();
            }
          }
        });
  }

  boolean isUsable() {
    return jobs < MAX_JOBS && child.isUsable() && Files.isDirectory(folder.path());
  }

  void end() {
    child.process.kill();
    child.process.awaitEnd();
    ended = true;
    folder.close();
  }
}

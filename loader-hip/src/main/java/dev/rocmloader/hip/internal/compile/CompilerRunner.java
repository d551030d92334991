package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.host.Failures;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.host.LargeStack;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.host.ScratchFolder;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.core.internal.host.Threads;
import dev.rocmloader.core.internal.runtime.ChildRuntime;
import dev.rocmloader.core.internal.runtime.Machine;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.runtime.Worker;
import dev.rocmloader.core.internal.runtime.WorkerPool;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.link.LinkUnit;
import dev.rocmloader.hip.internal.platform.Backends;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.hip.internal.toolchain.Compiler;
import dev.rocmloader.hip.internal.toolchain.Linker;
import dev.rocmloader.target.TargetId;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the compiler on one job, or the linker: in a worker process, or else in this one. */
final class CompilerRunner {
  /** A compile takes a core and hundreds of megabytes, however many threads ask. */
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  private static final WorkerPool WORKERS = new WorkerPool(CORES, Duration.ofSeconds(30));
  private static final Semaphore IN_PROCESS = new Semaphore(CORES, true);
  private static final Duration DEFAULT_LIMIT = Duration.ofHours(1);
  private static final long LITTLE_SPACE = 16 << 20;
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private final Installation installation;
  private final String name;
  private final TargetId target;
  private final Options options;
  private final String cannot;
  private final Work work;
  private volatile @Nullable File temporary;

  /** What runs beside the compiler, given a folder that lasts as long. */
  private interface Work {
    CompileOutput run(NativeRuntime runtime, @Nullable Worker worker, Path scratch)
        throws IOException;
  }

  CompilerRunner(Installation installation, Job job, HeaderScan scan) {
    this.installation = installation;
    name = job.source().name();
    target = job.target();
    options = job.options();
    cannot = job.cannotCompile();
    work =
        (runtime, worker, scratch) ->
            new Attempts(
                    kept(runtime, worker, Compiler.Loaded.class, job.compiler()::load),
                    installation,
                    job,
                    scan,
                    scratch)
                .run();
  }

  CompilerRunner(Installation installation, LinkUnit unit, Options options) {
    this.installation = installation;
    this.options = options;
    name = unit.name();
    target = unit.target();
    cannot = unit.cannotLink();
    work =
        (runtime, worker, scratch) ->
            kept(runtime, worker, Linker.Loaded.class, Backends.of(unit.target()).linker().load())
                .link(unit);
  }

  private static <T> T kept(
      NativeRuntime runtime,
      @Nullable Worker worker,
      Class<T> type,
      Function<NativeRuntime, T> maker) {
    return worker == null ? maker.apply(runtime) : worker.kept(type, maker);
  }

  CompileOutput run(@Nullable Duration limit) {
    Span span = Span.compile(name, target);
    try {
      return runUnrecorded(limit);
    } finally {
      span.end();
    }
  }

  /** Without an event of Flight Recorder. */
  CompileOutput runUnrecorded(@Nullable Duration limit) {
    // LLVM answers an option that it does not know, or -help, by ending the process.
    boolean safeHere =
        installation.platform() == Machine.platform()
            && (!Host.ISOLATES
                || (options.harmless
                    && Environment.APPENDED.harmless
                    && !Backends.of(target).compiler().isFatal(installation)));
    boolean wantedHere = "in-process".equals(Setting.COMPILER.value());
    if (wantedHere && safeHere && limit == null) {
      return inThisProcess(null);
    }
    // LLVM's own options are global, and would stay for the worker's next compile.
    List<String> state = options.harmless ? List.of() : options.passed;
    Duration allowed = Objects.requireNonNullElse(limit, DEFAULT_LIMIT);
    try {
      return WORKERS.run(installation, state, allowed, this::inWorker);
    } catch (UnavailableException e) {
      if (e.getCause() instanceof ChildRuntime.Ended ended) {
        throw failure(ended, allowed);
      } else if (!(e.getCause() instanceof ChildRuntime.NotStarted) || !safeHere) {
        throw e;
      }
      if (!wantedHere && !WARNED.getAndSet(true)) {
        Log.warn(
            "Compiling in this process, which a crash of the compiler would end, because no worker"
                + " can be started. Set rocm.loader.compiler=in-process to accept that silently. "
                + e.getMessage());
      }
      return inThisProcess(limit);
    }
  }

  private CompileOutput inWorker(Worker worker) {
    temporary = worker.folder().toFile().getParentFile();
    try (ScratchFolder scratch = ScratchFolder.createIn(worker.folder())) {
      CompileOutput output = compile(worker.runtime(), worker, scratch.path());
      // Only LLVM's own options make it print.
      String printed = options.harmless && Environment.APPENDED.harmless ? "" : worker.printed();
      return new CompileOutput(
          output.code(),
          (output.log() + '\n' + printed).strip(),
          output.loweredNames(),
          output.included());
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private CompileOutput inThisProcess(@Nullable Duration limit) {
    IN_PROCESS.acquireUninterruptibly();
    try {
      return limit == null ? onLargeStack() : waitingAtMost(limit);
    } finally {
      IN_PROCESS.release();
    }
  }

  /** LLVM cannot be stopped in this process, so at the limit it is left to end by itself. */
  private CompileOutput waitingAtMost(Duration limit) {
    try {
      return CompletableFuture.supplyAsync(
              this::onLargeStack, task -> Threads.start("rocm-loader-limited-compile", task))
          .orTimeout(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS)
          .join();
    } catch (CompletionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      if (!(cause instanceof TimeoutException)) {
        throw Failures.fromOtherThread(cause);
      }
      String what = "the compiler passed its time limit of " + limit.toMillis() + " ms.";
      CompileException failure = new CompileException(cannot + ": " + what, "");
      failure.initCause(cause);
      throw failure;
    }
  }

  private CompileOutput onLargeStack() {
    return LargeStack.call(
        "rocm-loader-compile",
        () -> {
          NativeRuntime runtime = NativeRuntime.get();
          try (ScratchFolder scratch = ScratchFolder.create()) {
            temporary = scratch.path().toFile().getParentFile();
            return compile(runtime, null, scratch.path());
          } catch (IOException e) {
            throw cannotWrite(e);
          }
        });
  }

  private CompileOutput compile(NativeRuntime runtime, @Nullable Worker worker, Path scratch)
      throws IOException {
    CompileOutput output;
    try {
      output = work.run(runtime, worker, scratch);
    } catch (CompileException e) {
      String advice = spaceAdvice();
      throw advice.isEmpty() ? e : new CompileException(e.getMessage() + advice, e.log());
    }
    List<String> files = output.included();
    String ours = scratch + File.separator;
    return files == null
        ? output
        : output.including(files.stream().filter(file -> !file.startsWith(ours)).toList());
  }

  private CompileException failure(ChildRuntime.Ended ended, Duration limit) {
    Throwable cause = ended.getCause();
    String what =
        cause instanceof TimeoutException
            ? "the compiler was stopped at its time limit of " + limit.toMillis() + " ms."
            : cause instanceof InterruptedException
                ? "this thread was interrupted."
                : "the compiler " + ended.getMessage() + '.' + spaceAdvice();
    String message = cannot + ": " + what + '\n' + ended.output;
    CompileException failure = new CompileException(message.strip(), ended.output);
    failure.initCause(cause instanceof IOException ? null : cause);
    return failure;
  }

  private CompileException cannotWrite(IOException cause) {
    String where = temporary == null ? "" : " in " + temporary;
    CompileException failure =
        new CompileException(
            "%s: temporary files cannot be written%s (%s). Set TMPDIR to another folder."
                .formatted(cannot, where, cause.getMessage()),
            "");
    failure.initCause(cause);
    return failure;
  }

  /** With a full disk, comgr fails without a word, or dies without naming the folder. */
  private String spaceAdvice() {
    File folder = temporary;
    return folder == null || folder.getUsableSpace() >= LITTLE_SPACE
        ? ""
        : "\n" + folder + " is full, or nearly. Free some space, or set TMPDIR to another folder.";
  }
}

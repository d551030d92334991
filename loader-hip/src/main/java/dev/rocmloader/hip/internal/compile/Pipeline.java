package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.host.Failures;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.internal.cache.CompileCache;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.threads.Background;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.hip.internal.toolchain.CompileUnit;
import dev.rocmloader.target.TargetId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a source to a code object for each target: from the cache, or else from the compiler. */
public final class Pipeline {
  private Pipeline() {}

  /** Runs a job for each key, all at once. The result is in the keys' order. */
  static <K, V> Map<K, V> forEach(String name, Collection<K> keys, Function<K, V> work) {
    Map<K, V> outputs = new LinkedHashMap<>();
    if (keys.size() == 1) {
      keys.forEach(key -> outputs.put(key, work.apply(key)));
      return outputs;
    }
    CompletionService<V> service = new ExecutorCompletionService<>(Background.POOL);
    Map<K, Future<V>> jobs = new LinkedHashMap<>();
    try {
      keys.forEach(key -> jobs.put(key, service.submit(() -> work.apply(key))));
      // In the order in which they end, so that the first failure stops the others.
      for (int i = 0; i < jobs.size(); i++) {
        service.take().get();
      }
      for (Map.Entry<K, Future<V>> job : jobs.entrySet()) {
        outputs.put(job.getKey(), job.getValue().get());
      }
      return outputs;
    } catch (ExecutionException e) {
      throw Failures.fromOtherThread(e.getCause() != null ? e.getCause() : e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      CompileException failure =
          new CompileException("Cannot compile " + name + ": this thread was interrupted.", "");
      failure.initCause(e);
      throw failure;
    } finally {
      jobs.values().forEach(job -> job.cancel(true));
    }
  }

  /** Compiles for one target. */
  public static CompileOutput one(UserSource source, TargetId target, List<String> words) {
    return one(source, target, words, null);
  }

  static CompileOutput one(
      UserSource source, TargetId target, List<String> words, @Nullable Duration limit) {
    Options options = new Options(words);
    Job job = new Job(source, target, options, WaveSize.expected(target, options));
    boolean cacheable =
        options.selfContained
            && Environment.APPENDED.selfContained
            && IncludedFiles.isRepeatable(job);
    Span hit = Span.cacheHit(source.name(), target);
    CompileCache cache = cacheable ? CompileCache.open() : null;
    CompileOutput output = cache == null ? null : cached(cache, job.key(Installations.of(target)));
    if (output != null) {
      hit.end();
      return output;
    }

    Instant start = Instant.now();
    HeaderScan scan = new HeaderScan(job.prologue(), source, options.folders);
    Installation installation = Installations.toRun(target);
    output = compile(installation, job, words, scan, limit);
    int waveSize = WaveSize.actual(job, output);
    if (waveSize != job.waveSize()) {
      output = compile(installation, job.withWaveSize(waveSize), words, scan, limit);
    }
    // A compiler that gives no list has read no file, if the source names none.
    List<String> read =
        output.included() == null && scan.namesNoFile() ? List.of() : output.included();
    if (cache != null && read != null && !Description.failed(output)) {
      IncludedFiles files = IncludedFiles.of(job, read, Environment.headerFolders(installation));
      if (files != null) {
        store(cache, job.key(installation), files, output, start);
      }
    }
    return output.including(read);
  }

  private static CompileOutput compile(
      Installation installation,
      Job job,
      List<String> words,
      HeaderScan scan,
      @Nullable Duration limit) {
    CompilerRunner runner = new CompilerRunner(installation, job, scan);
    if (words.contains(CompileUnit.UNLINKED)) {
      return runner.run(limit); // The link finds the types.
    }
    Job described =
        new Job(
            job.source(),
            job.target(),
            new Options(Description.options(job.target(), words)),
            job.waveSize());
    return Description.beside(
        job.source().name(),
        () -> runner.run(limit),
        () -> new CompilerRunner(installation, described, scan).runUnrecorded(limit));
  }

  /** A job's key leads to the files that it read last time, and their contents lead to the code. */
  private static @Nullable CompileOutput cached(CompileCache cache, byte[] jobKey) {
    CompileOutput list = cache.get(jobKey);
    if (list == null) {
      return null;
    }
    IncludedFiles files = IncludedFiles.fromEntry(list);
    byte[] key = files.keyNow(jobKey);
    CompileOutput output = key == null ? null : cache.get(key);
    return output == null ? null : output.including(files.read());
  }

  private static void store(
      CompileCache cache, byte[] jobKey, IncludedFiles files, CompileOutput output, Instant start) {
    byte[] key = files.keyNow(jobKey);
    if (key != null && !files.changedSince(start)) {
      cache.put(key, output);
      cache.put(jobKey, files.toEntry());
    }
  }
}

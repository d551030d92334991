package dev.rocmloader.cli.generate;

import dev.rocmloader.core.internal.host.Failures;
import dev.rocmloader.hip.Compilation;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.internal.compile.SourceArchive;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Builds kernel files, in parallel. It asks for every compile each time: the compile cache knows
 * best what a result depends on, and answers for what has not changed.
 *
 * @param includeFolders searched in this order
 */
public record KernelBuild(
    List<TargetId> targets,
    List<Path> includeFolders,
    List<String> options,
    boolean bundleSource,
    Demands demands,
    OutputFolders output,
    PrintStream out,
    PrintStream err) {
  private record Compiled(CompiledCode code, Map<TargetId, List<KernelDeclaration>> kernels) {}

  /** Reports on each file in turn, and returns whether all were built. */
  public boolean run(Path folder, String basePackage) throws IOException, InterruptedException {
    List<KernelFile> files = KernelFile.under(folder, basePackage);
    if (files.isEmpty()) {
      err.println(folder + ": warning: There is no .hip or .cu file.");
    }
    if ((demands.noSpills() || demands.minOccupancy() > 0)
        && targets.stream().anyMatch(TargetId::isNvidia)) {
      err.println(folder + ": warning: Spills and occupancy are checked only for AMD.");
    }
    output.keepOnly(files);
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      Map<KernelFile, Future<Compiled>> started = new LinkedHashMap<>();
      files.forEach(file -> started.put(file, threads.submit(() -> compile(file))));
      boolean good = true;
      for (Map.Entry<KernelFile, Future<Compiled>> each : started.entrySet()) {
        good &= await(each.getKey(), each.getValue());
      }
      return good;
    } finally {
      threads.shutdownNow();
    }
  }

  /** Twice: what is shipped has no debug information, which is large and has the build's paths. */
  private Compiled compile(KernelFile file) throws IOException {
    Compilation compilation = Hiprtc.file(file.path()).options(options);
    includeFolders.forEach(compilation::includeFolder);
    targets.forEach(compilation::target);
    CompiledCode code = compilation.compile();

    targets.forEach(target -> compilation.target(target, KernelDeclaration.options(target)));
    Map<TargetId, List<KernelDeclaration>> kernels = new LinkedHashMap<>();
    try (GpuBinary described = GpuBinary.of(compilation.compile().bytes())) {
      described.images().forEach(each -> kernels.put(each.target(), KernelDeclaration.read(each)));
    }
    return new Compiled(code, kernels);
  }

  private boolean await(KernelFile file, Future<Compiled> compiled)
      throws IOException, InterruptedException {
    try {
      return finish(file, compiled.get());
    } catch (ExecutionException e) {
      if (e.getCause() instanceof CompileException failure) {
        err.println(failure.getMessage());
        return false;
      } else if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw Failures.fromOtherThread(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private boolean finish(KernelFile file, Compiled compiled) throws IOException {
    CompiledCode code = compiled.code;
    if (!code.log().isEmpty()) {
      err.println(code.log());
    }
    CommonInterface common = new CommonInterface(file, compiled.kernels);
    List<String> faults = new ArrayList<>(common.faults);
    faults.addAll(demands.unmetBy(code.bytes(), common.kernels));
    faults.forEach(fault -> err.println(file.path() + ": error: " + fault));
    if (!faults.isEmpty()) {
      return false;
    } else if (!common.pointsAtTheSame) {
      err.println(
          file.path()
              + ": warning: A struct that a kernel points at differs between the targets, so only"
              + " those that are passed by value get records.");
    }
    byte[] source =
        bundleSource
            ? SourceArchive.of(file.path(), includeFolders, code.includedFiles(), options)
            : null;
    boolean changed = output.write(file, common.text(), code.bytes(), source);
    out.println(
        file.qualifiedName() + (changed ? " was built for " + targets + "." : " is up to date."));
    return true;
  }
}

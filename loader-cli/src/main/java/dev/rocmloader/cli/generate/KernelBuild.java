package dev.rocmloader.cli.generate;

import dev.rocmloader.core.internal.host.Failures;
import dev.rocmloader.hip.Compilation;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.internal.compile.SourceArchive;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.types.KernelTypes;
import dev.rocmloader.target.internal.types.Signature;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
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
    List<NameExpression> names,
    boolean bundleSource,
    Demands demands,
    OutputFolders output,
    PrintStream out,
    PrintStream err) {
  private record Compiled(CompiledCode code, Map<TargetId, List<Signature>> kernels) {}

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
    for (NameExpression name : names) {
      if (files.stream().noneMatch(name::isOf)) {
        throw new IllegalArgumentException(
            "The name expression %s is for %s, which is not among the kernels' files."
                .formatted(name.expression(), name.file()));
      }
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

  /** Each method's name, by its name expression. */
  private Map<String, String> methods(KernelFile file) {
    Map<String, String> methods = new TreeMap<>();
    for (NameExpression name : names) {
      if (name.isOf(file)
          && (methods.containsValue(name.method())
              || methods.put(name.expression(), name.method()) != null)) {
        throw new IllegalArgumentException(
            "%s is given the method %s, or its expression, twice."
                .formatted(file.path(), name.method()));
      }
    }
    return methods;
  }

  private Compiled compile(KernelFile file) throws IOException {
    Compilation compilation = Hiprtc.file(file.path()).options(options);
    includeFolders.forEach(compilation::includeFolder);
    targets.forEach(compilation::target);
    methods(file).keySet().forEach(compilation::nameExpression);
    CompiledCode code = compilation.compile();
    Map<TargetId, List<Signature>> kernels = new LinkedHashMap<>();
    try (GpuBinary binary = GpuBinary.of(code.bytes())) {
      binary.images().forEach(image -> kernels.put(image.target(), kernels(image, code.log())));
    }
    return new Compiled(code, kernels);
  }

  /** A name expression takes the place of its symbol, which may differ between the platforms. */
  private static List<Signature> kernels(Image image, String log) {
    ByteRange bytes = ByteRange.of(image.toString(), image.bytes());
    Map<String, Signature> declared = KernelTypes.declared(bytes);
    Map<String, Signature> all = new TreeMap<>();
    for (String symbol : KernelTypes.kernels(new Elf(bytes))) {
      if (!declared.containsKey(symbol)) {
        throw new IllegalArgumentException(
            "The compiler does not describe the kernel %s. Remove its nodebug attribute, or the option that changes debug information.\n%s"
                .formatted(symbol, log)
                .strip());
      }
      all.put(symbol, declared.get(symbol));
    }
    image
        .loweredNames()
        .forEach(
            (expression, symbol) -> {
              Signature kernel = declared.get(symbol);
              if (kernel == null) {
                throw new IllegalArgumentException(
                    "The name expression " + expression + " is no kernel.");
              }
              all.remove(symbol);
              all.put(expression, new Signature(expression, kernel.name(), kernel.parameters()));
            });
    return List.copyOf(all.values());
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
    CommonInterface common = new CommonInterface(file, compiled.kernels, methods(file));
    List<String> faults = new ArrayList<>(common.faults);
    if (common.kernels.isEmpty()) {
      faults.add(
          "There is no kernel. A template needs a name expression, and a file of shared code an ending such as .h.");
    }
    faults.addAll(demands.unmetBy(code.bytes()));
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
            ? SourceArchive.of(
                file.path(),
                includeFolders,
                code.includedFiles(),
                options,
                List.copyOf(methods(file).keySet()))
            : null;
    boolean changed = output.write(file, common.text(), code.bytes(), source);
    out.println(
        file.qualifiedName() + (changed ? " was built for " + targets + "." : " is up to date."));
    return true;
  }
}

package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.compile.IncludedFiles;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.target.Bundles;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.loading.SavedNames;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a compilation gave, ready for {@link Device#load(CompiledCode)} or a file. */
public final class CompiledCode {
  private final Map<TargetId, CompileOutput> outputs;
  private final byte[] binary;

  CompiledCode(Map<TargetId, CompileOutput> outputs) {
    this.outputs = outputs;
    Map<TargetId, byte[]> images = new LinkedHashMap<>();
    outputs.forEach(
        (target, output) ->
            images.put(target, SavedNames.append(output.code(), output.loweredNames())));
    binary = images.size() == 1 ? images.values().iterator().next() : Bundles.bundle(images);
  }

  /**
   * Returns a code object if there is one target, and otherwise an offload bundle. The name
   * expressions and the kernels' types are in it too.
   */
  public byte[] bytes() {
    return binary.clone();
  }

  /** Returns the targets, in the order that they were named. */
  public List<TargetId> targets() {
    return List.copyOf(outputs.keySet());
  }

  /** Returns the files that the source included for any target, system headers too. */
  public List<Path> includedFiles() {
    return outputs.values().stream()
        .flatMap(output -> IncludedFiles.paths(output).stream())
        .distinct()
        .toList();
  }

  /** Returns the compiler's warnings, if it had any. */
  public String log() {
    return outputs.values().stream()
        .map(CompileOutput::log)
        .filter(log -> !log.isEmpty())
        .distinct()
        .collect(Collectors.joining("\n"));
  }

  /** Returns the symbol for each name expression, in the code that such a device would load. */
  public Map<String, String> loweredNames(TargetId device) {
    TargetId loaded = select(device);
    CompileOutput best = loaded == null ? null : outputs.get(loaded);
    return best == null ? Map.of() : Map.copyOf(best.loweredNames());
  }

  private @Nullable TargetId select(TargetId device) {
    List<TargetId> fitting = outputs.keySet().stream().filter(each -> each.runsOn(device)).toList();
    if (fitting.size() <= 1) {
      return fitting.isEmpty() ? null : fitting.get(0);
    }
    try (GpuBinary bundle = GpuBinary.of(binary)) {
      return bundle.select(device).target();
    }
  }
}

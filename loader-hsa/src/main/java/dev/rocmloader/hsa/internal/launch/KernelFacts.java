package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.hsa.internal.launch.LaunchLimits.Extent;
import dev.rocmloader.target.KernelArgument;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.internal.types.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A loaded kernel, as its own metadata describes it.
 *
 * @param needsRoom whether the runtime allocates for its first launch
 * @param refusal why this device cannot launch it, or null
 */
public record KernelFacts(
    long function,
    List<Parameter> parameters,
    int waveSize,
    int maxThreads,
    @Nullable Extent requiredBlock,
    int lds,
    int scratch,
    int registers,
    boolean needsRoom,
    @Nullable Supplier<RuntimeException> refusal) {

  /** An AMD kernel. */
  public static KernelFacts of(
      KernelInfo info,
      @Nullable Signature signature,
      long function,
      int mostThreads,
      @Nullable Supplier<RuntimeException> refusal) {
    if (!info.argumentsKnown()) {
      throw new IllegalArgumentException(
          "The kernel " + info.name() + " has no metadata note, so its arguments are unknown.");
    }
    List<Parameter> parameters = new ArrayList<>();
    for (KernelArgument argument : info.arguments()) {
      if (!argument.hidden()) {
        parameters.add(Parameter.of(argument));
      }
    }
    List<Integer> block = info.requiredWorkgroupSize();
    return new KernelFacts(
        function,
        Parameter.described(parameters, signature),
        info.waveSize(),
        Math.min(info.maxWorkgroupSize(), mostThreads),
        block.isEmpty() ? null : new Extent(block.get(0), block.get(1), block.get(2)),
        info.lds(),
        info.scratch(),
        info.vgprs(),
        info.scratch() > 0 || info.usesDynamicStack() || takes(info, "hidden_heap_v1"),
        refusal);
  }

  public static boolean takes(KernelInfo kernel, String kind) {
    return kernel.arguments().stream().anyMatch(argument -> argument.valueKind().equals(kind));
  }
}

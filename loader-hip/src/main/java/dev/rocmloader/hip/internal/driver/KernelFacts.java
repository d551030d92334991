package dev.rocmloader.hip.internal.driver;

import dev.rocmloader.hip.internal.driver.LaunchLimits.Extent;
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

  /** What a parameter takes. */
  public enum Kind {
    VALUE,
    POINTER,
    /** The platform gives only the size. */
    EITHER
  }

  /** One parameter that the caller passes. */
  public record Parameter(int size, Kind kind, @Nullable String name) {}
}

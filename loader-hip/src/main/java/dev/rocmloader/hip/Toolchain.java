package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.compile.LlvmFacts;
import java.nio.file.Path;
import java.util.List;

/** What a compiler must know to write IR that the installed ROCm links for a target. */
public final class Toolchain {
  private final LlvmFacts facts;

  Toolchain(LlvmFacts facts) {
    this.facts = facts;
  }

  /** Returns the version of ROCm's LLVM, such as {@code 22.0.0}. It reads no newer bitcode. */
  public String llvmVersion() {
    return facts.version();
  }

  /** Returns the target triple. */
  public String triple() {
    return facts.triple();
  }

  /** Returns the data layout, as IR's {@code target datalayout} has it. */
  public String dataLayout() {
    return facts.dataLayout();
  }

  /** Returns LLVM's features of the target, as the attribute {@code target-features} has them. */
  public String features() {
    return facts.features();
  }

  /** Returns the code object versions that it can make for the target, lowest first. */
  public List<Integer> codeObjectVersions() {
    return facts.codeObjectVersions();
  }

  /**
   * Returns the bitcode files of ROCm's device libraries, such as {@code ocml.bc}, if they are
   * installed. A link needs none of them, as it adds what the inputs call from the compiler's own
   * copy.
   */
  public List<Path> deviceLibraries() {
    return facts.deviceLibraries();
  }

  @Override
  public String toString() {
    return "LLVM "
        + llvmVersion()
        + ", "
        + triple()
        + ", code object versions "
        + codeObjectVersions();
  }
}

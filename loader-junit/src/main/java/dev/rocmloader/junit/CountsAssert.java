package dev.rocmloader.junit;

import dev.rocmloader.emulator.InstructionKind;
import dev.rocmloader.emulator.KernelCounts;
import java.util.Locale;
import java.util.function.Function;
import org.assertj.core.api.AbstractAssert;

/** Assertions about what emulated launches would cost a card. A failure shows the whole table. */
public final class CountsAssert extends AbstractAssert<CountsAssert, KernelCounts> {
  CountsAssert(KernelCounts actual) {
    super(actual, CountsAssert.class);
  }

  /** Verifies {@link KernelCounts#instructions()}. */
  public CountsAssert hasAtMostInstructions(long most) {
    return hasAtMost("instructions", most, KernelCounts::instructions);
  }

  /** Verifies the instructions of one kind. */
  public CountsAssert hasAtMostInstructions(InstructionKind kind, long most) {
    return hasAtMost(
        kind.name().toLowerCase(Locale.ROOT) + " instructions",
        most,
        counts -> counts.instructions(kind));
  }

  /** Verifies the bytes of global memory that were read and written, together. */
  public CountsAssert hasAtMostGlobalBytes(long most) {
    return hasAtMost(
        "bytes of global memory",
        most,
        counts -> counts.globalBytesRead() + counts.globalBytesWritten());
  }

  /** Verifies {@link KernelCounts#cacheLines}. */
  public CountsAssert hasAtMostCacheLines(long most) {
    return hasAtMost("cache lines", most, KernelCounts::cacheLines);
  }

  /** Verifies that {@link KernelCounts#ldsBankConflicts} is 0. */
  public CountsAssert hasNoLdsBankConflicts() {
    return hasAtMost("bank conflicts in LDS", 0L, KernelCounts::ldsBankConflicts);
  }

  /** Verifies {@link KernelCounts#idleLaneShare}. */
  public CountsAssert hasAtMostIdleLaneShare(double most) {
    return hasAtMost("as the share of idle lanes", most, KernelCounts::idleLaneShare);
  }

  private <T extends Comparable<T>> CountsAssert hasAtMost(
      String what, T most, Function<KernelCounts, T> count) {
    T found = count.apply(isNotNull().actual);
    // An action that launched nothing would pass every limit.
    if (actual.instructions() == 0) {
      throw failure("No kernel ran while the counts were taken.");
    } else if (found.compareTo(most) > 0) {
      throw failure("Expected at most %s %s, but found %s:%n%s", most, what, found, actual);
    }
    return this;
  }
}

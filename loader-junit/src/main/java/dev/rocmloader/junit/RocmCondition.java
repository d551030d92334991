package dev.rocmloader.junit;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Discovery;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Carries out {@link RequiresRocm}. */
final class RocmCondition implements ExecutionCondition {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    try {
      return Skips.run("ROCm is in " + Discovery.search(Platform.AMD).require().folder());
    } catch (UnavailableException e) {
      return Skips.noRuntime(String.valueOf(e.getMessage()));
    }
  }
}

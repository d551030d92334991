package dev.rocmloader.junit;

import dev.rocmloader.core.internal.host.Setting;
import java.util.Objects;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;

/** Skips a test, or fails it if the setting {@code require} forbids the skip. */
final class Skips {
  private Skips() {}

  /** Lets a test run. A misspelt setting must fail now, and not on the day that the GPU does. */
  static ConditionEvaluationResult run(String reason) {
    return ConditionEvaluationResult.enabled(reason + " (require=" + required() + ")");
  }

  /** For a machine with no GPU that counts. */
  static ConditionEvaluationResult noGpu(String reason) {
    return skip(reason, hardwareIsRequired());
  }

  /** For a machine with no runtime, or one that lists no device. */
  static ConditionEvaluationResult noRuntime(String reason) {
    if (Setting.EMULATE.value() != null) {
      throw new IllegalStateException(
          "rocm.loader.emulate is set, but there is no emulated GPU. " + reason);
    }
    return noGpu(reason);
  }

  /** An emulator must not hide that a runner has lost its GPU. */
  static boolean hardwareIsRequired() {
    return !"none".equals(required());
  }

  /** For a machine that has GPUs, though not the ones that this test wants. */
  static ConditionEvaluationResult otherGpus(String reason) {
    return skip(reason, "all".equals(required()));
  }

  private static ConditionEvaluationResult skip(String reason, boolean forbidden) {
    if (forbidden) {
      throw new IllegalStateException(
          "rocm.loader.require=" + required() + " forbids skipping this test. " + reason);
    }
    return ConditionEvaluationResult.disabled(reason);
  }

  private static String required() {
    return Objects.requireNonNullElse(Setting.REQUIRE.value(), "none");
  }
}

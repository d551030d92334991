package dev.rocmloader.hip.internal.arch;

import dev.rocmloader.core.internal.host.Setting;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How long a child process has to list the devices: the setting {@code probe}. */
public final class ProbeLimit {
  private ProbeLimit() {}

  /** Null if the setting is off, so that {@code native:N} is resolved in this JVM. */
  public static @Nullable Duration setting() {
    BigDecimal seconds = Setting.PROBE.number();
    return seconds == null ? null : Duration.ofSeconds(seconds.longValue());
  }

  public static Duration settingOrDefault() {
    return Objects.requireNonNullElse(setting(), Duration.ofMinutes(1));
  }

  public static Duration checked(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new IllegalArgumentException("The time limit must be positive, but is " + limit + ".");
    }
    return limit;
  }
}

package dev.rocmloader.emulator.internal.checks;

import dev.rocmloader.core.internal.host.Setting;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/**
 * What a launch is held to.
 *
 * @param limitNanos how long one block may run
 */
public record Rules(Set<Check> checks, long limitNanos) {
  private static final long DEFAULT_LIMIT = 60_000_000_000L;

  /** Reads the settings {@code checks}, {@code ignore} and {@code watchdog} for a kernel. */
  public static Rules fromSettings(String kernel) {
    String kept = Setting.CHECKS.value();
    Set<Check> checks = EnumSet.allOf(Check.class);
    if (kept != null && !kept.equals("on")) {
      checks.removeIf(check -> !kept.contains(check.name().toLowerCase(Locale.ROOT)));
    }
    String ignored = Setting.IGNORE.value();
    for (String entry : ignored == null ? new String[0] : ignored.split(",", -1)) {
      String[] parts = entry.strip().split(":", 2);
      if (KernelPattern.matches(parts[1], kernel)) {
        checks.remove(Check.valueOf(parts[0].toUpperCase(Locale.ROOT)));
      }
    }
    BigDecimal seconds = Setting.WATCHDOG.number();
    long unlessGiven = Setting.WATCHDOG.isOff() ? Long.MAX_VALUE : DEFAULT_LIMIT;
    return new Rules(checks, seconds == null ? unlessGiven : seconds.movePointRight(9).longValue());
  }

  public boolean has(Check check) {
    return checks.contains(check);
  }

  /** The limit as the setting spells it. */
  public String limitInSeconds() {
    return BigDecimal.valueOf(limitNanos, 9).stripTrailingZeros().toPlainString();
  }
}

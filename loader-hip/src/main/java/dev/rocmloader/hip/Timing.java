package dev.rocmloader.hip;

import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;

/** The device's times for some work, from {@link KernelTimer}. */
public final class Timing {
  private final long[] sortedNanos;
  private final boolean emulated;

  Timing(long[] nanos, boolean emulated) {
    this.emulated = emulated;
    sortedNanos = nanos.clone();
    Arrays.sort(sortedNanos);
  }

  /** Returns whether the device is not hardware, so that these times say nothing about a card. */
  public boolean emulated() {
    return emulated;
  }

  /** Returns how many runs were timed. */
  public int samples() {
    return sortedNanos.length;
  }

  /** Returns the median. */
  public Duration median() {
    return quantile(0.5);
  }

  /** Returns the width of the middle half of the samples: the interquartile range. */
  public Duration spread() {
    return quantile(0.75).minus(quantile(0.25));
  }

  /** Returns the time below which this share of the samples lies: 0 is the least, 1 the most. */
  public Duration quantile(double share) {
    if (!(share >= 0 && share <= 1)) {
      throw new IllegalArgumentException("A quantile is between 0 and 1; got " + share + ".");
    }
    double place = share * (samples() - 1);
    long below = sortedNanos[(int) Math.floor(place)];
    long above = sortedNanos[(int) Math.ceil(place)];
    return Duration.ofNanos(below + Math.round((place - Math.floor(place)) * (above - below)));
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%.1f us (spread %.1f us, %d samples%s)",
        median().toNanos() / 1e3,
        spread().toNanos() / 1e3,
        samples(),
        emulated ? ", emulated" : "");
  }
}

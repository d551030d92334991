package dev.rocmloader.emulator.internal.races;

import org.jspecify.annotations.Nullable;

/**
 * A stretch of one wave's work in which it did not synchronise.
 *
 * @param barriers how many its block had passed
 * @param fences how many its block had run
 * @param signals how many atomics and flags the wave had written
 * @param ordered whether its block's waves were ordering themselves through flags
 * @param known the moments of others that came before it
 */
public record Moment(
    long block,
    int wave,
    int barriers,
    int fences,
    int signals,
    boolean ordered,
    @Nullable Knowledge known) {
  boolean isOfTheSameWave(Moment other) {
    return block == other.block && wave == other.wave;
  }

  /** Whether it comes after another for a reason that needs no atomics. */
  boolean plainlyFollows(Moment other) {
    return block == other.block && (wave == other.wave || barriers > other.barriers);
  }
}

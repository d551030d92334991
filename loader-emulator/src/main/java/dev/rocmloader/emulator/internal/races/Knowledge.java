package dev.rocmloader.emulator.internal.races;

import org.jspecify.annotations.Nullable;

/**
 * The moments that a wave has come after, through atomics and flags. It is a graph that waves
 * share, so that passing it on costs one node however much it holds.
 */
public final class Knowledge {
  /** Stands in where the truth was not kept, so that a race may be missed but is never made up. */
  static final Knowledge EVERYTHING = new Knowledge(null, null, null);

  final @Nullable Moment moment;
  final @Nullable Knowledge left;
  final @Nullable Knowledge right;

  Knowledge(@Nullable Moment moment, @Nullable Knowledge left, @Nullable Knowledge right) {
    this.moment = moment;
    this.left = left;
    this.right = right;
  }

  boolean isEverything() {
    return moment == null && left == null;
  }

  public static @Nullable Knowledge union(@Nullable Knowledge a, @Nullable Knowledge b) {
    return a == null || a.equals(b) ? b : b == null ? a : new Knowledge(null, a, b);
  }
}

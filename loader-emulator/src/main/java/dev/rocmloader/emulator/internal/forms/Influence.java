package dev.rocmloader.emulator.internal.forms;

/**
 * How an integer result depends on one of its sources. With that, the pattern of a result can be
 * told from those of the sources, whatever their first lanes hold.
 */
public enum Influence {
  /** Nothing is promised. */
  ANY,

  /** It is a term of a sum, with a multiplier that only sources of {@link #ANY} decide. */
  TERM,

  /** It is one of the two factors of such a term. */
  FACTOR,

  /**
   * The results at the two ends of an aligned range show whether all of that range is ignored, or
   * passed on. That is so if each bit of the result depends on at most one of the source's, and not
   * on a lower one, as with a mask. It is also so if the result follows the source in one direction
   * by steps of at most 1, as with a minimum.
   */
  ORDERLY
}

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
   * Either each bit of the result depends on at most one of its bits, and not on a lower one, or
   * the result follows it in one direction by steps of at most 1. So the results at the ends of an
   * aligned range show whether all of that range is ignored, or passed on.
   */
  ORDERLY
}

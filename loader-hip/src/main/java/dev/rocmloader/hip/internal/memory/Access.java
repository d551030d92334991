package dev.rocmloader.hip.internal.memory;

/** What work does to a buffer. */
public enum Access {
  READ,

  /** It may read and write any of it. */
  WRITE,

  /** It writes all of it, and reads nothing. */
  OVERWRITE
}

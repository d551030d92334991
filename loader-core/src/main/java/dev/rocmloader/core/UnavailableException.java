package dev.rocmloader.core;

import org.jspecify.annotations.Nullable;

/** There is no usable runtime, or no such device. The message says why, and what to do. */
public final class UnavailableException extends RocmException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public UnavailableException(String message) {
    super(message);
  }

  /** Creates the exception with its cause. */
  public UnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}

package dev.rocmloader.core;

import org.jspecify.annotations.Nullable;

/** The GPU runtime could not do what was asked. */
public class RocmException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public RocmException(String message) {
    super(message);
  }

  /** Creates the exception with its cause. */
  public RocmException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}

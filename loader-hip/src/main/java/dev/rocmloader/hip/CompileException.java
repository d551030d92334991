package dev.rocmloader.hip;

import dev.rocmloader.core.RocmException;

/** A source did not compile. The message has the target, the options and the log. */
public final class CompileException extends RocmException {
  private static final long serialVersionUID = 1L;

  private final String log;

  /** Creates the exception. */
  public CompileException(String message, String log) {
    super(message);
    this.log = log;
  }

  /** Returns what the compiler said, with files and lines. */
  public String log() {
    return log;
  }
}

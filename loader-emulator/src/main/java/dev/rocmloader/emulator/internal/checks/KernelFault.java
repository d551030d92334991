package dev.rocmloader.emulator.internal.checks;

import org.jspecify.annotations.Nullable;

/** Ends a kernel. The message completes "it ...", as in "it trapped". */
public final class KernelFault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int lane;

  /** A sentence about another instruction, which ends with where that is; or null. */
  private @Nullable String opening;

  private long site;

  /** A fault of the whole wave. */
  public KernelFault(String what) {
    this(what, -1);
  }

  public KernelFault(String what, int lane) {
    super(what, null, false, false);
    this.lane = lane;
  }

  /** The emulator never guesses at what it does not know. */
  public static KernelFault unknown(String what) {
    return new KernelFault("needs " + what + ", which the emulator does not know");
  }

  /** Adds another instruction that has a part in it. */
  public KernelFault naming(String sentence, long address) {
    opening = sentence;
    site = address;
    return this;
  }

  public @Nullable String opening() {
    return opening;
  }

  public long site() {
    return site;
  }

  /** The lane that caused it, or -1. */
  public int lane() {
    return lane;
  }
}

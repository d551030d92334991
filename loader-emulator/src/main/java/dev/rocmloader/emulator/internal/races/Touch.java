package dev.rocmloader.emulator.internal.races;

import org.jspecify.annotations.Nullable;

/** One instruction's access to global memory, by one wave. */
public final class Touch {
  /** What it did. */
  public enum Kind {
    READ("read"),
    /** A write of the value that was there, which disturbs no reader. */
    REWRITE("wrote"),
    WRITE("wrote"),
    ATOMIC("atomically updated"),
    /** An atomic store or exchange. */
    SWAP("atomically wrote");

    public final String verb;

    Kind(String verb) {
      this.verb = verb;
    }

    boolean isAtomic() {
      return this == ATOMIC || this == SWAP;
    }

    boolean changes() {
      return this != READ && this != REWRITE;
    }
  }

  public final Moment moment;
  public final Kind kind;

  /** The instruction's address. */
  public final long site;

  /** Of an atomic whose wave ignores the old value: the earlier ones, which its reader follows. */
  final @Nullable Knowledge passed;

  /** Whether an atomic load has read it, so that it is a flag and needs no fence of its own. */
  boolean isFlag;

  Touch(Moment moment, Kind kind, long site, @Nullable Knowledge passed) {
    this.moment = moment;
    this.kind = kind;
    this.site = site;
    this.passed = passed;
  }

  boolean repeats(Touch other) {
    return is(other.moment, other.kind, other.site, other.passed);
  }

  /** Moments are compared as objects, since a wave keeps one for as long as it holds. */
  @SuppressWarnings("ReferenceEquality")
  boolean is(Moment when, Kind what, long where, @Nullable Knowledge with) {
    return moment == when && site == where && kind == what && passed == with;
  }
}

package dev.rocmloader.core.internal.classes;

import org.jspecify.annotations.Nullable;

/** What stands behind one method of an interface. Arguments arrive singly, and unboxed. */
public interface Callee {
  int WORDS = 11;

  /** A whole call at once, for a method that has only integers. Those that it lacks are 0. */
  default long words(
      long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k) {
    throw new UnsupportedOperationException();
  }

  /**
   * Starts a call.
   *
   * @param first the first argument if that is an object, which then arrives again with the others
   */
  Call begin(@Nullable Object first);

  /** One call: each argument in turn, then {@link #finish}; or {@link #abandon} if one throws. */
  interface Call {
    /** A primitive argument: an integer as Java widens it, or a float's or double's bits. */
    void bits(int index, long bits);

    void object(int index, @Nullable Object value);

    /** Returns a primitive result in the form of {@link #bits}, or else anything. */
    long finish();

    /** The result, after {@link #finish}, of a method that returns an object. */
    default @Nullable Object result() {
      return null;
    }

    /** Gives up what {@link Callee#begin} took. It also follows a {@link #finish} that throws. */
    default void abandon() {}
  }
}

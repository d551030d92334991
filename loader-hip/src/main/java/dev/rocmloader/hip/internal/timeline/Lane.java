package dev.rocmloader.hip.internal.timeline;

/**
 * A sequence of work that runs in order: a stream, or a branch of a graph that is being recorded.
 *
 * @param <L> the implementing class
 */
public interface Lane<L> {
  /** The position of the work that is being added. */
  long position();

  /** Whether that work will follow another lane's work up to a position. */
  boolean follows(L other, long position);

  /** Whether nothing can need to wait for the work up to a position any longer. */
  boolean isOver(long position);

  /** Whether later work need not even be told that it follows the work up to a position. */
  default boolean mayBeForgotten(long position) {
    return isOver(position);
  }

  /** Says that another lane will probably have to wait for the work that is being added. */
  default void expectFollower() {}
}

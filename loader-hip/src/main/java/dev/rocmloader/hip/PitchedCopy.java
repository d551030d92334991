package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.copy.PitchedCopies;
import dev.rocmloader.hip.internal.driver.Box;

/**
 * The shape of a copy of a rectangle or a box, in bytes. A row pitch is the distance from one row's
 * start to the next, and a slice pitch that between slices. Unless a side is described, its rows
 * follow each other from its first byte on, without gaps. It is immutable.
 *
 * <pre>{@code
 * // 100 rows of 64 floats, from row 10, column 8 of a matrix that has 1,000 columns.
 * tile.copyFrom(matrix, PitchedCopy.of(64 * 4, 100).from((10 * 1000 + 8) * 4, 1000 * 4), stream);
 * }</pre>
 *
 * <p>A negative number, or a pitch that makes rows overlap, is an {@link IllegalArgumentException}.
 */
public final class PitchedCopy {
  final Box source;
  final Box target;

  private PitchedCopy(Box source, Box target) {
    this.source = source;
    this.target = target;
  }

  /** A rectangle of rows of {@code width} bytes. */
  public static PitchedCopy of(long width, long rows) {
    return of(width, rows, 1);
  }

  /** A box of such rectangles. */
  public static PitchedCopy of(long width, long rows, long slices) {
    Box dense = PitchedCopies.dense(width, rows, slices);
    return new PitchedCopy(dense, dense);
  }

  /** Returns this copy with the place of its source, whose slices have no rows between them. */
  public PitchedCopy from(long offset, long rowPitch) {
    return new PitchedCopy(PitchedCopies.place(source, offset, rowPitch), target);
  }

  /** Returns this copy with the place of its source. */
  public PitchedCopy from(long offset, long rowPitch, long slicePitch) {
    return new PitchedCopy(PitchedCopies.place(source, offset, rowPitch, slicePitch), target);
  }

  /** Returns this copy with the place of its target, whose slices have no rows between them. */
  public PitchedCopy to(long offset, long rowPitch) {
    return new PitchedCopy(source, PitchedCopies.place(target, offset, rowPitch));
  }

  /** Returns this copy with the place of its target. */
  public PitchedCopy to(long offset, long rowPitch, long slicePitch) {
    return new PitchedCopy(source, PitchedCopies.place(target, offset, rowPitch, slicePitch));
  }

  @Override
  public String toString() {
    return "PitchedCopy[from " + source + " to " + target + "]";
  }
}

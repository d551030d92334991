package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.hsa.internal.launch.Geometry;
import dev.rocmloader.hsa.internal.launch.Shape;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A shape that remembers how it fitted its kernels, so that using it again allocates nothing. */
public final class FittedShape {
  private static final int MAX_KERNELS = 64;

  /** Immutable, so threads that race can only lose an entry. */
  private record Fit(Object kernel, Geometry geometry, int count, @Nullable Fit earlier) {}

  private final Shape shape;
  private @Nullable Fit latest;

  public FittedShape(Shape shape) {
    this.shape = shape;
  }

  Geometry fit(Function<Shape, Geometry> kernel) {
    Fit known = latest;
    for (Fit fit = known; fit != null; fit = fit.earlier) {
      if (fit.kernel == kernel) {
        return fit.geometry;
      }
    }
    Geometry geometry = kernel.apply(shape);
    latest =
        known == null || known.count == MAX_KERNELS
            ? new Fit(kernel, geometry, 1, null)
            : new Fit(kernel, geometry, known.count + 1, known);
    return geometry;
  }
}

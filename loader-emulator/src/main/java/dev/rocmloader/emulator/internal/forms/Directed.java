package dev.rocmloader.emulator.internal.forms;

import static dev.rocmloader.emulator.internal.operands.Type.real;
import static dev.rocmloader.emulator.internal.operands.Type.value;

import dev.rocmloader.emulator.internal.operands.SmallFloat;
import dev.rocmloader.emulator.internal.operands.Type;
import java.math.BigDecimal;

/**
 * An operation's exact result, for the rounding modes that Java lacks. Few kernels use those, so it
 * is simple and slow.
 */
public interface Directed {
  /** x * y + z. A lone product has no z. */
  record Sum(double x, double y, double z, boolean hasZ) {
    public static Sum of(double x, double y) {
      return new Sum(x, y, 0, false);
    }

    public static Sum of(double x, double y, double z) {
      return new Sum(x, y, z, true);
    }
  }

  /** Takes the values of the sources. */
  Sum of(long a, long b, long c);

  /** Moves a value that was rounded to nearest to where the mode puts it. */
  default long round(long nearest, Type type, int mode, long a, long b, long c) {
    Sum sum = of(a, b, c);
    if (!Double.isFinite(sum.x) || !Double.isFinite(sum.y) || !Double.isFinite(sum.z)) {
      return nearest;
    }
    BigDecimal exact =
        new BigDecimal(sum.x).multiply(new BigDecimal(sum.y)).add(new BigDecimal(sum.z));
    if (exact.signum() == 0) {
      boolean negative = (value(sum.x * sum.y) | value(sum.z)) < 0;
      return mode == SmallFloat.DOWN && sum.hasZ && negative ? value(-0.0) : nearest;
    }
    long bits = type.encode(nearest);
    double size = Math.abs(real(type.decode(bits)));
    int excess = Double.isInfinite(size) ? 1 : new BigDecimal(size).compareTo(exact.abs());
    boolean away = mode == (exact.signum() > 0 ? SmallFloat.UP : SmallFloat.DOWN);
    return type.decode(bits + (away && excess < 0 ? 1 : !away && excess > 0 ? -1 : 0));
  }
}

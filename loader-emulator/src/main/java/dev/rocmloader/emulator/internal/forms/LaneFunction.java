package dev.rocmloader.emulator.internal.forms;

import static dev.rocmloader.emulator.internal.operands.Nans.settled;
import static dev.rocmloader.emulator.internal.operands.Type.real;

import dev.rocmloader.emulator.internal.wave.Wave;

/**
 * Computes a value for each lane from those of up to three sources. An instruction's meaning is a
 * lambda of one of the kinds here, each of which brings its own loop.
 */
public interface LaneFunction {
  void run(Wave wave, long[] a, long[] b, long[] c, long[] out, int count);

  /** One that depends on the lane's own sources alone, so its loop can be {@link FusedLoop}. */
  sealed interface Pure extends LaneFunction {}

  /** Of one integer. */
  non-sealed interface Int1 extends Pure {
    long apply(long a);

    @Override
    default void run(Wave wave, long[] a, long[] b, long[] c, long[] out, int count) {
      for (int i = 0; i < count; i++) {
        out[i] = apply(a[i]);
      }
    }
  }

  /** Of two integers. */
  non-sealed interface Int2 extends Pure {
    long apply(long a, long b);

    @Override
    default void run(Wave wave, long[] a, long[] b, long[] c, long[] out, int count) {
      for (int i = 0; i < count; i++) {
        out[i] = apply(a[i], b[i]);
      }
    }
  }

  /** Of three integers. */
  non-sealed interface Int3 extends Pure {
    long apply(long a, long b, long c);

    @Override
    default void run(Wave wave, long[] a, long[] b, long[] c, long[] out, int count) {
      for (int i = 0; i < count; i++) {
        out[i] = apply(a[i], b[i], c[i]);
      }
    }
  }

  /** Of one float. */
  non-sealed interface Float1 extends Pure {
    double apply(double a);

    @Override
    default void run(Wave wave, long[] a, long[] b, long[] c, long[] out, int count) {
      for (int i = 0; i < count; i++) {
        out[i] = settled(apply(real(a[i])), a[i], a[i], a[i]);
      }
    }
  }

  /** Of two floats. */
  non-sealed interface Float2 extends Pure {
    double apply(double a, double b);

    @Override
    default void run(Wave wave, long[] a, long[] b, long[] c, long[] out, int count) {
      for (int i = 0; i < count; i++) {
        out[i] = settled(apply(real(a[i]), real(b[i])), a[i], b[i], b[i]);
      }
    }
  }

  /** Of three floats. */
  non-sealed interface Float3 extends Pure {
    double apply(double a, double b, double c);

    @Override
    default void run(Wave wave, long[] a, long[] b, long[] c, long[] out, int count) {
      for (int i = 0; i < count; i++) {
        out[i] = settled(apply(real(a[i]), real(b[i]), real(c[i])), a[i], b[i], c[i]);
      }
    }
  }
}

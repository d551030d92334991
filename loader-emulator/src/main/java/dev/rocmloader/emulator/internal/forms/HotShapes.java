package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.jit.Template;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts the lanes that each shape has computed, and gives a busy one a class of its own.
 *
 * @param <S> the shape
 * @param <T> what runs it
 */
final class HotShapes<S extends Record, T> {
  /**
   * Any later, the JIT would spend a first run on passes that are soon dropped. Tests set this to
   * 0, so that short kernels reach the classes too.
   */
  static final int LANES = Integer.getInteger("dev.rocmloader.emulator.fuseAfter", 30_000);

  private static final int MOST_KEPT = 10_000;

  private final Map<S, Tally<T>> tallies = new ConcurrentHashMap<>();
  private final Template<T> template;

  private static final class Tally<T> {
    long lanes;
    @Nullable T fused;
  }

  HotShapes(Class<? extends T> template, Class<T> kind) {
    this.template = new Template<>(MethodHandles.lookup(), template, kind);
  }

  /** Adds to a shape's count, and gives its class if it has one. */
  @Nullable T count(S shape, int lanes) {
    if (tallies.size() > MOST_KEPT) {
      tallies.clear();
    }
    Tally<T> tally = tallies.computeIfAbsent(shape, unused -> new Tally<>());
    synchronized (tally) {
      tally.lanes += lanes;
      if (tally.fused == null && tally.lanes >= LANES) {
        tally.fused = template.copyFor(shape);
      }
      return tally.fused;
    }
  }
}

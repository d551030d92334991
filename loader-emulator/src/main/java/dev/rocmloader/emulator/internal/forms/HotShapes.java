package dev.rocmloader.emulator.internal.forms;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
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
final class HotShapes<S, T> {
  /**
   * Any later, the JIT would spend a first run on passes that are soon dropped. Tests set this to
   * 0, so that short kernels reach the classes too.
   */
  static final int LANES = Integer.getInteger("dev.rocmloader.emulator.fuseAfter", 30_000);

  private static final int MOST_KEPT = 10_000;

  private final Map<S, Tally<T>> tallies = new ConcurrentHashMap<>();
  private final Class<T> kind;

  /** Null under a class loader that keeps no class files, where kernels are only slower. */
  private final byte @Nullable [] pattern;

  private static final class Tally<T> {
    long lanes;
    @Nullable T fused;
  }

  HotShapes(Class<? extends T> pattern, Class<T> kind) {
    this.kind = kind;
    try (InputStream in = pattern.getResourceAsStream(pattern.getSimpleName() + ".class")) {
      this.pattern = in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For a copy of a pattern, which passes its own lookup. */
  static <S> S shapeOf(MethodHandles.Lookup copy, Class<S> type) {
    try {
      return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, type);
    } catch (IllegalAccessException e) {
      throw new AssertionError(e);
    }
  }

  /** Adds to a shape's count, and gives what runs it from now on. */
  T count(S shape, int lanes, T cold) {
    if (tallies.size() > MOST_KEPT) {
      tallies.clear();
    }
    Tally<T> tally = tallies.computeIfAbsent(shape, unused -> new Tally<>());
    synchronized (tally) {
      tally.lanes += lanes;
      if (tally.fused == null && tally.lanes >= LANES && pattern != null) {
        tally.fused = load(pattern, shape);
      }
      return tally.fused == null ? cold : tally.fused;
    }
  }

  private T load(byte[] bytes, S shape) {
    try {
      return MethodHandles.lookup()
          .defineHiddenClassWithClassData(bytes, shape, true)
          .lookupClass()
          .asSubclass(kind)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot load a class for " + shape, e);
    }
  }
}

package dev.rocmloader.emulator.internal.forms;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Counts the lanes that each shape has computed, and gives a busy one a loop of its own. */
final class HotShapes {
  /**
   * By then a shape has taken about as long as compiling its loop will. Tests set this to 0, so
   * that short kernels reach the loops too.
   */
  static final int LANES = Integer.getInteger("dev.rocmloader.emulator.fuseAfter", 500_000);

  private static final int MOST_KEPT = 10_000;
  private static final Map<FormShape, Tally> TALLIES = new ConcurrentHashMap<>();

  /** Null under a class loader that keeps no class files, where kernels are only slower. */
  private static final byte @Nullable [] PATTERN = pattern();

  private static final class Tally {
    long lanes;
    @Nullable LaneLoop loop;
  }

  private HotShapes() {}

  /** Adds to a shape's count, and gives its loop once it is hot. */
  static @Nullable LaneLoop count(FormShape shape, int lanes) {
    if (TALLIES.size() > MOST_KEPT) {
      TALLIES.clear();
    }
    Tally tally = TALLIES.computeIfAbsent(shape, unused -> new Tally());
    synchronized (tally) {
      tally.lanes += lanes;
      if (tally.loop == null && tally.lanes >= LANES && PATTERN != null) {
        tally.loop = load(PATTERN, shape);
      }
      return tally.loop;
    }
  }

  private static LaneLoop load(byte[] pattern, FormShape shape) {
    try {
      return MethodHandles.lookup()
          .defineHiddenClassWithClassData(pattern, shape, true)
          .lookupClass()
          .asSubclass(LaneLoop.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot load a copy of FusedLoop", e);
    }
  }

  private static byte @Nullable [] pattern() {
    try (InputStream in =
        FusedLoop.class.getResourceAsStream(FusedLoop.class.getSimpleName() + ".class")) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package dev.rocmloader.emulator.internal.lanes;

import java.nio.IntBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * How each lane of a wave differs from the first. Threads' ids and addresses have the same few
 * patterns in all waves, so what is found out about one is kept with it.
 */
public final class LanePattern {
  private static final AtomicLong MADE = new AtomicLong();

  /** No lane differs. It serves waves of either size. */
  public static final LanePattern UNIFORM = new LanePattern(new int[Long.SIZE]);

  private static final int MOST_KEPT = 4096;
  private static final Map<IntBuffer, LanePattern> KEPT = new ConcurrentHashMap<>();

  /** They must not be changed. */
  public final int[] offsets;

  public final int least;
  public final int greatest;

  /** The bits that any offset has. */
  public final int anyBits;

  /** The distance between neighbours in a row. */
  public final int step;

  /** The lanes of each evenly spaced row, which are a power of two. */
  public final int row;

  /** No other has the same. */
  public final long number = MADE.incrementAndGet();

  private LanePattern(int[] offsets) {
    this.offsets = offsets;
    step = offsets[1];
    int low = 0;
    int high = 0;
    int bits = 0;
    int breaks = offsets.length;

    for (int lane = 1; lane < offsets.length; lane++) {
      low = Math.min(low, offsets[lane]);
      high = Math.max(high, offsets[lane]);
      bits |= offsets[lane];
      breaks |= offsets[lane] - offsets[lane - 1] == step ? 0 : lane;
    }
    least = low;
    greatest = high;
    anyBits = bits;
    row = Integer.lowestOneBit(breaks);
  }

  /** That of a wave's values, or null if they do not {@link #fits fit} one. */
  public static @Nullable LanePattern of(int[] values) {
    int[] offsets = new int[values.length];
    int differing = 0;
    for (int lane = 0; lane < offsets.length; lane++) {
      offsets[lane] = values[lane] - values[0];
      differing |= values[lane] ^ values[0];
    }
    if (differing <= 0) {
      return differing == 0 ? UNIFORM : null;
    } else if (KEPT.size() > MOST_KEPT) {
      KEPT.clear();
    }
    return KEPT.computeIfAbsent(IntBuffer.wrap(offsets), unused -> new LanePattern(offsets));
  }

  /** Whether all lanes would have the first one's top bit, so that none wraps, signed or not. */
  public boolean fits(int first) {
    return (((first + least) ^ first) | ((first + greatest) ^ first)) >= 0;
  }

  @SuppressWarnings("ReferenceEquality") // There is only one.
  public boolean isUniform() {
    return this == UNIFORM;
  }

  /** Whether the whole wave is one row. */
  public boolean isEven() {
    return row == offsets.length;
  }

  /** The low bits, up to the highest in which any two lanes differ. */
  public int varyingBits(int first) {
    int differing = (first + least) ^ (first + greatest);
    return (int) (0xffff_ffffL >>> Integer.numberOfLeadingZeros(differing));
  }
}

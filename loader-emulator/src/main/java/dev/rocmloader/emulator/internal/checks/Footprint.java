package dev.rocmloader.emulator.internal.checks;

import dev.rocmloader.emulator.internal.lanes.LanePattern;
import dev.rocmloader.emulator.internal.lanes.VectorRegister;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where the active lanes of one access to LDS start, so that it can be judged as a whole. */
public final class Footprint {
  /** The stride of lanes that are not evenly spaced. */
  public static final int UNEVEN = Integer.MIN_VALUE;

  /** The first {@link #count} hold, in the order of the lanes. */
  public final int[] starts = new int[Long.SIZE];

  /** What has to be added to each of them. */
  public int base;

  public int count;

  /** The distance from each start to the next. */
  public int stride;

  /** As {@link LanePattern} has them. The row is 1 unless the whole wave has a pattern. */
  public int row;

  public int step;

  int lowest;
  int highest;

  // Where PendingReads has a copy of the starts, and in which of its rounds.
  int copy;
  long round;

  @Nullable LanePattern pattern;
  private long lanes;
  private int anyBits;

  /** Whether it can stand for these. A kernel uses one pattern with many offsets. */
  @SuppressWarnings("ReferenceEquality") // An equal copy is only measured again.
  public boolean moveTo(VectorRegister addresses, long active) {
    if (active != lanes) {
      return false;
    } else if (addresses.knows(active)) {
      base = addresses.pattern() == pattern ? addresses.first() : base;
      return addresses.pattern() == pattern;
    }
    return pattern == null
        && (active & (active + 1)) == 0
        && Arrays.mismatch(addresses.read(active), 0, count, starts, 0, count) < 0;
  }

  /** Takes a mask with at least one lane. */
  public void set(VectorRegister register, long active) {
    LanePattern known = register.knows(active) ? register.pattern() : null;
    int[] addresses = known != null ? known.offsets : register.read(active);
    pattern = known;
    base = known != null ? register.first() : 0;
    lanes = active;
    round = 0;
    count = Long.bitCount(active);
    if ((active & (active + 1)) == 0) {
      System.arraycopy(addresses, 0, starts, 0, count);
    } else {
      compact(addresses);
    }
    row = 1;
    if (known != null && count == addresses.length) {
      row = known.row;
      step = known.step;
      stride = known.isEven() && known.step >= 0 ? known.step : UNEVEN;
      lowest = known.least;
      highest = known.greatest;
      anyBits = known.anyBits;
      return;
    }
    int first = starts[0];
    int last = starts[count - 1];
    stride = count == 1 ? 0 : starts[1] - first;
    if (stride >= 0
        && (long) last - first == (long) stride * (count - 1)
        && ((known != null && known.isEven() && (active & (active + 1)) == 0) || isEven())) {
      lowest = first;
      highest = last;
      anyBits = first | stride;
    } else {
      stride = UNEVEN;
      measure();
    }
  }

  private void compact(int[] addresses) {
    long left = lanes;
    for (int i = 0; i < count; i++, left &= left - 1) {
      starts[i] = addresses[Long.numberOfTrailingZeros(left)];
    }
  }

  private boolean isEven() {
    int differences = 0;
    for (int i = 1; i < count; i++) {
      differences |= (starts[i] - starts[i - 1]) ^ stride;
    }
    return differences == 0;
  }

  private void measure() {
    int low = Integer.MAX_VALUE;
    int high = Integer.MIN_VALUE;
    int bits = 0;
    for (int i = 0; i < count; i++) {
      low = Math.min(low, starts[i]);
      high = Math.max(high, starts[i]);
      bits |= starts[i];
    }
    lowest = low;
    highest = high;
    anyBits = bits;
  }

  /** Whether every lane moves whole words, or an aligned part of one, below a limit. */
  public boolean fits(int offset, int size, int limit) {
    return ((anyBits | offset) & (size - 1) & 3) == 0
        && (long) lowest + offset >= 0
        && (long) highest + offset + size <= limit;
  }
}

package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.Footprint;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a workgroup shares. As on a card, a read outside it gives 0 and a write there is
 * dropped, unless its checks object. A plainly sound access is judged as a whole. In any other, the
 * "odd" lanes, which do not move whole and sound words, go byte by byte.
 */
public final class Lds implements AddressSpace {
  /** The most barriers that any of the workgroup's waves has signalled. */
  public long mostArrivals;

  public @Nullable Traffic traffic;

  private final int limit;
  private final int[] data;
  private final Footprint footprint = new Footprint();
  private final @Nullable LdsChecks checks;

  /** The LDS that this is the twin of. */
  private final @Nullable Lds original;

  /** One with no checks. */
  public Lds(int size) {
    this(size, null);
  }

  public Lds(int size, @Nullable LdsChecks checks) {
    this(size, new int[Words.count(size)], checks, null);
  }

  private Lds(int limit, int[] data, @Nullable LdsChecks checks, @Nullable Lds original) {
    this.limit = limit;
    this.data = data;
    this.checks = checks;
    this.original = original;
  }

  /** Makes it that of a new block. */
  public void reset() {
    Arrays.fill(data, 0);
    mostArrivals = 0;
    if (checks != null) {
      checks.reset();
    }
  }

  /** A copy that has other garbage wherever this one has garbage. */
  public Lds twin() {
    int[] other = new int[data.length];
    Arrays.setAll(other, i -> data[i] ^ (Doubt.FLIPPED & unwrittenBits(i)));
    Lds twin = new Lds(limit, other, checks, this);
    twin.mostArrivals = mostArrivals;
    return twin;
  }

  /** Whether the two differ only where nothing was written. */
  public boolean holdsTheSameAs(Lds twin) {
    return IntStream.range(0, data.length)
        .allMatch(i -> ((data[i] ^ twin.data[i]) & ~unwrittenBits(i)) == 0);
  }

  private int unwrittenBits(int index) {
    return checks == null ? 0 : checks.history.unwrittenBits(index);
  }

  @Override
  public void load(long[] addresses, long lanes, int size, int[][] words) {
    count(addresses, 0, lanes, size);
    if (readsPlainly(addresses, 0, 0, lanes, size)) {
      gather(0, lanes, size, words, 0);
    } else {
      fetch(addresses, 0, lanes, size, words, 0, checkRead(addresses, 0, lanes, size));
    }
  }

  /** Loads {@code size} bytes from each of two offsets, into consecutive words. */
  public void loadTwo(
      long[] addresses, int first, int second, long lanes, int size, int[][] words) {
    count(addresses, first, lanes, size);
    count(addresses, second, lanes, size);
    if (readsPlainly(addresses, first, second, lanes, size)) {
      gather(first, lanes, size, words, 0);
      gather(second, lanes, size, words, size >> 2);
      return;
    }
    long odd = checkRead(addresses, first, lanes, size) | checkRead(addresses, second, lanes, size);
    fetch(addresses, first, lanes, size, words, 0, odd);
    fetch(addresses, second, lanes, size, words, size >> 2, odd);
  }

  private void count(long[] addresses, int offset, long lanes, int size) {
    if (traffic != null) {
      traffic.addLds(addresses, offset, lanes, size);
    }
  }

  private boolean readsPlainly(long[] addresses, int first, int second, long lanes, int size) {
    return fits(addresses, first, lanes, size)
        && footprint.fits(second, size, limit)
        && (checks == null || checks.readAll(footprint, first, second, size));
  }

  /** Sets the footprint, if the access may be judged by that. */
  private boolean fits(long[] addresses, int offset, long lanes, int size) {
    if (lanes == 0 || original != null) {
      return false;
    }
    footprint.set(addresses, lanes);
    return footprint.fits(offset, size, limit);
  }

  private void gather(int offset, long lanes, int size, int[][] words, int first) {
    int[] starts = footprint.starts;
    int count = footprint.count;
    for (int skipped = 0; skipped < size; skipped += 4) {
      int[] word = words[first + (skipped >> 2)];
      int added = offset + skipped;
      if (size >= Integer.BYTES && (lanes & (lanes + 1)) == 0) {
        for (int i = 0; i < count; i++) {
          word[i] = data[(starts[i] + added) >> 2];
        }
        continue;
      }
      int mask = Words.maskOf(size);
      for (int lane = 0, i = 0; i < count; lane++) {
        if ((lanes >>> lane & 1) != 0) {
          int at = starts[i++] + added;
          word[lane] = data[at >> 2] >>> (at << 3) & mask;
        }
      }
    }
  }

  private void scatter(int offset, long lanes, int size, int[][] words) {
    int[] starts = footprint.starts;
    int[] first = words[0];
    int mask = Words.maskOf(size);
    for (int lane = 0, i = 0; i < footprint.count; lane++) {
      if ((lanes >>> lane & 1) != 0) {
        int at = starts[i++] + offset;
        data[at >> 2] = (data[at >> 2] & ~(mask << (at << 3))) | (first[lane] & mask) << (at << 3);
        for (int next = 1; next < size >> 2; next++) {
          data[(at >> 2) + next] = words[next][lane];
        }
      }
    }
  }

  /** Gives the odd lanes. */
  private long checkRead(long[] addresses, int offset, long lanes, int size) {
    long odd = ragged(addresses, offset, lanes, size);
    if (checks == null) {
      return odd;
    }
    return original == null
        ? checks.read(addresses, offset, lanes, size, odd)
        : odd | checks.unsound(addresses, offset, lanes & ~odd, size);
  }

  /** The lanes that are out of bounds, or do not move whole words. */
  private long ragged(long[] addresses, int offset, long lanes, int size) {
    int last = limit - size;
    int bits = size & 3;
    for (int lane = 0, count = Long.SIZE - Long.numberOfLeadingZeros(lanes); lane < count; lane++) {
      int at = (int) addresses[lane] + offset;
      bits |= at | ((last - at) & Integer.MIN_VALUE);
    }
    if ((bits & (Integer.MIN_VALUE | 3)) == 0) {
      return 0;
    }
    long odd = 0;
    for (long left = lanes; left != 0; left &= left - 1) {
      int at = (int) addresses[Long.numberOfTrailingZeros(left)] + offset;
      odd |= at < 0 || at > last || ((at | size) & 3) != 0 ? left & -left : 0;
    }
    return odd;
  }

  private void fetch(
      long[] addresses, int offset, long lanes, int size, int[][] words, int first, long odd) {
    for (int i = 0; i < size >> 2; i++) {
      int[] word = words[first + i];
      int skipped = offset + 4 * i;
      for (long left = lanes & ~odd; left != 0; left &= left - 1) {
        int lane = Long.numberOfTrailingZeros(left);
        word[lane] = data[((int) addresses[lane] + skipped) >> 2];
      }
    }
    for (long left = odd; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      for (int i = 0; i < size; i++) {
        Words.append(words, lane, 4 * first + i, readByte((int) addresses[lane] + offset + i));
      }
    }
  }

  private int readByte(int at) {
    return original != null && checks != null && checks.isForeign(at)
        ? original.byteAt(at) ^ Words.byteOf(Doubt.FLIPPED, at)
        : byteAt(at);
  }

  private int byteAt(int at) {
    return at >= 0 && at < limit ? Words.byteOf(data[at >> 2], at) : 0;
  }

  private void setByte(int at, int value) {
    if (at >= 0 && at < limit) {
      data[at >> 2] = Words.withByte(data[at >> 2], at, value);
    }
  }

  @Override
  public void store(long[] addresses, long lanes, int size, int[][] words) {
    store(addresses, 0, lanes, size, words);
  }

  /** Stores at an offset from each address. */
  public void store(long[] addresses, int offset, long lanes, int size, int[][] words) {
    count(addresses, offset, lanes, size);
    if (fits(addresses, offset, lanes, size)
        && (checks == null || checks.writeAll(footprint, offset, size))) {
      scatter(offset, lanes, size, words);
    } else if (lanes != 0) {
      storeWithCare(addresses, offset, lanes, size, words);
    }
  }

  private void storeWithCare(long[] addresses, int offset, long lanes, int size, int[][] words) {
    LdsChecks active = original == null ? checks : null;
    long odd = ragged(addresses, offset, lanes, size);
    if (active != null) {
      odd |= active.writeWords(addresses, offset, lanes & ~odd, size);
    }
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      int at = (int) addresses[lane] + offset;
      if ((odd >>> lane & 1) == 0) {
        for (int i = 0; i < size >> 2; i++) {
          data[(at >> 2) + i] = words[i][lane];
        }
        continue;
      }
      for (int i = 0; i < size; i++) {
        int value = Words.byteOf(words[i >> 2][lane], i);
        if (active != null) {
          active.writeByte(lane, at, size, i, value != byteAt(at + i));
        }
        setByte(at + i, value);
      }
    }
  }

  @Override
  public void update(
      long[] addresses, long lanes, int size, Change change, long[] olds, boolean returns) {
    LdsChecks active = original == null ? checks : null;
    count(addresses, 0, lanes, size);
    if (active != null && returns && lanes != 0) {
      active.awaitResults(addresses, lanes, size);
    }
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      int at = (int) addresses[lane];
      long old = 0;
      for (int i = 0; i < size; i++) {
        old |= (long) (at + i < limit ? byteAt(at + i) : readByte(at + i)) << (8 * i);
      }
      long value = change.apply(lane, old);
      if (active != null) {
        active.update(lane, at, size, change, old ^ value);
      }
      for (int i = 0; i < size; i++) {
        setByte(at + i, (int) (value >> (8 * i)) & 0xff);
      }
      olds[lane] = old;
    }
  }
}

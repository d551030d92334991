package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.Footprint;
import dev.rocmloader.emulator.internal.lanes.VectorRegister;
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

  // That of the latest access, and of an earlier one. A loop often takes turns with two.
  private Footprint footprint = new Footprint();
  private Footprint earlier = new Footprint();

  private final VectorRegister narrow = new VectorRegister(Long.SIZE);
  private final long[] wide = new long[Long.SIZE];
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
    load(narrowed(addresses, lanes), 0, lanes, size, words);
  }

  /** Loads from an offset from each address. */
  public void load(VectorRegister addresses, int offset, long lanes, int size, int[][] words) {
    count(addresses, offset, lanes, size);
    if (readsPlainly(addresses, offset, offset, lanes, size)) {
      LdsMoves.gather(data, footprint, footprint.base + offset, lanes, size, words, 0);
    } else if (lanes != 0) {
      long[] all = widened(addresses);
      fetch(all, offset, lanes, size, words, 0, checkRead(all, offset, lanes, size));
    }
  }

  /** Loads {@code size} bytes from each of two offsets, into consecutive words. */
  public void loadTwo(
      VectorRegister addresses, int first, int second, long lanes, int size, int[][] words) {
    count(addresses, first, lanes, size);
    count(addresses, second, lanes, size);
    if (readsPlainly(addresses, first, second, lanes, size)) {
      int base = footprint.base;
      LdsMoves.gatherTwo(data, footprint, base + first, base + second, lanes, size, words);
      return;
    }
    long[] all = widened(addresses);
    long odd = checkRead(all, first, lanes, size) | checkRead(all, second, lanes, size);
    fetch(all, first, lanes, size, words, 0, odd);
    fetch(all, second, lanes, size, words, size >> 2, odd);
  }

  private VectorRegister narrowed(long[] addresses, long lanes) {
    int[] low = narrow.edit();
    for (int lane = 0, count = Words.span(lanes); lane < count; lane++) {
      low[lane] = (int) addresses[lane];
    }
    return narrow;
  }

  /** It is a copy too, since a load may overwrite the register with its addresses. */
  private long[] widened(VectorRegister register) {
    int[] addresses = register.read(-1);
    for (int lane = 0; lane < addresses.length; lane++) {
      wide[lane] = addresses[lane];
    }
    return wide;
  }

  private void count(VectorRegister addresses, int offset, long lanes, int size) {
    if (traffic != null) {
      traffic.addLds(widened(addresses), offset, lanes, size);
    }
  }

  private boolean readsPlainly(
      VectorRegister addresses, int first, int second, long lanes, int size) {
    return fits(addresses, first, lanes, size)
        && footprint.fits(footprint.base + second, size, limit)
        && (checks == null
            || checks.readAll(footprint, footprint.base + first, footprint.base + second, size));
  }

  /** Sets the footprint, if the access may be judged by that. */
  private boolean fits(VectorRegister addresses, int offset, long lanes, int size) {
    if (lanes == 0 || original != null) {
      return false;
    } else if (!footprint.moveTo(addresses, lanes)) {
      Footprint other = earlier;
      earlier = footprint;
      footprint = other;
      if (!other.moveTo(addresses, lanes)) {
        other.set(addresses, lanes);
      }
    }
    return footprint.fits(footprint.base + offset, size, limit);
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
    store(narrowed(addresses, lanes), 0, lanes, size, words);
  }

  /** Stores at an offset from each address. */
  public void store(VectorRegister addresses, int offset, long lanes, int size, int[][] words) {
    count(addresses, offset, lanes, size);
    if (fits(addresses, offset, lanes, size)
        && (checks == null || checks.writeAll(footprint, footprint.base + offset, size))) {
      LdsMoves.scatter(data, footprint, footprint.base + offset, lanes, size, words);
    } else if (lanes != 0) {
      storeWithCare(widened(addresses), offset, lanes, size, words);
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
    if (traffic != null) {
      traffic.addLds(addresses, 0, lanes, size);
    }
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

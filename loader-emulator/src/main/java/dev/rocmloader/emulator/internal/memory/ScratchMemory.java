package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The stacks of a wave's lanes. Their words are interleaved, so only the depth in use is kept. */
public final class ScratchMemory implements AddressSpace {
  private final int width;
  private final int limit;
  private final int filler;

  /** Told of reads of bytes that nothing wrote, or null. */
  private final @Nullable Consumer<Doubt> doubts;

  private int[] data = {};

  /** For each word of the stack, the lanes that have written all of it. */
  private long[] whole = {};

  /** For each word of each lane, a bit for each byte that was written by itself. */
  private byte[] parts = {};

  /** Gives each of the lanes {@code size} bytes. */
  public ScratchMemory(int lanes, int size, @Nullable Consumer<Doubt> doubts) {
    this(lanes, size, Doubt.GARBAGE, doubts);
  }

  private ScratchMemory(int lanes, int size, int filler, @Nullable Consumer<Doubt> doubts) {
    width = lanes;
    limit = size;
    this.filler = filler;
    this.doubts = doubts;
  }

  /** Forgets all that was written. */
  public void reset() {
    if (data.length > 0) {
      Arrays.fill(data, filler);
      Arrays.fill(whole, 0);
      Arrays.fill(parts, (byte) 0);
    }
  }

  /** A copy that has other garbage, if this one looks for that. */
  public ScratchMemory twin() {
    ScratchMemory twin = new ScratchMemory(width, limit, doubts == null ? filler : 0, null);
    twin.data = new int[data.length];
    Arrays.setAll(twin.data, i -> data[i] ^ (unwrittenBits(i) & (filler ^ twin.filler)));
    twin.whole = whole.clone();
    twin.parts = parts.clone();
    return twin;
  }

  /** Whether the two differ only where nothing was written. */
  public boolean holdsTheSameAs(ScratchMemory other) {
    return data.length == other.data.length
        && IntStream.range(0, data.length)
            .allMatch(i -> ((data[i] ^ other.data[i]) & ~unwrittenBits(i)) == 0);
  }

  private int unwrittenBits(int index) {
    if ((whole[index / width] >>> (index % width) & 1) != 0) {
      return 0;
    }
    int bits = 0;
    for (int i = 0; i < Integer.BYTES; i++) {
      bits |= (parts[index] >> i & 1) == 0 ? 0xff << (8 * i) : 0;
    }
    return bits;
  }

  private void checkWritten(long[] addresses, long lanes, int size) {
    long garbage = 0;
    for (long left = doubts == null ? 0 : lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      for (int at = (int) addresses[lane], end = at + size; at < end; at++) {
        if ((whole[at >> 2] >>> lane & 1) != 0) {
          at |= 3;
        } else if (Words.byteOf(unwrittenBits(index(lane, at)), at) != 0) {
          garbage |= 1L << lane;
        }
      }
    }
    if (doubts != null && garbage != 0) {
      long[] kept = addresses.clone();
      doubts.accept(
          new Doubt(
              garbage,
              lane ->
                  "%s at offset %s of its %s bytes of scratch memory, which nothing had written"
                      .formatted(Operation.READ.describe(size), (int) kept[lane], limit)));
    }
  }

  @Override
  public void load(long[] addresses, long lanes, int size, int[][] words) {
    int row = commonRow(addresses, lanes, size);
    long unwritten = 0;
    for (int i = 0; row >= 0 && i < size >> 2; i++) {
      unwritten |= lanes & ~whole[row / width + i];
    }
    if (row >= 0) {
      checkWritten(addresses, unwritten, size);
      for (int i = 0; i < size >> 2; i++) {
        copy(data, row + i * width, words[i], 0, lanes);
      }
      return;
    }
    boolean aligned = check(addresses, lanes, size, Operation.READ);
    checkWritten(addresses, lanes, size);
    if (aligned) {
      for (int i = 0; i < size >> 2; i++) {
        int[] word = words[i];
        for (long left = lanes; left != 0; left &= left - 1) {
          int lane = Long.numberOfTrailingZeros(left);
          word[lane] = data[index(lane, (int) addresses[lane] + 4 * i)];
        }
      }
      return;
    }
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      for (int i = 0; i < size; i++) {
        int at = (int) addresses[lane] + i;
        Words.append(words, lane, i, Words.byteOf(data[index(lane, at)], at));
      }
    }
  }

  @Override
  public void store(long[] addresses, long lanes, int size, int[][] words) {
    int row = commonRow(addresses, lanes, size);
    if (row >= 0) {
      for (int i = 0; i < size >> 2; i++) {
        copy(words[i], 0, data, row + i * width, lanes);
        whole[row / width + i] |= lanes;
      }
      return;
    }
    if (check(addresses, lanes, size, Operation.WRITE)) {
      for (int i = 0; i < size >> 2; i++) {
        int[] word = words[i];
        for (long left = lanes; left != 0; left &= left - 1) {
          int lane = Long.numberOfTrailingZeros(left);
          data[index(lane, (int) addresses[lane] + 4 * i)] = word[lane];
          whole[((int) addresses[lane] >> 2) + i] |= 1L << lane;
        }
      }
      return;
    }
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      for (int i = 0; i < size; i++) {
        int at = (int) addresses[lane] + i;
        int index = index(lane, at);
        data[index] = Words.withByte(data[index], at, Words.byteOf(words[i >> 2][lane], i));
        parts[index] |= (byte) (1 << (at & 3));
      }
    }
  }

  @Override
  public void update(
      long[] addresses, long lanes, int size, Change change, long[] olds, boolean returns) {
    if (lanes == 0) {
      return;
    }
    check(addresses, lanes, size, Operation.UPDATE);
    int[][] words = new int[2][width];
    load(addresses, lanes, size, words);
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      olds[lane] = Integer.toUnsignedLong(words[0][lane]) | (long) words[1][lane] << 32;
      long value = change.apply(lane, olds[lane]);
      words[0][lane] = (int) value;
      words[1][lane] = (int) (value >> 32);
    }
    store(addresses, lanes, size, words);
  }

  /**
   * Where the first lane's data is, if all lanes move the same whole words of the depth in use, as
   * they do for a local variable. Otherwise -1.
   */
  private int commonRow(long[] addresses, long lanes, int size) {
    if (lanes == 0) {
      return -1;
    }
    int offset = (int) addresses[Long.numberOfTrailingZeros(lanes)];
    int differences = (offset | size) & 3;
    for (int lane = 0, count = Words.span(lanes); lane < count; lane++) {
      differences |= ((int) addresses[lane] ^ offset) & -((int) (lanes >>> lane) & 1);
    }
    boolean inUse = offset >= 0 && offset <= limit - size && index(0, offset + size) <= data.length;
    return differences == 0 && inUse ? index(0, offset) : -1;
  }

  private static void copy(int[] from, int start, int[] to, int place, long lanes) {
    int count = Words.span(lanes);
    if ((lanes & (lanes + 1)) == 0) {
      System.arraycopy(from, start, to, place, count);
      return;
    }
    for (int lane = 0; lane < count; lane++) {
      to[place + lane] ^= (to[place + lane] ^ from[start + lane]) & -((int) (lanes >>> lane) & 1);
    }
  }

  private int index(int lane, int offset) {
    return (offset >> 2) * width + lane;
  }

  /** Checks the bounds and makes room. True if the access is of whole words. */
  private boolean check(long[] addresses, long lanes, int size, Operation access) {
    int bits = size;
    int last = 0;
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      int offset = (int) addresses[lane];
      if (offset < 0 || offset > limit - size) {
        throw new KernelFault(
            ("%s at offset %s of its %s bytes of scratch memory, through a bad index or by"
                    + " overflowing its stack")
                .formatted(access.describe(size), offset, limit),
            lane);
      }
      bits |= offset;
      last = Math.max(last, offset + size);
    }
    if (Words.count(last) * width > data.length) {
      int known = data.length;
      whole = Arrays.copyOf(whole, Words.count(Math.min(limit, 2 * last)));
      data = Arrays.copyOf(data, whole.length * width);
      parts = Arrays.copyOf(parts, data.length);
      Arrays.fill(data, known, data.length, filler);
    }
    return (bits & 3) == 0;
  }
}

package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import java.util.Arrays;

/** The stacks of a wave's lanes. Their words are interleaved, so only the depth in use is kept. */
public final class ScratchMemory implements AddressSpace {
  private final int width;
  private final int limit;
  private int[] data = {};

  /** Gives each of the lanes {@code size} bytes. */
  public ScratchMemory(int lanes, int size) {
    width = lanes;
    limit = size;
  }

  public ScratchMemory copy() {
    ScratchMemory copy = new ScratchMemory(width, limit);
    copy.data = data.clone();
    return copy;
  }

  public boolean holdsTheSameAs(ScratchMemory other) {
    return Arrays.equals(data, other.data);
  }

  @Override
  public void load(long[] addresses, long lanes, int size, int[][] words) {
    int row = commonRow(addresses, lanes, size);
    if (row >= 0) {
      for (int i = 0; i < size >> 2; i++) {
        copy(data, row + i * width, words[i], 0, lanes);
      }
      return;
    }
    if (check(addresses, lanes, size, Operation.READ)) {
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
      }
      return;
    }
    if (check(addresses, lanes, size, Operation.WRITE)) {
      for (int i = 0; i < size >> 2; i++) {
        int[] word = words[i];
        for (long left = lanes; left != 0; left &= left - 1) {
          int lane = Long.numberOfTrailingZeros(left);
          data[index(lane, (int) addresses[lane] + 4 * i)] = word[lane];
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
      data = Arrays.copyOf(data, Words.count(Math.min(limit, 2 * last)) * width);
    }
    return (bits & 3) == 0;
  }
}

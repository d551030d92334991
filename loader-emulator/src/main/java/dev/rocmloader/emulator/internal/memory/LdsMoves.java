package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Footprint;
import java.util.Arrays;

/** Moves the data of an access that {@link Footprint#fits} in LDS. */
final class LdsMoves {
  /** Shorter rows are moved faster one lane at a time. */
  private static final int SHORTEST_ROW = 16;

  private LdsMoves() {}

  /** Fills the words from {@code first} on. */
  static void gather(
      int[] data, Footprint at, int offset, long lanes, int size, int[][] words, int first) {
    if (size < Integer.BYTES && (lanes & (lanes + 1)) == 0) {
      gatherParts(data, at, offset, Words.maskOf(size), words[first]);
    } else if ((lanes & (lanes + 1)) != 0) {
      for (int i = 0; i < Words.count(size); i++) {
        gatherSome(data, at, offset + 4 * i, lanes, Words.maskOf(size), words[first + i]);
      }
    } else if (at.stride == 0) {
      for (int i = 0; i < size >> 2; i++) {
        Arrays.fill(words[first + i], 0, at.count, data[((at.starts[0] + offset) >> 2) + i]);
      }
    } else if (at.stride == Integer.BYTES && size == Integer.BYTES) {
      System.arraycopy(data, (at.starts[0] + offset) >> 2, words[first], 0, at.count);
    } else if (at.row >= SHORTEST_ROW
        && (at.step == 0 || (at.step == size && size == Integer.BYTES))) {
      for (int i = 0; i < size >> 2; i++) {
        gatherRows(data, at, offset + 4 * i, words[first + i]);
      }
    } else if (size == Integer.BYTES) {
      gatherOne(data, at, offset, words[first]);
    } else if (size == 16) {
      gatherFour(data, at, offset, words, first);
    } else {
      int last = (size >> 2) - 1;
      gatherPair(data, at, offset, offset + 4 * last, words[first], words[first + last]);
      if (last == 2) {
        gatherSome(data, at, offset + 4, lanes, -1, words[first + 1]);
      }
    }
  }

  static void gatherTwo(
      int[] data, Footprint at, int first, int second, long lanes, int size, int[][] words) {
    if (size == Integer.BYTES
        && at.stride == Footprint.UNEVEN
        && at.row < SHORTEST_ROW
        && (lanes & (lanes + 1)) == 0) {
      gatherPair(data, at, first, second, words[0], words[1]);
    } else {
      gather(data, at, first, lanes, size, words, 0);
      gather(data, at, second, lanes, size, words, size >> 2);
    }
  }

  private static void gatherRows(int[] data, Footprint at, int offset, int[] word) {
    for (int lane = 0; lane < at.count; lane += at.row) {
      int index = (at.starts[lane] + offset) >> 2;
      if (at.step == 0) {
        Arrays.fill(word, lane, lane + at.row, data[index]);
      } else {
        System.arraycopy(data, index, word, lane, at.row);
      }
    }
  }

  private static void gatherOne(int[] data, Footprint at, int offset, int[] word) {
    int[] starts = at.starts;
    for (int i = 0, count = at.count; i < count; i++) {
      word[i] = data[(starts[i] + offset) >> 2];
    }
  }

  private static void gatherParts(int[] data, Footprint at, int offset, int mask, int[] word) {
    int[] starts = at.starts;
    for (int i = 0, count = at.count; i < count; i++) {
      int start = starts[i] + offset;
      word[i] = data[start >> 2] >>> (start << 3) & mask;
    }
  }

  private static void gatherPair(
      int[] data, Footprint at, int first, int second, int[] a, int[] b) {
    int[] starts = at.starts;
    for (int i = 0, count = at.count; i < count; i++) {
      int index = starts[i] >> 2;
      a[i] = data[index + (first >> 2)];
      b[i] = data[index + (second >> 2)];
    }
  }

  private static void gatherFour(int[] data, Footprint at, int offset, int[][] words, int first) {
    int[] starts = at.starts;
    int[] a = words[first];
    int[] b = words[first + 1];
    int[] c = words[first + 2];
    int[] d = words[first + 3];
    for (int i = 0, count = at.count; i < count; i++) {
      int index = (starts[i] + offset) >> 2;
      a[i] = data[index];
      d[i] = data[index + 3];
      b[i] = data[index + 1];
      c[i] = data[index + 2];
    }
  }

  private static void gatherSome(
      int[] data, Footprint at, int offset, long lanes, int mask, int[] word) {
    int[] starts = at.starts;
    long left = lanes;
    for (int i = 0, count = at.count; i < count; i++, left &= left - 1) {
      int start = starts[i] + offset;
      word[Long.numberOfTrailingZeros(left)] = data[start >> 2] >>> (start << 3) & mask;
    }
  }

  /** Where lanes overlap, the last one wins. */
  static void scatter(int[] data, Footprint at, int offset, long lanes, int size, int[][] words) {
    int[] starts = at.starts;
    int[] first = words[0];
    if (at.stride == Integer.BYTES && size == Integer.BYTES && (lanes & (lanes + 1)) == 0) {
      System.arraycopy(first, 0, data, (starts[0] + offset) >> 2, at.count);
      return;
    }
    int mask = Words.maskOf(size);
    long left = lanes;
    for (int i = 0, count = at.count; i < count; i++, left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      int start = starts[i] + offset;
      int index = start >> 2;
      if (size < Integer.BYTES) {
        data[index] ^= ((data[index] >>> (start << 3) ^ first[lane]) & mask) << (start << 3);
        continue;
      }
      data[index] = first[lane];
      if (size > 4) {
        data[index + 1] = words[1][lane];
      }
      if (size > 8) {
        data[index + 2] = words[2][lane];
      }
      if (size > 12) {
        data[index + 3] = words[3][lane];
      }
    }
  }
}

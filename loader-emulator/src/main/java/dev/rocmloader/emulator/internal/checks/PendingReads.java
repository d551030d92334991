package dev.rocmloader.emulator.internal.checks;

import java.util.Arrays;

/**
 * Sound reads of LDS that its history has yet to note. They matter only to a write before the next
 * barrier, and most kernels have none, so most are never looked at again.
 */
final class PendingReads {
  /** Takes a read whose lanes start at the given part of an array, plus an offset. */
  interface Reader {
    void read(int moment, int[] starts, int from, int to, int offset, int size);
  }

  private static final int HEADER = 5;
  private static final int ROOM_FOR_A_WAVE = 4096;

  private int[] entries = {};
  private int length;
  private long round = 1;

  /** Keeps a read, unless the waves up to this one have used their room. */
  boolean add(int wave, int moment, Footprint at, int offset, int size) {
    boolean copies = at.round != round;
    int end = length + HEADER + (copies ? at.count : 0);
    if (end > entries.length) {
      if (end > (wave + 1) * ROOM_FOR_A_WAVE) {
        return false;
      }
      entries = Arrays.copyOf(entries, 2 * end);
    }
    entries[length] = moment;
    entries[length + 1] = at.count;
    entries[length + 2] = offset;
    entries[length + 3] = size;
    if (copies) {
      at.round = round;
      at.copy = length + HEADER;
      System.arraycopy(at.starts, 0, entries, at.copy, at.count);
    }
    entries[length + 4] = at.copy;
    length = end;
    return true;
  }

  /** Hands over each read, and forgets them. */
  void drain(Reader reader) {
    for (int i = 0; i < length; ) {
      int from = entries[i + 4];
      int to = from + entries[i + 1];
      reader.read(entries[i], entries, from, to, entries[i + 2], entries[i + 3]);
      i = Math.max(i + HEADER, to);
    }
    clear();
  }

  void clear() {
    length = 0;
    round++;
  }
}

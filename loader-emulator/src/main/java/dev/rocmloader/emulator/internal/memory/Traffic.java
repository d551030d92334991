package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Reach;
import java.util.HashSet;
import java.util.Set;

/** What one instruction's accesses would cost a card. */
public final class Traffic {
  private static final int CACHE_LINE = 128;
  private static final int BANKS = 32;

  public long bytesRead;
  public long bytesWritten;
  public long cacheLines;
  public long bankConflicts;

  public void clear() {
    bytesRead = 0;
    bytesWritten = 0;
    cacheLines = 0;
    bankConflicts = 0;
  }

  void addGlobal(Reach reach, Operation access) {
    long lanes = reach.lanes;
    int size = reach.size;
    long bytes = (long) size * Long.bitCount(lanes);
    bytesRead += access == Operation.WRITE ? 0 : bytes;
    bytesWritten += access == Operation.READ ? 0 : bytes;
    Set<Long> lines = new HashSet<>();
    for (long left = lanes; left != 0; left &= left - 1) {
      long address = reach.addressOf(Long.numberOfTrailingZeros(left));
      lines.add(address / CACHE_LINE);
      lines.add((address + size - 1) / CACHE_LINE);
    }
    cacheLines += lines.size();
  }

  /**
   * As many neighbouring lanes go at once as fill the banks. Each further word in a bank is a
   * cycle.
   */
  void addLds(long[] addresses, int offset, long lanes, int size) {
    int together = BANKS / Integer.highestOneBit(2 * Words.count(size) - 1);
    for (int first = 0; first < Long.SIZE; first += together) {
      Set<Integer> words = new HashSet<>();
      int[] depths = new int[BANKS];
      int deepest = 1;
      for (int lane = first; lane < first + together; lane++) {
        for (int i = 0; (lanes >>> lane & 1) != 0 && i < Words.count(size); i++) {
          int word = (((int) addresses[lane] + offset) >> 2) + i;
          if (words.add(word)) {
            deepest = Math.max(deepest, ++depths[word & (BANKS - 1)]);
          }
        }
      }
      bankConflicts += deepest - 1;
    }
  }
}

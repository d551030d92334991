package dev.rocmloader.hsa.internal.launch;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What the emulator is told of a launch beyond its packet: whose it is, and its slices. */
public final class Label {
  private static final int HEADER = 3;

  private final Map<Long, Long> sizes = new HashMap<>();
  private final Set<Long> wholes = new HashSet<>();

  /** Of those with one address, the kernel's pointer may stand for the longest. */
  public void add(long address, long size, boolean whole) {
    sizes.merge(address, size, Math::max);
    if (whole) {
      wholes.add(address);
    }
  }

  /** As struct label in simulator.h, which drops the slices that it has no room for. */
  public long[] words(long stream, long position) {
    sizes.keySet().removeAll(wholes);
    long[] words =
        Arrays.copyOf(new long[] {Owner.current(), stream, position}, HEADER + 2 * sizes.size());
    int next = HEADER;
    for (Map.Entry<Long, Long> slice : sizes.entrySet()) {
      words[next++] = slice.getKey();
      words[next++] = slice.getValue();
    }
    return words;
  }
}

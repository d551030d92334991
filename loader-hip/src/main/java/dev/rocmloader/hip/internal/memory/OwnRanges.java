package dev.rocmloader.hip.internal.memory;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds an allocation by an address in it, without keeping any from being collected. */
final class OwnRanges {
  private final NavigableMap<Long, WeakReference<Allocation>> byAddress = new TreeMap<>();
  private int pruneAt = 16;

  synchronized void add(Allocation memory) {
    if (byAddress.size() >= pruneAt) {
      byAddress.values().removeIf(entry -> open(entry) == null);
      pruneAt = 16 + 2 * byAddress.size();
    }
    byAddress.subMap(memory.address, memory.address + memory.size).clear();
    byAddress.put(memory.address, new WeakReference<>(memory));
  }

  /** Null unless an open one holds the address. */
  synchronized @Nullable Allocation find(long address) {
    Map.Entry<Long, WeakReference<Allocation>> below = byAddress.floorEntry(address);
    Allocation memory = below == null ? null : open(below.getValue());
    return memory != null && address - memory.address < memory.size ? memory : null;
  }

  private static @Nullable Allocation open(WeakReference<Allocation> entry) {
    Allocation memory = entry.get();
    return memory == null || memory.lifetime.isClosed() ? null : memory;
  }
}

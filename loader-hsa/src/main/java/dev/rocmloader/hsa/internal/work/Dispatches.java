package dev.rocmloader.hsa.internal.work;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The dispatches that were given parts of one allocation, for which a copy has to wait. */
final class Dispatches {
  private record Part(WorkQueue queue, long address, long size) {}

  /** Each queue's last dispatch on each part. */
  private final Map<Part, WorkQueue.Mark> last = new HashMap<>();

  private int pruneAt = 16;

  synchronized void add(long address, long size, WorkQueue.Mark after) {
    if (last.size() >= pruneAt) {
      forgetEnded();
      pruneAt = 16 + 2 * last.size();
    }
    last.merge(
        new Part(after.queue(), address, size),
        after,
        (one, other) -> one.commands() > other.commands() ? one : other);
  }

  /** Waits for those that overlap a range. An interrupt is kept for later. */
  void await(long address, long size) {
    List<WorkQueue.Mark> marks = overlapping(address, size);
    marks.forEach(WorkQueue.Mark::await);
    if (!marks.isEmpty()) {
      forgetEnded();
    }
  }

  private synchronized void forgetEnded() {
    last.values().removeIf(WorkQueue.Mark::isPast);
  }

  private synchronized List<WorkQueue.Mark> overlapping(long address, long size) {
    return last.entrySet().stream()
        .filter(
            use ->
                use.getKey().address < address + size
                    && address < use.getKey().address + use.getKey().size)
        .map(Map.Entry::getValue)
        .toList();
  }
}

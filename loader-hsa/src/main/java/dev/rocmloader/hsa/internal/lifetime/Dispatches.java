package dev.rocmloader.hsa.internal.lifetime;

import dev.rocmloader.hsa.internal.lifetime.QueueProgress.Mark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The dispatches that were given parts of one allocation, for which a copy has to wait. */
public final class Dispatches {
  private record Part(QueueProgress queue, long address, long size) {}

  /** Each queue's last dispatch on each part. */
  private final Map<Part, Mark> last = new HashMap<>();

  private int pruneAt = 16;

  public synchronized void add(long address, long size, Mark after) {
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
  public void await(long address, long size) {
    List<Mark> marks = overlapping(address, size);
    marks.forEach(Mark::await);
    if (!marks.isEmpty()) {
      forgetEnded();
    }
  }

  private synchronized void forgetEnded() {
    last.values().removeIf(Mark::isPast);
  }

  private synchronized List<Mark> overlapping(long address, long size) {
    return last.entrySet().stream()
        .filter(
            use ->
                use.getKey().address < address + size
                    && address < use.getKey().address + use.getKey().size)
        .map(Map.Entry::getValue)
        .toList();
  }
}

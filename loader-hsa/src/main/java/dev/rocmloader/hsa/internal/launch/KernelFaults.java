package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.hsa.internal.launch.FaultLog.Entry;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Brings a {@link FaultLog} to the user. A wait throws the faults of the work that it covers,
 * unless they were collected before it began, or are another test's.
 */
public final class KernelFaults {
  /** When a wait began, and for which {@link Owner}. */
  public record Wait(long mark, long owner) {}

  /** What a wait for a whole device covers. */
  public static final Predicate<Entry> DEVICE = Entry::here;

  private static final Wait ANY = new Wait(0, 0);

  private final @Nullable FaultLog log;

  public KernelFaults(@Nullable FaultLog log) {
    this.log = log;
  }

  public boolean arePossible() {
    return log != null;
  }

  /** Whether some fault, on whichever device, has yet to be collected. */
  public boolean arePending() {
    return log != null && !log.since(log.mark()).isEmpty();
  }

  public Wait begin() {
    return log == null ? ANY : new Wait(log.mark(), Owner.current());
  }

  public List<Entry> find(Wait wait, Predicate<Entry> covered) {
    return log == null
        ? List.of()
        : log.since(wait.mark).stream()
            .filter(each -> wait.owner == 0 || each.owner() == 0 || each.owner() == wait.owner)
            .filter(covered)
            .toList();
  }

  public void collect(List<Entry> faults) {
    if (log != null) {
      faults.forEach(log::collect);
    }
  }

  /** Throws the first, as the later ones may follow from it. */
  public void throwAny(Wait wait, Predicate<Entry> covered) {
    List<Entry> faults = find(wait, covered);
    if (!faults.isEmpty()) {
      collect(faults);
      throw faults.get(0).exception();
    }
  }
}

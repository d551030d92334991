package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.hip.internal.timeline.Lane;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * For each range of some memory, the last work that wrote it and the work that has read it since.
 * Using a range again on the same lane allocates nothing.
 *
 * @param <L> what the work runs on
 */
public final class AccessLog<L extends Lane<L>> {
  /** Memory that has moved between lanes probably will again, within so many uses. */
  private static final int USES_AFTER_A_MOVE = 4;

  /** Work over more ranges than this tries to join them. */
  private static final int FEW_RANGES = 8;

  /** A lane's last use. One at position 0 is kept only to be filled in again. */
  private static final class Use<L> {
    final L lane;
    volatile long position;
    @Nullable Use<L> next;

    Use(L lane, long position, @Nullable Use<L> next) {
      this.lane = lane;
      this.position = position;
      this.next = next;
    }
  }

  /** It ends where the next one starts. */
  private static final class Range<L> {
    final long start;
    @Nullable Use<L> writer;
    @Nullable Use<L> readers;

    Range(long start) {
      this.start = start;
    }
  }

  private final long start;
  private final long end;
  private final List<Range<L>> ranges = new ArrayList<>(0);

  /** The uses that order nothing. A close waits for them all the same. */
  private @Nullable Use<L> others;

  /**
   * The latest claim, if it was of all the memory. Its lane may repeat it without the monitor, so
   * whoever is about to read positions clears these first.
   */
  private volatile @Nullable Use<L> latestRead;

  private volatile @Nullable Use<L> latestWrite;

  private int expectedMoves;
  private int compactAt = 4 * FEW_RANGES;

  /** A log of the addresses from {@code start} up to {@code end}. */
  public AccessLog(long start, long end) {
    this.start = start;
    this.end = end;
  }

  /** Notes the lane's next work on a range, unless that does not follow all it conflicts with. */
  public boolean claim(L lane, long from, long to, boolean write) {
    Use<L> latest = write ? latestWrite : latestRead;
    if (latest != null && latest.lane == lane && from == start && to == end) {
      latest.position = lane.position();
      if (latest == (write ? latestWrite : latestRead)) {
        return true;
      }
    }
    return claimAnew(lane, from, to, write);
  }

  private synchronized boolean claimAnew(L lane, long from, long to, boolean write) {
    endRepeats();
    if (from == to) {
      others = noted(others, lane);
      return true;
    }
    int first = splitAt(from);
    int last = to == end ? ranges.size() : splitAt(to);
    boolean ordered = true;
    for (int i = first; i < last; i++) {
      Range<L> range = ranges.get(i);
      ordered &= followsAll(lane, range.writer);
      ordered &= !write || followsAll(lane, range.readers);
    }
    if (!ordered) {
      expectedMoves = USES_AFTER_A_MOVE;
      return false;
    }
    for (int i = first; i < last; i++) {
      note(ranges.get(i), lane, write);
    }
    if (expectedMoves > 0) {
      expectedMoves--;
      lane.expectFollower();
    }
    if (last - first > FEW_RANGES) {
      compact(first, last);
    } else if (ranges.size() > compactAt) {
      compact(0, ranges.size());
      compactAt = 4 * FEW_RANGES + 2 * ranges.size();
    } else if (ranges.size() == 1 && expectedMoves == 0) {
      allowRepeats(ranges.get(0), lane, write);
    }
    return true;
  }

  private void allowRepeats(Range<L> all, L lane, boolean write) {
    if (write) {
      latestWrite = all.writer;
    } else {
      latestRead = find(all.readers, lane);
    }
  }

  private void endRepeats() {
    if (latestRead != null) {
      latestRead = null;
    } else if (latestWrite != null) {
      latestWrite = null;
    }
  }

  /** Notes work that neither waits nor is waited for. */
  synchronized void noteUnordered(L lane) {
    others = noted(others, lane);
  }

  /** For a new log: notes work that is still using all the memory, for its previous owner. */
  synchronized void inherit(L lane, long position) {
    ranges.get(splitAt(start)).writer = new Use<>(lane, position, null);
  }

  synchronized boolean isEmpty() {
    return ranges.isEmpty() && others == null;
  }

  /**
   * Each lane's last use, apart from those that are over or that a later one is known to follow.
   */
  synchronized Map<L, Long> lastUses() {
    endRepeats();
    Map<L, Long> last = collect(others, Map.of());
    for (int i = 0; i < ranges.size(); i++) {
      last = collect(ranges.get(i).readers, collect(ranges.get(i).writer, last));
    }
    return last;
  }

  /** It makes no map for nothing, which is what most closes find. */
  private Map<L, Long> collect(@Nullable Use<L> uses, Map<L, Long> earlier) {
    Map<L, Long> all = earlier;
    for (Use<L> use = uses; use != null; use = use.next) {
      if (use.position != 0 && !use.lane.isOver(use.position)) {
        all = all.isEmpty() ? new HashMap<>(2) : all;
        all.merge(use.lane, use.position, Math::max);
      }
    }
    return all;
  }

  /** It asks about every one, so that the lane learns all that is missing at once. */
  private boolean followsAll(L lane, @Nullable Use<L> uses) {
    boolean all = true;
    for (Use<L> use = uses; use != null; use = use.next) {
      all &= use.lane == lane || use.position == 0 || lane.follows(use.lane, use.position);
    }
    return all;
  }

  private void note(Range<L> range, L lane, boolean write) {
    if (write) {
      range.writer = only(range.writer, lane, lane.position());
      range.readers = range.readers == null ? null : only(range.readers, lane, 0);
    } else {
      range.readers = noted(range.readers, lane);
    }
  }

  private Use<L> only(@Nullable Use<L> uses, L lane, long position) {
    if (uses == null || uses.lane != lane) {
      return new Use<>(lane, position, null);
    }
    uses.position = position;
    uses.next = null;
    return uses;
  }

  private Use<L> noted(@Nullable Use<L> uses, L lane) {
    Use<L> own = find(uses, lane);
    if (own == null) {
      return new Use<>(lane, lane.position(), copyUnfinished(uses));
    }
    own.position = lane.position();
    return Objects.requireNonNull(uses);
  }

  private @Nullable Use<L> find(@Nullable Use<L> uses, L lane) {
    Use<L> use = uses;
    while (use != null && use.lane != lane) {
      use = use.next;
    }
    return use;
  }

  /** Keeps the order, which {@link #areEqual} goes by. */
  private @Nullable Use<L> copyUnfinished(@Nullable Use<L> uses) {
    Use<L> head = null;
    Use<L> tail = null;
    for (Use<L> use = uses; use != null; use = use.next) {
      if (use.position != 0 && !use.lane.mayBeForgotten(use.position)) {
        Use<L> copy = new Use<>(use.lane, use.position, null);
        if (tail == null) {
          head = copy;
        } else {
          tail.next = copy;
        }
        tail = copy;
      }
    }
    return head;
  }

  /** Returns the index of the range that starts at an address, which it makes if it has to. */
  private int splitAt(long address) {
    if (ranges.isEmpty()) {
      ranges.add(new Range<>(start));
    }
    int low = 0;
    for (int high = ranges.size() - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (ranges.get(middle).start <= address) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    Range<L> around = ranges.get(low);
    if (around.start == address) {
      return low;
    }
    Range<L> rest = new Range<>(address);
    rest.writer = copyUnfinished(around.writer);
    rest.readers = copyUnfinished(around.readers);
    ranges.add(low + 1, rest);
    return low + 1;
  }

  /** Forgets the work that has ended, and joins the neighbours that are then alike. */
  private void compact(int first, int last) {
    int kept = first;
    for (int i = first; i < last; i++) {
      Range<L> range = ranges.get(i);
      range.writer = copyUnfinished(range.writer);
      range.readers = copyUnfinished(range.readers);
      Range<L> before = kept == first ? null : ranges.get(kept - 1);
      if (before == null
          || !areEqual(before.writer, range.writer)
          || !areEqual(before.readers, range.readers)) {
        ranges.set(kept++, range);
      }
    }
    ranges.subList(kept, last).clear();
  }

  private boolean areEqual(@Nullable Use<L> these, @Nullable Use<L> those) {
    Use<L> one = these;
    Use<L> other = those;
    while (one != null
        && other != null
        && one.lane == other.lane
        && one.position == other.position) {
      one = one.next;
      other = other.next;
    }
    return one == null && other == null;
  }
}

package dev.rocmloader.emulator.internal.races;

import dev.rocmloader.emulator.internal.checks.Reach;
import dev.rocmloader.emulator.internal.chips.Generation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongUnaryOperator;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Judges one thread's accesses to global memory, and throws a {@link Race}. Lanes that fall in one
 * line are judged together.
 */
public final class RaceFinder implements LineHistory.Judge {
  private static final int KEPT_REGIONS = 64;

  /** Atomics within so many lines are looked at by their range first. */
  private static final int NEARBY = 4;

  /** How many writes a thread's waves may learn of, which bounds the memory for that. */
  private static final int MOST_LEARNT = 1 << 18;

  /** Carries an atomic out for one lane, and says whether memory changed. */
  public interface Update {
    boolean apply(int lane);
  }

  private final LaunchHistory launch;
  private final boolean marksAtomicStores;
  private final long[] regionNumbers = new long[KEPT_REGIONS];
  private final List<@Nullable AtomicReferenceArray<@Nullable LineHistory>> regions =
      new ArrayList<>(Collections.nCopies(KEPT_REGIONS, null));
  private BlockOrder order = new BlockOrder(-1, 0, () -> false);
  private int learnt;

  // The access that is being judged.
  private long site;
  private long[] addresses = {};
  private long lanes;
  private int size;
  private boolean isRun;
  private boolean bytewise;
  private @Nullable Touch touch;
  private @Nullable Knowledge passed;

  // The latest group of lanes, its first line, the words that it has there, and where it ends.
  private long grouped;
  private long groupLine;
  private long groupWords;
  private long groupEnd;

  /** The first byte and the bytes of a unit, in the history that is being visited. */
  private long start;

  private int unit;

  public RaceFinder(LaunchHistory launch, Generation generation) {
    this.launch = launch;
    marksAtomicStores = generation.marksAtomicStores();
  }

  public void enter(BlockOrder block) {
    order = block;
  }

  public BlockOrder order() {
    return order;
  }

  /** For the rest of the launch, a load is a look at a flag. */
  public void takeAsAtomic(long instruction) {
    launch.flagLoads.add(instruction);
  }

  public boolean isTakenAsAtomic(long instruction) {
    return !launch.flagLoads.isEmpty() && launch.flagLoads.contains(instruction);
  }

  private void begin(long instruction, Reach reach) {
    site = instruction;
    addresses = reach.addresses;
    lanes = reach.lanes;
    size = reach.size;
    isRun = reach.isRun;
    bytewise = ((reach.anyBits | size) & 3) != 0;
    grouped = 0;
  }

  /** An atomic load never races. It comes after the write that it has seen. */
  public void read(long instruction, Reach reach, boolean atomic) {
    begin(instruction, reach);
    bytewise &= !isRun || ((reach.lowest | (reach.highest + size)) & 3) != 0;
    for (long left = lanes; left != 0; ) {
      long group = group(left);
      left &= ~group;
      for (long line = groupLine; line < groupEnd; line += LineHistory.BYTES) {
        LineHistory history = historyOf(line);
        if (atomic || bytewise || !history.isReadByMany(unitsOf(group, line, 2))) {
          synchronized (history) {
            if (atomic && !launch.flagLoads.isEmpty()) {
              excuse(history, line, group);
            }
            visit(history, line, group, atomic ? null : Touch.Kind.READ);
          }
        }
      }
    }
  }

  /**
   * Judges a store.
   *
   * @param store carries it out for some lanes, and gives those whose value differs from the old
   */
  public void write(long instruction, Reach reach, boolean atomic, LongUnaryOperator store) {
    begin(instruction, reach);
    order.wrote();
    for (long left = lanes; left != 0; ) {
      long group = group(left);
      left &= ~group;
      long line = groupLine;
      // Whether a write is equal to another is known only if none comes in between.
      LineHistory first = historyOf(line);
      synchronized (first) {
        first.willChange(groupWords);
        long changing = store.applyAsLong(group);
        for (; line < groupEnd; line += LineHistory.BYTES) {
          LineHistory history = historyOf(line);
          synchronized (history) {
            visit(
                history,
                line,
                atomic ? group : changing,
                atomic ? Touch.Kind.SWAP : Touch.Kind.WRITE);
            visit(history, line, atomic ? 0 : group & ~changing, Touch.Kind.REWRITE);
          }
        }
      }
    }
    if (atomic) {
      order.signalled();
    }
  }

  /**
   * Judges an aligned atomic. Gives the lanes that need no record, which it has not carried out.
   */
  public long update(long instruction, Reach reach, boolean swaps, boolean returns, Update update) {
    begin(instruction, reach);
    long unnoted = !returns && !order.hasNews() ? updatedByMany(reach) : 0;
    for (long left = lanes & ~unnoted; left != 0; left &= left - 1) {
      long lane = left & -left;
      long line = addresses[Long.numberOfTrailingZeros(lane)] & -LineHistory.BYTES;
      LineHistory history = historyOf(line);
      synchronized (history) {
        history.willChange(unitsOf(lane, line, 2));
        boolean changed = update.apply(Long.numberOfTrailingZeros(lane));
        if (swaps) {
          excuse(history, line, lane);
        }
        if (returns) {
          visit(history, line, lane, null);
        } else if (changed) {
          forEachPart(history, line, lane, this::passOn);
        }
        // One that leaves the value alone is a load, unless nobody looks at that.
        visit(
            history,
            line,
            changed || !returns ? lane : 0,
            swaps ? Touch.Kind.SWAP : Touch.Kind.ATOMIC);
        passed = null;
      }
    }
    order.wrote();
    order.signalled();
    return unnoted;
  }

  private long updatedByMany(Reach reach) {
    long end = reach.highest + size;
    boolean all = end - reach.lowest <= (long) NEARBY * LineHistory.BYTES;
    for (long line = reach.lowest & -LineHistory.BYTES;
        all && line < end;
        line += LineHistory.BYTES) {
      all = historyOf(line).isUpdatedByMany(between(reach.lowest, end, line, 2));
    }
    if (all) {
      return lanes;
    }
    long found = 0;
    long one = (1L << (size >> 2)) - 1;
    for (long left = lanes; left != 0; left &= left - 1) {
      long address = addresses[Long.numberOfTrailingZeros(left)];
      found |= historyOf(address).isUpdatedByMany(one << (address >> 2)) ? left & -left : 0;
    }
    return found;
  }

  /** Takes back the running wave's plain reads there. */
  private void excuse(LineHistory history, long line, long group) {
    launch.excuse(order.now(), line);
    forEachPart(history, line, group, (part, units) -> part.forgetReads(order.now(), units));
  }

  /** The lanes from the first on that start in the same line. It sets the group's fields. */
  private long group(long left) {
    int lane = Long.numberOfTrailingZeros(left);
    int end = Long.SIZE - Long.numberOfLeadingZeros(left);
    long line = addresses[lane] & -LineHistory.BYTES;
    long words = 0;
    long last = 0;
    if (isRun) {
      int first = lane;
      int room = (int) (line + LineHistory.BYTES - addresses[lane]);
      lane = Math.min(end, lane + (room + size - 1) / size);
      last = addresses[lane - 1];
      words = between(addresses[first], last + size, line, 2);
    } else {
      long one = -1L >>> (Long.SIZE - (size >> 2));
      for (; lane < end; lane++) {
        long address = addresses[lane];
        if ((left >>> lane & 1) != 0) {
          if ((address & -LineHistory.BYTES) != line) {
            break;
          }
          words |= one << (address >> 2);
          last = Math.max(last, address);
        }
      }
    }
    groupLine = line;
    groupWords = words;
    groupEnd = last + size;
    grouped = lane == Long.SIZE ? left : left & ((1L << lane) - 1);
    return grouped;
  }

  /** The bits of some lanes, among 64 units of {@code 1 << shift} bytes from an address on. */
  private long unitsOf(long group, long from, int shift) {
    if (group == grouped && shift == 2 && from == groupLine) {
      return groupWords;
    } else if (group == grouped && isRun) {
      return between(addresses[Long.numberOfTrailingZeros(group)], groupEnd, from, shift);
    }
    long units = 0;
    for (long left = group; left != 0; left &= left - 1) {
      long address = addresses[Long.numberOfTrailingZeros(left)];
      units |= between(address, address + size, from, shift);
    }
    return units;
  }

  private static long between(long begin, long end, long from, int shift) {
    long first = Math.max((begin - from) >> shift, 0);
    long after = Math.min((end - from) >> shift, Long.SIZE);
    return first < after ? (-1L << first) & (-1L >>> (Long.SIZE - after)) : 0;
  }

  private LineHistory historyOf(long address) {
    long index = address / LineHistory.BYTES;
    long number = index / LaunchHistory.LINES_OF_A_REGION;
    int slot = (int) ((number * 0x9e37_79b9_7f4a_7c15L) >>> 58);
    AtomicReferenceArray<@Nullable LineHistory> region = regions.get(slot);
    if (region == null || regionNumbers[slot] != number) {
      region = launch.region(number);
      regions.set(slot, region);
      regionNumbers[slot] = number;
    }
    int place = (int) index & (LaunchHistory.LINES_OF_A_REGION - 1);
    LineHistory history = region.get(place);
    if (history == null) {
      LineHistory made = new LineHistory();
      history = Objects.requireNonNullElse(region.compareAndExchange(place, null, made), made);
    }
    return history;
  }

  private void forEachPart(
      LineHistory history, long line, long group, ObjLongConsumer<LineHistory> action) {
    if (!bytewise && history.parts == null) {
      start = line;
      unit = Integer.BYTES;
      action.accept(history, unitsOf(group, line, 2));
      return;
    }
    unit = 1;
    LineHistory[] parts = history.split();
    for (int i = 0; i < parts.length; i++) {
      start = line + (long) Long.SIZE * i;
      long units = unitsOf(group, start, 0);
      if (units != 0) {
        action.accept(parts[i], units);
      }
    }
  }

  /** Notes an access of a kind, or for null an atomic load. */
  private void visit(LineHistory history, long line, long group, Touch.@Nullable Kind kind) {
    if (group == 0) {
      return;
    } else if (kind == null) {
      forEachPart(history, line, group, this::acquire);
      return;
    }
    Touch fresh = new Touch(order.now(), kind, site, passed);
    Touch next = touch != null && touch.repeats(fresh) ? touch : fresh;
    touch = next;
    forEachPart(history, line, group, (part, units) -> part.note(next, units, this));
  }

  private void acquire(LineHistory history, long units) {
    boolean whole =
        learnt < MOST_LEARNT
            && history.forEachChange(
                units,
                write -> {
                  write.isFlag = true;
                  learnt += order.learn(write) ? 1 : 0;
                });
    if (!whole) {
      order.learnEverything();
    }
  }

  private void passOn(LineHistory history, long units) {
    boolean whole =
        learnt < MOST_LEARNT
            && history.forEachChange(
                units,
                write -> {
                  Moment moment = write.moment;
                  if (write.passed != null
                      || moment.fences() > 0
                      || moment.barriers() > 0
                      || moment.known() != null) {
                    passed = new Knowledge(moment, passed, write.passed);
                    learnt++;
                  }
                });
    passed = whole ? passed : Knowledge.EVERYTHING;
  }

  @Override
  public boolean race(Touch first, Touch second, long units) {
    boolean plainWrite = first.kind == Touch.Kind.WRITE;
    if (order.follows(first.moment, plainWrite && !first.isFlag)) {
      return false;
    } else if (plainWrite && second.kind == Touch.Kind.REWRITE) {
      return true;
    }
    Touch plain = first.kind.isAtomic() ? second : first;
    Touch other = first.kind.isAtomic() ? first : second;
    if (!marksAtomicStores && other.kind == Touch.Kind.SWAP && plain.kind != Touch.Kind.READ) {
      return false; // That is how a lock is released.
    }
    long address = start + (long) unit * Long.numberOfTrailingZeros(units);
    int lane = Long.numberOfTrailingZeros(lanes);
    while ((lanes >>> lane & 1) == 0
        || address < addresses[lane]
        || address >= addresses[lane] + size) {
      lane++;
    }
    Race race =
        new Race(first, second, addresses[lane], size, lane, order.follows(first.moment, false));
    if (first.kind == Touch.Kind.READ
        || (second.kind == Touch.Kind.READ && first.kind.isAtomic())) {
      launch.suspect(plain.moment, address & -LineHistory.BYTES, race);
      return false;
    }
    throw race;
  }
}

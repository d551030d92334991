package dev.rocmloader.emulator.internal.races;

import static dev.rocmloader.emulator.internal.races.LineHistory.between;

import dev.rocmloader.emulator.internal.checks.Reach;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.jit.Apart;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Judges one thread's accesses to global memory, and throws a {@link Race}. Lanes that fall in one
 * line are judged together.
 */
public final class RaceFinder implements LineHistory.Judge {
  private static final int KEPT_REGIONS = 128;

  /** Atomics within so many lines are looked at by their range first. */
  private static final int NEARBY = 4;

  /** The lanes of shorter rows are grouped one by one, as several rows may share a line. */
  private static final int SHORTEST_ROW = 8;

  /** How many writes a thread's waves may learn of, which bounds the memory for that. */
  private static final int MOST_LEARNT = 1 << 18;

  /** Carries an atomic out for one lane, and says whether memory changed. */
  public interface Update {
    boolean apply(int lane);
  }

  /** A store, which is compared with memory and carried out for some lanes at a time. */
  public interface Store {
    /** Those of the lanes whose value differs from the old. */
    long changing(long lanes);

    void put(long lanes);
  }

  private final LaunchHistory launch;
  private final boolean marksAtomicStores;
  private final @Nullable LineRegion[] regions = new LineRegion[KEPT_REGIONS];
  private BlockOrder order = new BlockOrder(-1, 0, () -> false);
  private int learnt;

  // The access that is being judged.
  private long site;
  private Reach reach = new Reach();
  private long lanes;
  private int size;
  private boolean inRows;
  private boolean bytewise;
  private @Nullable Touch touch;
  private @Nullable Knowledge passed;

  // The latest group of lanes, its first line, the words that it has there, and its bytes.
  private long grouped;
  private long groupLine;
  private long groupWords;
  private long groupStart;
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
    launch.addFlagLoad(instruction);
  }

  public boolean isTakenAsAtomic(long instruction) {
    return launch.isFlagLoad(instruction);
  }

  private void begin(long instruction, Reach access) {
    site = instruction;
    reach = access;
    lanes = reach.lanes;
    size = reach.size;
    inRows = reach.row >= SHORTEST_ROW;
    bytewise = ((reach.anyBits | size) & 3) != 0;
    grouped = 0;
  }

  /** An atomic load never races. It comes after the write that it has seen. */
  public void read(long instruction, Reach access, boolean atomic) {
    begin(instruction, access);
    bytewise &= !reach.isRun || ((reach.lowest | (reach.highest + size)) & 3) != 0;
    for (long left = lanes; left != 0; ) {
      long group = group(left);
      left &= ~group;
      for (long line = groupLine; line < groupEnd; line += LineHistory.BYTES) {
        if (atomic || !isNotedAtOnce(line, group)) {
          long judged = line;
          Apart.run(() -> judgeRead(judged, group, atomic));
        }
      }
    }
  }

  /** Most reads are among the first of their line, or one of many. Neither needs its monitor. */
  private boolean isNotedAtOnce(long line, long group) {
    LineRegion region = regionOf(line);
    LineHistory history = region.get(line);
    if (history != null) {
      return !bytewise && history.isReadByMany(unitsOf(group, line, 2));
    }
    long who = isSolid() ? order.briefly() : -1;
    long head = who < 0 ? LineRegion.REFUSED : region.lock(line);
    if (head == LineRegion.REFUSED) {
      return false;
    }
    long next = region.append(line, head, who | BriefTouch.READ, where());
    region.unlock(line, next == LineRegion.REFUSED ? head : next);
    return next != LineRegion.REFUSED;
  }

  /** Whether the latest group lies in one line, and has no gaps. */
  private boolean isSolid() {
    long length = groupEnd - groupStart;
    return groupEnd <= groupLine + LineHistory.BYTES
        && (inRows || length == size || (!bytewise && length == 4L * Long.bitCount(groupWords)));
  }

  private long where() {
    return BriefTouch.where(site, groupStart, groupEnd - 1);
  }

  private void judgeRead(long line, long group, boolean atomic) {
    LineHistory history = historyOf(line);
    synchronized (history) {
      if (atomic && launch.hasFlagLoads()) {
        excuse(history, line, group);
      }
      visit(history, line, group, atomic ? null : Touch.Kind.READ);
    }
  }

  /** Judges a store, and carries it out. */
  public void write(long instruction, Reach access, boolean atomic, Store store) {
    begin(instruction, access);
    order.wrote();
    for (long left = lanes; left != 0; ) {
      long group = group(left);
      left &= ~group;
      if (atomic || !isStoredAtOnce(group, store)) {
        Apart.run(() -> judgeWrite(group, atomic, store));
      }
    }
    if (atomic) {
      order.signalled();
    }
  }

  private boolean isStoredAtOnce(long group, Store store) {
    LineRegion region = regionOf(groupLine);
    long who = isSolid() ? order.briefly() : -1;
    long head = who < 0 ? LineRegion.REFUSED : region.lock(groupLine);
    if (head == LineRegion.REFUSED) {
      return false;
    }
    try {
      long changing = store.changing(group);
      long kind = changing == 0 ? BriefTouch.REWRITE : BriefTouch.WRITE;
      long next =
          changing == 0 || changing == group
              ? region.append(groupLine, head, who | kind, where())
              : LineRegion.REFUSED;
      if (next == LineRegion.REFUSED) {
        return false;
      }
      head = next;
      store.put(group);
      return true;
    } finally {
      region.unlock(groupLine, head);
    }
  }

  private void judgeWrite(long group, boolean atomic, Store store) {
    // Whether a write is equal to another is known only if none comes in between.
    LineHistory first = historyOf(groupLine);
    synchronized (first) {
      first.willChange(groupWords);
      long changing = store.changing(group);
      store.put(group);
      for (long line = groupLine; line < groupEnd; line += LineHistory.BYTES) {
        LineHistory history = historyOf(line);
        synchronized (history) {
          for (long rest = group; rest != 0; ) {
            long some = atomic || (rest & changing) == 0 ? rest : changing;
            rest &= ~some;
            visit(history, line, some, atomic ? Touch.Kind.SWAP : kindOf(some & changing));
          }
        }
      }
    }
  }

  private static Touch.Kind kindOf(long changing) {
    return changing == 0 ? Touch.Kind.REWRITE : Touch.Kind.WRITE;
  }

  /**
   * Judges an aligned atomic. Gives the lanes that need no record, which it has not carried out.
   */
  public long update(
      long instruction, Reach access, boolean swaps, boolean returns, Update update) {
    begin(instruction, access);
    long unnoted = !returns && !order.hasNews() ? updatedByMany() : 0;
    for (long left = lanes & ~unnoted; left != 0; left &= left - 1) {
      long lane = left & -left;
      long line = reach.addressOf(Long.numberOfTrailingZeros(lane)) & -LineHistory.BYTES;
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

  /** Whether an atomic whose result nobody takes would leave every history as it is. */
  public boolean needsNoRecord(Reach access) {
    if (order.hasNews() || !isUpdatedByMany(access)) {
      return false;
    }
    order.wrote();
    order.signalled();
    return true;
  }

  private boolean isUpdatedByMany(Reach access) {
    long end = access.highest + access.size;
    boolean all = end - access.lowest <= (long) NEARBY * LineHistory.BYTES;
    for (long line = access.lowest & -LineHistory.BYTES;
        all && line < end;
        line += LineHistory.BYTES) {
      all = historyOf(line).isUpdatedByMany(between(access.lowest, end, line, 2));
    }
    return all;
  }

  private long updatedByMany() {
    if (isUpdatedByMany(reach)) {
      return lanes;
    }
    long found = 0;
    long one = (1L << (size >> 2)) - 1;
    for (long left = lanes; left != 0; left &= left - 1) {
      long address = reach.addressOf(Long.numberOfTrailingZeros(left));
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
    long line = reach.addressOf(lane) & -LineHistory.BYTES;
    long words = 0;
    long last = 0;
    groupStart = reach.addressOf(lane);
    if (inRows) {
      end = Math.min(end, (lane & -reach.row) + reach.row);
      int room = (int) (line + LineHistory.BYTES - groupStart);
      lane = room >= (end - lane) * reach.step ? end : lane + (room + size - 1) / size;
      last = reach.addressOf(lane - 1);
      words = between(groupStart, last + size, line, 2);
    } else {
      long one = -1L >>> (Long.SIZE - (size >> 2));
      for (; lane < end; lane++) {
        long address = reach.addressOf(lane);
        if ((left >>> lane & 1) != 0) {
          if ((address & -LineHistory.BYTES) != line) {
            break;
          }
          words |= one << (address >> 2);
          groupStart = Math.min(groupStart, address);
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
    } else if (group == grouped && inRows) {
      return between(reach.addressOf(Long.numberOfTrailingZeros(group)), groupEnd, from, shift);
    }
    long units = 0;
    boolean apart = group == grouped && (groupEnd <= from || groupStart >= from + (64L << shift));
    for (long left = apart ? 0 : group; left != 0; left &= left - 1) {
      long address = reach.addressOf(Long.numberOfTrailingZeros(left));
      units |= between(address, address + size, from, shift);
    }
    return units;
  }

  private LineRegion regionOf(long address) {
    long number = address >> LineRegion.SHIFT;
    int slot = (int) ((number * 0x9e37_79b9_7f4a_7c15L) >>> 57);
    LineRegion region = regions[slot];
    if (region != null && region.number == number) {
      return region;
    }
    Apart.run(() -> regions[slot] = launch.region(number));
    return Objects.requireNonNull(regions[slot]);
  }

  private LineHistory historyOf(long address) {
    return regionOf(address).history(address);
  }

  private void forEachPart(
      LineHistory history, long line, long group, ObjLongConsumer<LineHistory> action) {
    if (!bytewise && history.parts == null) {
      action.accept(history, unitsOf(group, line, 2));
      return;
    }
    LineHistory[] parts = history.split();
    for (int i = 0; i < parts.length; i++) {
      long units = unitsOf(group, line + (long) Long.SIZE * i, 0);
      if (units != 0) {
        action.accept(parts[i], units);
      }
    }
  }

  /** Notes an access of a kind, or for null an atomic load. */
  private void visit(LineHistory history, long line, long group, Touch.@Nullable Kind kind) {
    if (group == 0) {
      return;
    }
    // Each call stands once, or the JIT would take seconds to inline them all.
    LineHistory[] parts = bytewise || history.parts != null ? history.split() : null;
    unit = parts == null ? Integer.BYTES : 1;
    for (start = line; start < line + LineHistory.BYTES; start += (long) Long.SIZE * unit) {
      long units = unitsOf(group, start, parts == null ? 2 : 0);
      LineHistory part = parts == null ? history : parts[(int) (start - line) / Long.SIZE];
      if (units != 0 && kind != null) {
        part.note(touchOf(kind), units, this);
      } else if (units != 0) {
        acquire(part, units);
      }
    }
  }

  private Touch touchOf(Touch.Kind kind) {
    Moment now = order.now();
    if (touch == null || !touch.is(now, kind, site, passed)) {
      touch = new Touch(now, kind, site, passed);
    }
    return touch;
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
        || address < reach.addressOf(lane)
        || address >= reach.addressOf(lane) + size) {
      lane++;
    }
    Race race =
        new Race(
            first, second, reach.addressOf(lane), size, lane, order.follows(first.moment, false));
    if (first.kind == Touch.Kind.READ
        || (second.kind == Touch.Kind.READ && first.kind.isAtomic())) {
      launch.suspect(plain.moment, address & -LineHistory.BYTES, race);
      return false;
    }
    throw race;
  }
}

package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.checks.Reach;
import dev.rocmloader.emulator.internal.checks.Rules;
import dev.rocmloader.emulator.internal.jit.Apart;
import dev.rocmloader.emulator.internal.races.RaceFinder;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Device memory and pinned host memory. */
public final class GlobalMemory implements AddressSpace {
  /** The lane of an access by the whole wave. */
  private static final int NO_LANE = -1;

  private final GridSync grid;
  public final GlobalChecks checks;

  private final Allocations allocations;
  private final HeldWindows windows;
  private final PendingSums sums = new PendingSums();

  /** For the access that is running. */
  public final Reach reach = new Reach();

  private final Reach part = new Reach();

  private @Nullable Trace trace;
  private long writers;

  /** One with no checks. */
  public GlobalMemory(Allocations allocations) {
    this(allocations, new GridSync(), new GlobalChecks(new Rules(Set.of(), 0), null, 0, false));
  }

  public GlobalMemory(Allocations allocations, GridSync grid, GlobalChecks checks) {
    this.grid = grid;
    this.checks = checks;
    this.allocations = allocations;
    windows = new HeldWindows(allocations, sums);
  }

  /** Gives the index of some bytes in {@link #bytes}. Both hold until the next call. */
  public int locate(long address, int size, Operation access) {
    Window window = windows.find(address, size);
    if (!window.has(address, size)) {
      throw new KernelFault(where(address, size, access));
    }
    return (int) (address - window.start);
  }

  /** The little-endian bytes that hold what was last located. */
  public ByteBuffer bytes() {
    return windows.last.bytes;
  }

  /** For the kernel's descriptor and preloaded arguments. */
  public int readInt(long address) {
    int index = locate(address, Integer.BYTES, Operation.READ);
    return bytes().getInt(index);
  }

  /** For a wave that is about to meet the others. */
  public GridSync grid() {
    sums.settle();
    return grid;
  }

  /** The buffer around an address, or null. */
  public @Nullable Extent bufferAt(long address) {
    Window window = windows.find(address, 1);
    return window.has(address, 1) ? window.buffer : null;
  }

  /** Records or replays accesses from now on, or stops for null. */
  public void follow(@Nullable Trace next) {
    trace = next;
  }

  /** Throws a doubt, unless the block has a twin to follow it. */
  public void raise(Doubt doubt) {
    if (trace == null) {
      throw doubt;
    }
    trace.raise(doubt);
  }

  /** Asks what lies outside a block, such as the clock. A twin gets its original's answer. */
  public long once(LongSupplier outside) {
    return trace == null ? outside.getAsLong() : trace.once(outside);
  }

  /** For an atomic that a card drops unless the memory is coarse-grained. */
  public void requireCoarse(long[] addresses, long lanes, int size) {
    for (long left = checks.findsDroppedAtomics ? lanes : 0; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      if (addresses[lane] < FlatMemory.LDS_APERTURE
          && windows.find(addresses[lane], size).fineGrained) {
        throw new KernelFault(
            where(addresses[lane], size, Operation.UPDATE)
                + ", with a hardware float atomic, which this chip drops on fine-grained memory such as the host's",
            lane);
      }
    }
  }

  /** The lanes that have written since the last call. */
  public long takeWriters() {
    long lanes = writers;
    writers = 0;
    return lanes;
  }

  /** Reads for the whole wave, into scalar registers from {@code first} on. */
  public void loadScalars(long address, int size, int[] scalars, int first) {
    checks.scalarAddress = address;

    sums.settle(address, address + size);
    if (trace == null && size >= Integer.BYTES && isPlain(reach.setRun(address, 1, size))) {
      Window window = windows.last;
      int index = (int) (address - window.start);
      if (window.writable && !checks.isArgument(address)) {
        window.loadScalars(index, size >> 2, checks.spare[0], 0);
        checks.judgeRead(reach);
        System.arraycopy(checks.spare[0], 0, scalars, first, size >> 2);
      } else {
        window.loadScalars(index, size >> 2, scalars, first);
      }
      return;
    }
    int[][] words = new int[Words.count(size)][1];
    loadWithCare(new long[] {address}, 1, size, words, true);
    for (int i = 0; i < words.length; i++) {
      scalars[first + i] = words[i][0];
    }
  }

  @Override
  public void load(long[] addresses, long lanes, int size, int[][] words) {
    load(reach.set(addresses, lanes, size));
    Words.assign(words, loaded(), lanes, size);
  }

  /** The words of the latest load, until the next access. */
  public int[][] loaded() {
    return checks.spare;
  }

  /** Takes {@link #reach}, and sets {@link #loaded}. */
  public void load(Reach all) {
    int[][] words = checks.spare;
    if (all.lanes == 0) {
      return;
    }
    sums.settle(all.lowest, all.highest + all.size);
    if ((trace != null && trace.replaying) || !isPlain(all)) {
      Apart.run(() -> loadWithCare(all.addresses(), all.lanes, all.size, words, false));
      return;
    }
    // A flag is judged once it is read, when the write that it shows is sure to have been noted.
    windows.last.load(all, words);
    checks.judgeRead(all);
    if (trace != null) {
      trace.add(all.addresses(), all.lanes, Words.copy(words, all.size));
    }
  }

  private boolean isPlain(Reach all) {
    return inOneWindow(all) && windows.last.isWritten(all);
  }

  /** A load that starts in a buffer and ends outside may only have been widened by the compiler. */
  private void loadWithCare(long[] addresses, long lanes, int size, int[][] words, boolean scalar) {
    Trace followed = trace;
    if (followed != null && followed.replaying) {
      followed.load(addresses, lanes, size, words);
      return;
    }
    int[][] loaded = Words.copy(words, size);
    int[][] flips = new int[loaded.length][loaded[0].length];
    long partial = 0;
    long unwritten = 0;
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      long address = addresses[lane];
      Window window = windows.find(address, size);
      int room = Math.min(window.room(address, size), checks.room(lane, address, size));
      if (room == 0) {
        throw outside(scalar ? NO_LANE : lane, address, size, Operation.READ);
      } else if (room == size && window.isWritten(address, size)) {
        window.load(part.set(addresses, 1L << lane, size), loaded);
        continue;
      }
      window.loadStart(address, lane, room, size, loaded);
      partial |= room < size ? 1L << lane : 0;
      for (int i = 0; i < size; i++) {
        boolean garbage = i < room && checks.findsUnwritten && !window.isWritten(address + i, 1);
        unwritten |= garbage ? 1L << lane : 0;
        flips[i >> 2][lane] |=
            (i >= room ? Doubt.FLIPPED : garbage ? Doubt.GARBAGE : 0) & 0xff << (i << 3);
      }
    }
    if ((partial | unwritten) != 0) {
      raise(doubt(addresses.clone(), partial, unwritten, size, scalar));
    }
    if (!scalar || !checks.isArgument(addresses[0])) {
      checks.judgeRead(reach.set(addresses, lanes, size));
    }
    Words.assign(words, loaded, lanes);
    if (followed != null) {
      Words.flip(loaded, flips);
      followed.add(addresses, lanes, loaded);
    }
  }

  private Doubt doubt(long[] addresses, long partial, long unwritten, int size, boolean scalar) {
    Extent origin = checks.origin;
    long confined = checks.originLanes;
    return new Doubt(
        scalar ? 0 : partial | unwritten,
        lane ->
            (partial >>> lane & 1) != 0
                ? overrun(
                    (confined >>> lane & 1) != 0 ? origin : null,
                    addresses[lane],
                    size,
                    Operation.READ)
                : where(addresses[lane], size, Operation.READ) + ", which nothing had written");
  }

  @Override
  public void store(long[] addresses, long lanes, int size, int[][] words) {
    store(reach.set(addresses, lanes, size), words);
  }

  /** Takes {@link #reach}. */
  public void store(Reach all, int[][] words) {
    if (all.lanes == 0 || (trace != null && !follow(trace, words))) {
      return;
    }
    writers |= all.lanes;
    sums.settle();
    checks.count(all, Operation.WRITE);
    if (!inOneWindow(all) || !windows.last.writable) {
      storeEachLane(all.addresses(), all.lanes, all.size, words);
      return;
    }
    store(windows.last, words);
    if (!all.isRun) {
      checkLanes(words);
    }
  }

  /** False for a twin, which only compares its store with the original's. */
  private boolean follow(Trace followed, int[][] words) {
    if (followed.replaying) {
      followed.store(
          reach.addresses(),
          reach.lanes,
          reach.size,
          words,
          checks.coherent,
          address -> windows.find(address, 1).spoil(address));
      return false;
    }
    followed.add(reach.addresses(), reach.lanes, Words.copy(words, reach.size));
    return true;
  }

  private void storeEachLane(long[] addresses, long lanes, int size, int[][] words) {
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      reach.setRun(addresses[lane], 1L << lane, size);
      store(require(lane, addresses[lane], size, Operation.WRITE), words);
    }
    reach.set(addresses, lanes, size);
    checkLanes(words);
  }

  private void checkLanes(int[][] words) {
    if (checks.races != null && !reach.rises()) {
      int size = reach.size;
      checks.checkLanes(
          reach.addresses(), reach.lanes, size, words, at -> where(at, size, Operation.WRITE));
    }
  }

  private void store(Window window, int[][] words) {
    if (checks.races == null) {
      window.store(reach, words);
      return;
    }
    checks.races.write(
        checks.site,
        reach,
        checks.coherent,
        new RaceFinder.Store() {
          @Override
          public long changing(long lanes) {
            return window.differing(partOf(lanes), words, checks.spare);
          }

          @Override
          public void put(long lanes) {
            window.store(partOf(lanes), words);
          }
        });
  }

  private Reach partOf(long lanes) {
    return lanes == reach.lanes ? reach : part.setPart(reach, lanes);
  }

  @Override
  public void update(
      long[] addresses, long lanes, int size, Change change, long[] olds, boolean returns) {
    if (lanes == 0) {
      return;
    }
    if (trace != null && trace.replaying) {
      trace.update(addresses, lanes, change, olds);
      return;
    }
    writers |= lanes;
    checks.count(reach.set(addresses, lanes, size), Operation.UPDATE);
    long[] garbage = trace == null ? null : new long[olds.length];
    boolean plain = isPlain(reach) && windows.last.writable && (reach.anyBits & (size - 1)) == 0;
    if (plain
        && !returns
        && trace == null
        && change instanceof Sum sum
        && (checks.races == null || checks.races.needsNoRecord(reach))
        && sums.add(windows.last, reach, sum.addends())) {
      return;
    }
    sums.settle();
    for (long left = plain ? 0 : lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      int room = checkUpdate(lane, addresses[lane], size, change);
      if (garbage != null && room < size) {
        garbage[lane] = Doubt.FLIPPED & (-1 << (8 * room));
      }
    }
    long rest = lanes;
    if (checks.races != null) {
      rest =
          checks.races.update(
              checks.site,
              reach,
              checks.swaps,
              returns,
              lane -> {
                olds[lane] = update(lane, addresses[lane], size, change);
                return olds[lane] != change.apply(lane, olds[lane]);
              });
    }
    Window window = windows.last;
    for (; rest != 0; rest &= rest - 1) {
      int lane = Long.numberOfTrailingZeros(rest);
      long address = addresses[lane];
      olds[lane] =
          plain ? window.update(address, lane, size, change) : update(lane, address, size, change);
    }
    if (trace != null && garbage != null) {
      trace.addUpdate(addresses, lanes, change, olds, garbage);
    }
  }

  /** Gives how many of its bytes are in its window. */
  private int checkUpdate(int lane, long address, int size, Change change) {
    int room = windows.find(address, size).room(address, size);
    int inOrigin = checks.room(lane, address, size);
    // An atomic on a byte or two takes their whole word.
    Window window =
        require(
            lane,
            address,
            size == Integer.BYTES ? Math.max(1, Math.min(room, inOrigin)) : size,
            Operation.UPDATE,
            size);
    if ((address & (size - 1)) != 0) {
      throw new KernelFault(
          at(address, size, Operation.UPDATE) + "which is not a multiple of " + size, lane);
    }
    if (!window.isWritten(address, room)) {
      boolean whollyUnwritten =
          IntStream.range(0, room).noneMatch(i -> window.isWritten(address + i, 1));
      if (checks.findsUnwritten
          && whollyUnwritten
          && change.apply(lane, 0) != change.apply(lane, Doubt.GARBAGE)) {
        throw new KernelFault(
            where(address, size, Operation.UPDATE) + ", which nothing had written", lane);
      }
      window.settle(address, room);
    }
    return room;
  }

  private long update(int lane, long address, int size, Change change) {
    Window window = windows.find(address, size);
    if (window.has(address, size)) {
      return window.update(address, lane, size, change);
    }
    long old = window.has(address, 1) ? window.updateStart(address, lane, change) : -1;
    if (old < 0) {
      throw outside(lane, address, size, Operation.UPDATE);
    }
    return old;
  }

  /** Lets the runtime free what this has touched. It can be used again afterwards. */
  public void release() {
    windows.release();
  }

  /** Whether all lanes stay in their origin and in one window, which is then the last found. */
  private boolean inOneWindow(Reach all) {
    return windows.find(all.lowest, all.size).hasAll(all) && checks.isInOrigin(all);
  }

  private Window require(int lane, long address, int size, Operation access) {
    return require(lane, address, size, access, size);
  }

  /** The window in which the first bytes of an access may be changed. */
  private Window require(int lane, long address, int needed, Operation access, int size) {
    Window window = windows.find(address, needed);
    if (!window.has(address, needed) || checks.room(lane, address, needed) < needed) {
      throw outside(lane, address, size, access);
    } else if (!window.writable) {
      throw new KernelFault(where(address, size, access) + ", which is read-only", lane);
    }
    return window;
  }

  private KernelFault outside(int lane, long address, int size, Operation access) {
    Extent origin = checks.room(lane, address, size) < size ? checks.origin : null;
    return new KernelFault(overrun(origin, address, size, access), lane);
  }

  private String overrun(@Nullable Extent origin, long address, int size, Operation access) {
    boolean isInAnother =
        origin != null
            && origin.room(address, size) < size
            && windows.find(address, size).has(address, size);
    return origin != null && isInAnother
        ? at(address, size, access) + origin.describe(address)
        : where(address, size, access);
  }

  private String where(long address, int size, Operation access) {
    return at(address, size, access) + allocations.describe(address, size);
  }

  private static String at(long address, int size, Operation access) {
    return access.describe(size) + " at 0x" + Long.toHexString(address) + ", ";
  }
}

package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Check;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.checks.Reach;
import dev.rocmloader.emulator.internal.checks.Rules;
import dev.rocmloader.emulator.internal.races.RaceFinder;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** What a thread's accesses to global memory are held to, and what is known of the present one. */
public final class GlobalChecks {
  /** A wave that reads one place this often, and no other, is waiting for a flag. */
  private static final int SPINS = 8;

  /** A kernel's arguments are no longer than this. */
  private static final int ARGUMENTS = 4096;

  public final @Nullable RaceFinder races;

  // The instruction that is running.
  public long site;
  public boolean coherent;
  public boolean swaps;

  /** The argument that its pointer came from, in these lanes. */
  public @Nullable Extent origin;

  public long originLanes;

  /** Where the latest scalar load began. */
  public long scalarAddress;

  public @Nullable Traffic traffic;

  /** Told when a wave waits for a flag with a plain load, as it may within a block. */
  public Runnable onSpin = () -> {};

  final boolean findsUnwritten;
  final boolean findsDroppedAtomics;
  final int[][] spare = new int[4][Long.SIZE];

  private final long arguments;
  private long lastRead;
  private int repeats;

  /** Takes the address of the kernel's arguments. */
  public GlobalChecks(
      Rules rules, @Nullable RaceFinder races, long arguments, boolean dropsFloatAtomics) {
    this.races = races;
    this.arguments = arguments;
    findsUnwritten = rules.has(Check.UNWRITTEN);
    findsDroppedAtomics = dropsFloatAtomics && rules.has(Check.ATOMICS);
  }

  boolean isInOrigin(Reach reach) {
    return origin == null
        || reach.isIn(origin.start(), origin.size())
        || origin.hasAll(reach, reach.lanes & originLanes);
  }

  /** How many of a lane's bytes lie in what its pointer stands for. */
  int room(int lane, long address, int size) {
    return origin == null || (originLanes >>> Math.max(lane, 0) & 1) == 0
        ? size
        : origin.room(address, size);
  }

  boolean isArgument(long address) {
    return address >= arguments && address < arguments + ARGUMENTS;
  }

  void judgeRead(Reach reach) {
    count(reach, Operation.READ);
    if (races != null) {
      long place = reach.lowest ^ site << 20;
      repeats = place == lastRead && !coherent ? repeats + 1 : 0;
      lastRead = place;
      if (repeats == SPINS) {
        onSpin.run();
      }
      races.read(site, reach, coherent);
    }
  }

  void count(Reach reach, Operation access) {
    lastRead = access == Operation.READ ? lastRead : 0;
    if (traffic != null) {
      traffic.addGlobal(reach, access);
    }
  }

  /** Refuses a store in which two lanes put different values in one place. */
  void checkLanes(
      long[] addresses, long lanes, int size, int[][] words, LongFunction<String> where) {
    for (long left = coherent ? 0 : lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      for (int other = lane - 1; other >= 0; other--) {
        long distance = addresses[lane] - addresses[other];
        if (distance < size && distance > -size && (lanes >>> other & 1) != 0) {
          if (differ(words, lane, other, (int) distance, size)) {
            throw new KernelFault(
                where.apply(addresses[lane])
                    + ", in a race: lane "
                    + other
                    + " of the same wave wrote another value there at once",
                lane);
          } else if (distance == 0) {
            break;
          }
        }
      }
    }
  }

  private static boolean differ(int[][] words, int lane, int other, int distance, int size) {
    for (int i = Math.max(0, -distance); i < Math.min(size, size - distance); i++) {
      int at = i + distance;
      if (Words.byteOf(words[i >> 2][lane], i) != Words.byteOf(words[at >> 2][other], at)) {
        return true;
      }
    }
    return false;
  }
}

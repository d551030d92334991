package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.memory.AddressSpace.Change;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What one instruction of a wave did to global memory. The wave's twin then runs the instruction
 * against this in place of the memory, and must do the same. Each fault completes "the value ...".
 */
public final class Trace {
  private static final long[] NONE = {};

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Entry(long[] addresses, long lanes, int[][] words, long[] olds, long[] news) {}

  private final Deque<Entry> entries = new ArrayDeque<>();
  private @Nullable Doubt doubt;
  private boolean differed;
  private final Deque<Long> answers = new ArrayDeque<>();
  boolean replaying;
  private boolean onlyOfRegisters = true;

  /** What every load gives, or null. */
  private int @Nullable [] filling;

  /** One that gives one word for every load, and refuses all else. */
  public static Trace filledWith(int word) {
    Trace trace = new Trace();
    trace.filling = new int[Long.SIZE];
    Arrays.fill(trace.filling, word);
    trace.replaying = true;
    return trace;
  }

  public void record() {
    entries.clear();
    answers.clear();
    doubt = null;
    differed = false;
    replaying = false;
  }

  public void replay() {
    replaying = true;
  }

  /** Checks that the twin has left nothing out. */
  public void finish() {
    if (!entries.isEmpty()) {
      throw differs("decided whether to touch memory", entries.remove().lanes);
    }
  }

  /** Whether the twin's fault came from here. */
  public boolean hasDiffered() {
    return differed;
  }

  /** The doubt that the recorded instruction raised, if any. */
  public @Nullable Doubt doubt() {
    return doubt;
  }

  long once(LongSupplier outside) {
    if (replaying) {
      return answers.isEmpty() ? 0 : answers.remove();
    }
    answers.add(outside.getAsLong());
    return answers.getLast();
  }

  void raise(Doubt raised) {
    doubt = raised;
    onlyOfRegisters &= raised.isOfRegister();
  }

  /** Takes what the twin is to load, or must store. */
  void add(long[] addresses, long lanes, int[][] words) {
    entries.add(new Entry(addresses.clone(), lanes, words, NONE, NONE));
  }

  /** Takes the bits in which the twin's memory differs, before and after. */
  void addUpdate(long[] addresses, long lanes, Change change, long[] olds, long[] garbage) {
    long[] seen = new long[olds.length];
    long[] news = new long[olds.length];
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      seen[lane] = olds[lane] ^ garbage[lane];
      news[lane] = change.apply(lane, olds[lane]) ^ garbage[lane];
    }
    entries.add(new Entry(addresses.clone(), lanes, new int[0][], seen, news));
  }

  void load(long[] addresses, long lanes, int size, int[][] words) {
    if (filling != null) {
      Words.assign(
          words, Collections.nCopies(Words.count(size), filling).toArray(int[][]::new), lanes);
      return;
    }
    Words.assign(words, next(addresses, lanes).words, lanes);
  }

  /**
   * Compares a store.
   *
   * @param atomic whether it is meant for other blocks, which are reported if they use garbage
   * @param spoils makes a byte count as unwritten, unless its buffer keeps no record of that
   */
  void store(
      long[] addresses, long lanes, int size, int[][] words, boolean atomic, LongPredicate spoils) {
    int[][] stored = next(addresses, lanes).words;
    int mask = Words.maskOf(size);
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      int differences = 0;
      for (int i = 0; i < stored.length; i++) {
        differences |= (stored[i][lane] ^ words[i][lane]) & mask;
      }
      for (int i = differences == 0 || isPadded(stored, words, lane, size) ? size : 0;
          i < size;
          i++) {
        // A scan's last block computes with the items that it lacks, and publishes that to nobody.
        if (Words.byteOf(stored[i >> 2][lane] ^ words[i >> 2][lane], i) != 0
            && !((onlyOfRegisters || atomic) && spoils.test(addresses[lane] + i))) {
          throw differs("reached global memory", left);
        }
      }
    }
  }

  /** Whether garbage is only copied, beside sound bytes, as the padding of a struct is. */
  private static boolean isPadded(int[][] original, int[][] twin, int lane, int size) {
    boolean anySound = false;
    for (int i = 0; i < size; i++) {
      int stored = Words.byteOf(original[i >> 2][lane], i);
      int other = Words.byteOf(twin[i >> 2][lane], i);
      if (stored != other && (other != 0 || stored != (Doubt.GARBAGE & 0xff))) {
        return false;
      }
      // Zeros in a single word may only have widened the garbage.
      anySound |= stored == other && (stored != 0 || size > Integer.BYTES);
    }
    return anySound;
  }

  void update(long[] addresses, long lanes, Change change, long[] olds) {
    Entry entry = next(addresses, lanes);
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      olds[lane] = entry.olds[lane];
      if (change.apply(lane, olds[lane]) != entry.news[lane]) {
        throw differs("reached global memory", left);
      }
    }
  }

  private Entry next(long[] addresses, long lanes) {
    Entry entry = entries.poll();
    if (entry == null || entry.lanes != lanes) {
      throw differs("decided whether to touch memory", entry == null ? lanes : entry.lanes ^ lanes);
    }
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      if (addresses[lane] != entry.addresses[lane]) {
        throw differs("decided an address", left);
      }
    }
    return entry;
  }

  private KernelFault differs(String how, long lanes) {
    differed = true;
    return new KernelFault(how, Long.numberOfTrailingZeros(lanes));
  }
}

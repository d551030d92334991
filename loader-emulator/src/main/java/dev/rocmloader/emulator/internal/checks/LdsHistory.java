package dev.rocmloader.emulator.internal.checks;

import java.util.Arrays;

/**
 * Who has touched each word of a block's LDS since the last barrier, and whether it was ever
 * written. That is one int, which a barrier outdates without visiting it. A word that is touched in
 * parts gets an int for each byte.
 */
public final class LdsHistory {
  // The kinds of access, which are bits of a state.
  public static final int READ = 2;
  public static final int WRITE = 4;
  public static final int UPDATE = 8;

  // The rest of a state, from its lowest bit up.
  private static final int WRITTEN = 1;
  private static final int KINDS = READ | WRITE | UPDATE;
  private static final int WAVE_SHIFT = 4;
  private static final int SEVERAL_WAVES = 63 << WAVE_SHIFT;
  private static final int EPOCH = 1 << 10;

  private static final int LAST_EPOCH = 1 << 30;

  // These are no states, and lack the bit WRITTEN.
  private static final int IN_BYTES = -2;
  private static final int REFUSED = -4;

  private final int[] words;
  private final boolean findsRaces;
  private final boolean findsUnwritten;
  private int[] bytes = {};
  private int epoch = EPOCH;

  /** This epoch and the running wave. */
  private int own = epoch;

  /** Whether waves may have ordered themselves through atomics or flags in this epoch. */
  private boolean ordered;

  /** How many words are not known to be written as a whole. */
  private int incomplete;

  private final PendingReads pending = new PendingReads();
  private final WrittenFootprints written = new WrittenFootprints();
  private final int regionShift;

  // LDS has up to 64 regions, and these have a bit for each: those with pending reads, those that
  // were written in this epoch, and those in which putting off a read has ever been in vain.
  private long awaited;
  private long changed;
  private long busy;

  public LdsHistory(int size, Rules rules) {
    words = new int[(size + 3) >> 2];
    findsRaces = rules.has(Check.RACES);
    findsUnwritten = rules.has(Check.UNWRITTEN);
    regionShift = Math.max(2, Integer.SIZE - Integer.numberOfLeadingZeros(size / Long.SIZE));
    reset();
  }

  /** Makes it that of a new block. */
  public void reset() {
    passBarrier();
    enter(0);
    written.clear();
    incomplete = findsUnwritten ? words.length : 0;
    Arrays.fill(words, findsUnwritten ? 0 : WRITTEN);
  }

  /** Says which wave runs from now on. */
  public void enter(int wave) {
    own = epoch | wave << WAVE_SHIFT;
  }

  /** Notes that every wave has reached a barrier. */
  public void passBarrier() {
    ordered = !findsRaces;
    pending.clear();
    awaited = 0;
    changed = 0;
    epoch += EPOCH;
    if (epoch == LAST_EPOCH) {
      epoch = EPOCH;
      Arrays.setAll(words, i -> words[i] == IN_BYTES ? IN_BYTES : words[i] & WRITTEN);
      Arrays.setAll(bytes, i -> bytes[i] & WRITTEN);
    }
  }

  public boolean isOrdered() {
    return ordered;
  }

  /** Stops looking for races until the next barrier. */
  public void allowOrdering() {
    ordered = true;
  }

  /**
   * Notes a read or a write that {@link Footprint#fits}. If false, only some of it is noted, and it
   * must be visited again in parts.
   */
  public boolean visitAll(Footprint at, int offset, int size, int kind) {
    long regions = regions(at.lowest + offset, at.highest + offset + size - 1);
    if (kind != READ) {
      willChange(regions);
    } else if ((regions & (changed | busy)) == 0
        && (incomplete == 0 || areKnownAsWritten(at, offset, size))
        && pending.add((own & SEVERAL_WAVES) >> WAVE_SHIFT, own, at, offset, size)) {
      awaited |= regions;
      return true;
    }
    int first = at.lowest + offset;
    int length = at.highest - at.lowest + size;
    boolean solid = (at.stride == size || at.stride == 0) && ((first | length) & 3) == 0;
    return (solid && noteAlike(first >> 2, (first + length) >> 2, kind))
        || note(at.starts, 0, at.count, offset, size, kind);
  }

  /** Notes an access to some words, if they all have one state and it is sound. */
  private boolean noteAlike(int from, int to, int kind) {
    int state = words[from];
    int next = state == IN_BYTES ? REFUSED : after(state, kind);
    if (next == REFUSED || Arrays.mismatch(words, from, to - 1, words, from + 1, to) >= 0) {
      return false;
    }
    incomplete += (to - from) * ((state & WRITTEN) - (next & WRITTEN));
    Arrays.fill(words, from, to, next);
    return true;
  }

  /** Notes an access to a whole word. If false, nothing is noted, and its bytes must be visited. */
  public boolean visitWord(int index, int kind) {
    willChange(kind == READ ? 0 : regions(4 * index, 4 * index));
    return noteWord(index, kind);
  }

  /** Notes an access to a byte. If false, it is a race or reads garbage, and nothing is noted. */
  public boolean visitByte(int offset, int kind) {
    willChange(kind == READ ? 0 : regions(offset, offset));
    return noteBytes(offset, 1, kind);
  }

  private long regions(int first, int last) {
    return (2L << (last >> regionShift)) - (1L << (first >> regionShift));
  }

  private void willChange(long regions) {
    changed |= regions;
    if ((regions & awaited) != 0) {
      busy |= regions;
      awaited = 0;
      int running = own;
      pending.drain(
          (moment, starts, from, to, offset, size) -> {
            own = moment;
            note(starts, from, to, offset, size, READ);
          });
      own = running;
    }
  }

  private boolean areKnownAsWritten(Footprint at, int offset, int size) {
    if (written.has(at, offset, size)) {
      return true;
    }
    boolean all = areWritten(at, offset, size);
    if (all) {
      written.add(at, offset, size);
    }
    return all;
  }

  private boolean areWritten(Footprint at, int offset, int size) {
    int all = WRITTEN;
    for (int skipped = offset; skipped < offset + size; skipped += 4) {
      for (int i = 0; i < at.count; i++) {
        all &= words[(at.starts[i] + skipped) >> 2];
      }
    }
    return all != 0;
  }

  private boolean note(int[] starts, int from, int to, int offset, int size, int kind) {
    boolean sound = true;
    for (int skipped = offset; skipped < offset + size; skipped += 4) {
      for (int i = from; i < to; i++) {
        i = size >= 4 ? noteOwn(starts, i, to, skipped, kind) : i;
        sound &= i == to || notePart(starts[i] + skipped, Math.min(size, 4), kind);
      }
    }
    return sound;
  }

  private boolean notePart(int at, int size, int kind) {
    int state = words[at >> 2];
    int next = state == IN_BYTES ? REFUSED : after(state, kind);
    if (next == REFUSED || (size < 4 && next != state)) {
      return noteBytes(at, size, kind);
    }
    setWord(at >> 2, next);
    return true;
  }

  /**
   * Notes words up to the first that another wave has touched in this epoch, or that is not plainly
   * sound. Lanes differ in which epoch they find, so that takes no branch.
   */
  private int noteOwn(int[] starts, int from, int to, int offset, int kind) {
    int[] all = words;
    int wanted = own | (kind == READ ? WRITTEN : 0);
    int compared = -EPOCH | SEVERAL_WAVES | (kind == READ ? WRITTEN : 0);
    int gained = 0;
    int i = from;
    for (; i < to; i++) {
      int index = (starts[i] + offset) >> 2;
      int old = all[index];
      int outdated = ((old - epoch) & ~old) >> 31;
      int state = (old & ~outdated) | ((own | (old & WRITTEN)) & outdated);
      if ((state & compared) != wanted) {
        break;
      }
      all[index] = state | kind | WRITTEN;
      gained += ~old & WRITTEN;
    }
    incomplete -= gained;
    return i;
  }

  private boolean noteWord(int index, int kind) {
    int state = words[index];
    int next = state == IN_BYTES ? REFUSED : after(state, kind);
    if (next != REFUSED) {
      setWord(index, next);
    }
    return next != REFUSED;
  }

  private boolean noteBytes(int offset, int count, int kind) {
    for (int at = offset; at < offset + count; at++) {
      int next = after(stateOf(at), kind);
      if (next == REFUSED) {
        return false;
      }
      set(at, next);
    }
    return true;
  }

  /** Whether the running wave would read a sound value there. */
  public boolean isSound(int offset) {
    return after(stateOf(offset), READ) != REFUSED;
  }

  /** As {@link #isSound} for a whole word, though it may be false for one that is. */
  public boolean isSoundWord(int index) {
    return words[index] != IN_BYTES && after(words[index], READ) != REFUSED;
  }

  public boolean isWritten(int offset) {
    return (stateOf(offset) & WRITTEN) != 0;
  }

  /** The bits of a word that belong to bytes that were never written. */
  public int unwrittenBits(int index) {
    if (words[index] != IN_BYTES) {
      return (words[index] & WRITTEN) - 1;
    }
    int bits = 0;
    for (int i = 0; i < Integer.BYTES; i++) {
      bits |= isWritten(4 * index + i) ? 0 : 0xff << (8 * i);
    }
    return bits;
  }

  /** Notes a write of the value that was there. Whoever reads it gets the same in any order. */
  public void rewrite(int offset) {
    willChange(regions(offset, offset));
    set(offset, epoch | SEVERAL_WAVES | READ | WRITTEN);
  }

  /** The running wave and the time, for {@link #rival}. */
  public int moment() {
    return own;
  }

  /** What is known of a byte, for {@link #rival}. */
  public int stateOf(int offset) {
    int state = words[offset >> 2];
    return state == IN_BYTES ? bytes[offset] : state;
  }

  /** Whether a state shows another wave between the same two barriers as a moment. */
  public static boolean hasRival(int state, int moment) {
    return (state ^ moment) < EPOCH && ((state ^ moment) & SEVERAL_WAVES) != 0;
  }

  /** Says what that other wave did. */
  public static String rival(int state) {
    int wave = state & SEVERAL_WAVES;
    return (wave == SEVERAL_WAVES ? "other waves" : "wave " + (wave >> WAVE_SHIFT))
        + ((state & WRITE) != 0 ? " wrote" : (state & UPDATE) != 0 ? " updated" : " read");
  }

  private int after(int state, int kind) {
    if (kind == READ && (state & WRITTEN) == 0) {
      return REFUSED;
    }
    if (state < epoch) {
      return own | kind | WRITTEN;
    }
    if (((state ^ own) & SEVERAL_WAVES) == 0) {
      return state | kind;
    }
    if ((state & KINDS) == kind && kind != WRITE) {
      return state | SEVERAL_WAVES;
    }
    return ordered ? state : REFUSED;
  }

  private void set(int offset, int state) {
    int index = offset >> 2;
    int first = offset & -4;
    if (words[index] == state) {
      return;
    }
    if (words[index] != IN_BYTES) {
      if (bytes.length == 0) {
        bytes = new int[4 * words.length];
      }
      Arrays.fill(bytes, first, first + 4, words[index]);
    }
    bytes[offset] = state;
    boolean same =
        bytes[first] == state
            && bytes[first + 1] == state
            && bytes[first + 2] == state
            && bytes[first + 3] == state;
    setWord(index, same ? state : IN_BYTES);
  }

  private void setWord(int index, int state) {
    incomplete += (words[index] & WRITTEN) - (state & WRITTEN);
    words[index] = state;
  }
}

package dev.rocmloader.emulator.internal.races;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The accesses that still matter in 64 units of memory, each with a bit for every unit that it has.
 * The units are words until one is touched in part; the line then has four parts whose units are
 * bytes. Its monitor guards it and its parts.
 */
final class LineHistory {
  static final int BYTES = 256;

  // With so many entries, a history's own arrays take four times its line's bytes.
  private static final int MOST_OF_WORDS = 72;
  private static final int MOST_OF_BYTES = 10;

  private static final int RECENT = 8;

  /** Hears of two accesses to the same units, of which one changes them. */
  interface Judge {
    /** False if they are ordered, or may be. It may throw. */
    boolean race(Touch first, Touch second, long units);
  }

  LineHistory @Nullable [] parts;

  /** The units that any entry has, and those that an entry has changed. */
  private long touched;

  private long changed;

  /**
   * Those that several blocks have only read, and only updated. More of the same cannot lead to a
   * race that those do not, so it is not noted. They are read without the monitor.
   */
  private long readByMany;

  private long updatedByMany;

  /** Those whose last change was dropped for lack of room. */
  private long forgotten;

  private final int most;
  private Touch[] touches = new Touch[2];
  private long[] masks = new long[2];
  private int count;

  LineHistory() {
    this(MOST_OF_WORDS);
  }

  private LineHistory(int most) {
    this.most = most;
  }

  /** Comes before memory changes, so that a reader who sees the new flag is sure to be judged. */
  void willChange(long units) {
    readByMany &= ~units;
    VarHandle.storeStoreFence();
  }

  boolean isReadByMany(long units) {
    VarHandle.loadLoadFence();
    return (units & ~(readByMany & ~changed)) == 0;
  }

  boolean isUpdatedByMany(long units) {
    return (units & ~updatedByMany) == 0;
  }

  /** The bits of some bytes, among 64 units of {@code 1 << shift} bytes from an address on. */
  static long between(long begin, long end, long from, int shift) {
    long first = Math.max((begin - from) >> shift, 0);
    long after = Math.min((end - from) >> shift, Long.SIZE);
    return first < after ? (-1L << first) & (-1L >>> (Long.SIZE - after)) : 0;
  }

  /** The bytes of a part that some words stand for. */
  static long bytesOf(long words, int part) {
    long spread = words >>> (16 * part) & 0xffff;
    spread = (spread | spread << 24) & 0xff_0000_00ffL;
    spread = (spread | spread << 12) & 0xf_000f_000f_000fL;
    spread = (spread | spread << 6) & 0x303_0303_0303_0303L;
    return ((spread | spread << 3) & 0x1111_1111_1111_1111L) * 0xf;
  }

  LineHistory[] split() {
    if (parts != null) {
      return parts;
    }
    LineHistory[] made = new LineHistory[4];
    for (int part = 0; part < made.length; part++) {
      made[part] = new LineHistory(MOST_OF_BYTES);
      made[part].forgotten = bytesOf(forgotten, part);
      for (int i = 0; i < count; i++) {
        made[part].add(touches[i], bytesOf(masks[i], part));
      }
    }
    readByMany = 0;
    updatedByMany = 0;
    count = 0;
    touches = new Touch[0];
    masks = new long[0];
    parts = made;
    return made;
  }

  /** Hands over the writes that an atomic load of some units comes after. False if one is lost. */
  boolean forEachChange(long units, Consumer<Touch> action) {
    for (int i = 0; (units & changed) != 0 && i < count; i++) {
      if ((masks[i] & units) != 0 && touches[i].kind.changes()) {
        action.accept(touches[i]);
      }
    }
    return (units & forgotten) == 0;
  }

  /** A compare-and-swap shows that its wave's earlier read was only a guess. */
  void forgetReads(Moment reader, long units) {
    for (int i = 0; i < count; i++) {
      if (touches[i].kind == Touch.Kind.READ && touches[i].moment.isOfTheSameWave(reader)) {
        masks[i] &= ~units;
      }
    }
  }

  void note(Touch next, long units, Judge judge) {
    if ((units & touched) != 0) {
      if (next.kind == Touch.Kind.READ && (units & changed) == 0 && renew(next, units)) {
        return;
      }
      judge(next, units, judge);
      if (next.kind == Touch.Kind.WRITE) {
        replaceAll(units);
      } else {
        replaceSome(next, units);
      }
    }
    if (!next.kind.isAtomic()) {
      updatedByMany &= ~units;
    }
    add(next, units);
  }

  /** A wave that reads the same again only makes its earlier read a later one. */
  private boolean renew(Touch read, long units) {
    for (int i = count - 1; i >= 0 && i >= count - RECENT; i--) {
      if (masks[i] == units
          && touches[i].kind == Touch.Kind.READ
          && touches[i].moment.isOfTheSameWave(read.moment)) {
        touches[i] = read;
        return true;
      }
    }
    return false;
  }

  private void judge(Touch next, long units, Judge judge) {
    if (!next.kind.changes() && (units & changed) == 0) {
      return;
    }
    for (int i = 0; i < count; i++) {
      Touch old = touches[i];
      long common = masks[i] & units;
      boolean conflict =
          (old.kind.changes() || next.kind.changes())
              && !(old.kind.isAtomic() && next.kind.isAtomic());
      if (common != 0
          && conflict
          && judge.race(old, next, common)
          && next.kind == Touch.Kind.REWRITE) {
        masks[i] &= ~common; // Both wrote the same, so a reader may follow either.
      }
    }
  }

  private void replaceAll(long units) {
    for (int i = 0; i < count; i++) {
      masks[i] &= ~units;
    }
    readByMany &= ~units;
    forgotten &= ~units;
  }

  /**
   * Of accesses that go together, two of different blocks are enough: any later one is of another
   * block than one of them. The same holds for the waves of a block.
   */
  private void replaceSome(Touch next, long units) {
    boolean atomic = next.kind.isAtomic();
    long ofOthers = 0;
    long ofOwn = 0;
    long unlike = 0;
    for (int i = count - 1; i >= 0; i--) {
      long common = masks[i] & units;
      Touch old = touches[i];
      if (common == 0) {
        continue;
      }
      if (atomic ? !old.kind.isAtomic() : old.kind != next.kind) {
        unlike |= common;
      } else if (next.moment.plainlyFollows(old.moment)) {
        masks[i] &= ~common;
      } else if (old.moment.block() == next.moment.block()) {
        masks[i] &= ~(common & ofOwn);
        ofOwn |= common;
      } else {
        masks[i] &= ~(common & ofOthers);
        ofOthers |= common;
      }
    }
    if (atomic) {
      updatedByMany |= ofOthers & ~unlike;
    } else if (next.kind == Touch.Kind.READ) {
      readByMany |= ofOthers;
    }
  }

  private void add(Touch next, long units) {
    if (units == 0) {
      return;
    }
    touched |= units;
    changed |= next.kind.changes() ? units : 0;
    for (int i = count - 1; i >= 0 && i >= count - RECENT; i--) {
      if (touches[i].repeats(next)) {
        masks[i] |= units;
        return;
      }
    }
    if (count == masks.length) {
      makeRoom();
    }
    touches[count] = next;
    masks[count++] = units;
  }

  private void makeRoom() {
    compact();
    if (count == most) {
      int dropped = 0;
      while (dropped < count && touches[dropped].kind.changes()) {
        dropped++;
      }
      if (dropped == count) {
        dropped = 0;
        forgotten |= masks[0];
      }
      masks[dropped] = 0;
      compact();
    } else if (count == masks.length) {
      int length = count < MOST_OF_BYTES ? MOST_OF_BYTES : most;
      touches = Arrays.copyOf(touches, length);
      masks = Arrays.copyOf(masks, length);
    }
  }

  private void compact() {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (masks[i] != 0) {
        touches[kept] = touches[i];
        masks[kept++] = masks[i];
      }
    }
    Arrays.fill(touches, kept, count, null);
    count = kept;
  }
}

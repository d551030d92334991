package dev.rocmloader.emulator.internal.races;

import dev.rocmloader.emulator.internal.jit.Apart;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * What is known of 64 neighbouring lines. Most have only a few accesses, which cannot race, so a
 * line starts with a log of {@link BriefTouch}es. It gets a history when that is not enough.
 */
final class LineRegion {
  /** An address without so many bits is the number of its region. */
  static final int SHIFT = 14;

  /** What {@link #lock} gives if a line needs its history. */
  static final long REFUSED = -1;

  private static final int LINES = (1 << SHIFT) / LineHistory.BYTES;

  /** The longs of a log, which fill a cache line. A 0 ends it. */
  private static final int LOG = 8;

  // These stand in place of a log's first long.
  private static final long LOCKED = -2;
  private static final long REPLACED = -3;

  private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);

  final long number;
  private final long[] logs = new long[LINES * LOG];
  private final AtomicReferenceArray<@Nullable LineHistory> lines =
      new AtomicReferenceArray<>(LINES);

  LineRegion(long number) {
    this.number = number;
  }

  /** Null while the line has only a log. */
  @Nullable LineHistory get(long address) {
    return lines.get(indexOf(address));
  }

  /** Takes a line's log, and gives what {@link #unlock} and {@link #append} need. */
  long lock(long address) {
    int log = LOG * indexOf(address);
    long head = (long) LONGS.getOpaque(logs, log);
    return head >= 0 && LONGS.compareAndSet(logs, log, head, LOCKED) ? head : REFUSED;
  }

  void unlock(long address, long head) {
    LONGS.setRelease(logs, LOG * indexOf(address), head);
  }

  /**
   * Adds an access to a locked log, unless that is full or has one with which it may race.
   *
   * @return the head with which to unlock it, or {@link #REFUSED}
   */
  long append(long address, long head, long who, long where) {
    int log = LOG * indexOf(address);
    if (head == 0) {
      logs[log + 1] = where;
      return who;
    }
    for (int at = log; at < log + LOG; at += 2) {
      long other = at == log ? head : logs[at];
      if (other == 0) {
        logs[at] = who;
        logs[at + 1] = where;
        return head;
      } else if (BriefTouch.mayRace(who, where, other, logs[at + 1])) {
        break;
      }
    }
    return REFUSED;
  }

  /** The line's history, which is made from its log if need be. */
  LineHistory history(long address) {
    LineHistory history = get(address);
    if (history != null) {
      return history;
    }
    Apart.run(() -> replaceLog(address));
    return Objects.requireNonNull(get(address));
  }

  @SuppressWarnings("ThreadPriorityCheck") // Whoever has the log may be waiting for this core.
  private void replaceLog(long address) {
    long head = lock(address);
    for (; head == REFUSED; head = lock(address)) {
      if ((long) LONGS.getAcquire(logs, LOG * indexOf(address)) == REPLACED) {
        return;
      }
      Thread.yield();
    }
    try {
      LineHistory history = new LineHistory();
      int log = LOG * indexOf(address);
      for (int at = log; at < log + LOG && (at == log ? head : logs[at]) != 0; at += 2) {
        BriefTouch.replay(at == log ? head : logs[at], logs[at + 1], history);
      }
      lines.set(indexOf(address), history);
      head = REPLACED;
    } finally {
      unlock(address, head);
    }
  }

  private static int indexOf(long address) {
    return ((int) address & ((1 << SHIFT) - 1)) / LineHistory.BYTES;
  }
}

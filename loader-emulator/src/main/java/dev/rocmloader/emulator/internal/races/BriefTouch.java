package dev.rocmloader.emulator.internal.races;

/**
 * A plain {@link Touch} of neighbouring bytes in a line, as two longs. One says who made it and
 * how, and is positive. The other says where, in the code and in the line.
 */
final class BriefTouch {
  // The kinds, in the lowest bits of the first long.
  static final long READ = 1;
  static final long REWRITE = 2;
  static final long WRITE = 3;
  private static final long KINDS = 3;

  // Where its other fields start.
  private static final int ORDERED = 2;
  private static final int FENCES = 3;
  private static final int BARRIERS = 14;
  private static final int WAVE = 27;
  private static final int BLOCK = 32;

  // The second long has the first byte and the last, and then the instruction's address.
  private static final int LAST = 8;
  private static final int SITE = 16;

  private BriefTouch() {}

  /** The first long without its kind, or -1 if a number is too large for it. */
  static long who(long block, int wave, int barriers, int fences, boolean ordered) {
    long excess =
        block >>> (Long.SIZE - 1 - BLOCK)
            | barriers >>> (WAVE - BARRIERS)
            | fences >>> (BARRIERS - FENCES);
    int low = wave << WAVE | barriers << BARRIERS | fences << FENCES | (ordered ? 1 << ORDERED : 0);
    return excess == 0 ? block << BLOCK | Integer.toUnsignedLong(low) : -1;
  }

  /** Takes the addresses of the first byte and the last. */
  static long where(long site, long first, long last) {
    return site << SITE | (last & 0xff) << LAST | (first & 0xff);
  }

  static boolean mayRace(long who, long where, long other, long there) {
    return (who ^ other) >>> WAVE != 0
        && ((who | other) & KINDS) != READ
        && firstOf(where) <= lastOf(there)
        && firstOf(there) <= lastOf(where);
  }

  /** Notes it in a history that has nothing with which it may race. */
  static void replay(long who, long where, LineHistory history) {
    Moment moment =
        new Moment(
            who >>> BLOCK,
            field(who, WAVE, BLOCK),
            field(who, BARRIERS, WAVE),
            field(who, FENCES, BARRIERS),
            0,
            field(who, ORDERED, FENCES) != 0,
            null);
    long kind = who & KINDS;
    Touch touch =
        new Touch(
            moment,
            kind == READ ? Touch.Kind.READ : kind == WRITE ? Touch.Kind.WRITE : Touch.Kind.REWRITE,
            where >>> SITE,
            null);
    int first = firstOf(where);
    int end = lastOf(where) + 1;
    LineHistory.Judge lenient = (one, another, units) -> false;
    if (history.parts == null && ((first | end) & 3) == 0) {
      history.note(touch, LineHistory.between(first, end, 0, 2), lenient);
      return;
    }
    LineHistory[] parts = history.split();
    for (int part = first / Long.SIZE; part * Long.SIZE < end; part++) {
      parts[part].note(touch, LineHistory.between(first, end, (long) part * Long.SIZE, 0), lenient);
    }
  }

  private static int field(long who, int from, int to) {
    return (int) (who >>> from) & ((1 << (to - from)) - 1);
  }

  private static int firstOf(long where) {
    return (int) where & 0xff;
  }

  private static int lastOf(long where) {
    return (int) where >> LAST & 0xff;
  }
}

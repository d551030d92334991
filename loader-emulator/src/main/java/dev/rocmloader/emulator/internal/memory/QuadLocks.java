package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Reach;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.Stream;

/**
 * Keeps accesses of 16 bytes whole, which the JVM cannot. rocPRIM packs a flag and its value in
 * them, and on most chips such an atomic store looks like any other. Each piece of memory has one
 * of many locks, which a load takes only if a store came in between, so threads seldom meet.
 */
final class QuadLocks {
  /** An address without so many bits is the number of its piece. */
  private static final int SHIFT = 14;

  private static final int BITS = 8;
  private static final StampedLock[] LOCKS =
      Stream.generate(StampedLock::new).limit(1 << BITS).toArray(StampedLock[]::new);

  private QuadLocks() {}

  /** Of some lanes, those from the first on that start in the same piece. */
  static long sharing(Reach at, long lanes) {
    if (at.lowest >> SHIFT == at.highest >> SHIFT) {
      return lanes;
    }
    long piece = pieceOf(at, lanes);
    long left = lanes & (lanes - 1);
    while (left != 0 && pieceOf(at, left) == piece) {
      left &= left - 1;
    }
    return lanes & ~left;
  }

  /** That of the first lane. Those of neighbouring pieces lie in different cache lines. */
  static StampedLock of(Reach at, long lanes) {
    return LOCKS[(int) ((pieceOf(at, lanes) * 0x9e37_79b9_7f4a_7c15L) >>> -BITS)];
  }

  private static long pieceOf(Reach at, long lanes) {
    return at.addressOf(Long.numberOfTrailingZeros(lanes)) >> SHIFT;
  }
}

package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.lanes.LanePattern;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The patterns that operations have made of their sources' patterns. All threads share the table,
 * and may race to fill it, as an entry is true whoever finds it.
 */
final class KnownResults {
  private static final int BITS = 13;

  /** Most questions that it cannot answer never come again, so it learns from one in so many. */
  private static final int MISSES = HotShapes.LANES == 0 ? 1 : 32;

  private static final @Nullable Answer[] ANSWERS = new Answer[1 << BITS];

  /**
   * All that the pattern of a result depends on.
   *
   * @param x the first lane of the first source, or 0 if any other would give the same pattern
   */
  record Question(
      LaneLoop loop,
      int size,
      LanePattern a,
      LanePattern b,
      LanePattern c,
      long x,
      long y,
      long z) {
    int slot() {
      long patterns = loop.hash + size + 67 * a.number + 8191 * b.number + 524_287 * c.number;
      long sum = patterns + 0x9e37_79b1L * x + 0x85eb_ca6bL * y + 0xc2b2_ae35L * z;
      return (int) ((sum * 0x9e37_79b9_7f4a_7c15L) >>> -BITS);
    }

    @SuppressWarnings("ReferenceEquality") // An equal copy of a pattern is only learnt again.
    boolean isSameAs(Question other) {
      return loop == other.loop
          && a == other.a
          && b == other.b
          && c == other.c
          && ((x ^ other.x) | (y ^ other.y) | (z ^ other.z) | (size ^ other.size)) == 0;
    }

    /** A copy, so that the JIT need not allocate the questions that are not kept. */
    Question copy() {
      return new Question(loop, size, a, b, c, x, y, z);
    }
  }

  /** The pattern of a result's low word, or its mask. The rest of it is the same in all lanes. */
  record Answer(Question question, LanePattern pattern, long mask) {}

  private KnownResults() {}

  /** Takes the sources' first lanes too. Null if the lanes have to be computed. */
  static @Nullable Answer find(Question question, long a, long b, long c) {
    int slot = question.slot();
    Answer known = ANSWERS[slot];
    if (known != null && question.isSameAs(known.question)) {
      return known;
    }
    known = ANSWERS[slot ^ 1];
    if (known != null && question.isSameAs(known.question)) {
      return known;
    }
    return ThreadLocalRandom.current().nextInt(MISSES) == 0
        ? learn(question.copy(), a, b, c)
        : null;
  }

  private static @Nullable Answer learn(Question question, long a, long b, long c) {
    LaneLoop loop = question.loop;
    int[] lows = new int[question.size];
    long mask = 0;
    long rest = loop.rest(a, b, c, 0);
    for (int lane = 0; lane < lows.length; lane++) {
      long x = a + question.a.offsets[lane];
      long y = b + question.b.offsets[lane];
      long z = c + question.c.offsets[lane];
      if (loop.rest(x, y, z, lane) != rest) {
        return null;
      }
      lows[lane] = loop.low(x, y, z, lane);
      mask |= (lows[lane] & 1L) << lane;
    }
    LanePattern pattern = LanePattern.of(lows);
    if (pattern == null) {
      return null;
    }
    Answer answer = new Answer(question, pattern, mask);
    int slot = question.slot();
    Answer other = ANSWERS[slot];
    ANSWERS[slot ^ 1] = other == null ? ANSWERS[slot ^ 1] : other;
    ANSWERS[slot] = answer;
    return answer;
  }
}

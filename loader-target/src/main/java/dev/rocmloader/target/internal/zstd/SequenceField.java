package dev.rocmloader.target.internal.zstd;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One of the three numbers of a sequence. It is coded as a symbol and some more bits. */
final class SequenceField {
  static final SequenceField LITERAL_COUNT =
      new SequenceField(
          0,
          widths(16, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
          9,
          new StateTable(6, runs(1, 4, 1, 3, 11, 2, 3, 1, 9, 2, 1, 3, 1, 2, 5, 1, 4, -1)));

  static final SequenceField MATCH_LENGTH =
      new SequenceField(
          3,
          widths(32, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
          9,
          new StateTable(6, runs(1, 1, 1, 4, 1, 3, 6, 2, 37, 1, 7, -1)));

  /** The values 1 to 3 name recent distances, and the others are a distance plus 3. */
  static final SequenceField OFFSET =
      new SequenceField(
          1,
          IntStream.range(0, 31).toArray(),
          8,
          new StateTable(5, runs(6, 1, 3, 2, 15, 1, 5, -1)));

  final int[] bases;
  final int[] widths;
  final StateTable predefined;
  private final int mostStateBits;

  private SequenceField(int least, int[] widths, int mostStateBits, StateTable predefined) {
    this.widths = widths;
    this.mostStateBits = mostStateBits;
    this.predefined = predefined;
    bases = new int[widths.length];
    bases[0] = least;
    for (int i = 1; i < bases.length; i++) {
      bases[i] = bases[i - 1] + (1 << widths[i - 1]);
    }
  }

  private static int[] widths(int zeros, int... rest) {
    int[] all = new int[zeros + rest.length];
    System.arraycopy(rest, 0, all, zeros, rest.length);
    return all;
  }

  /** Expands pairs of a length and a value. */
  private static int[] runs(int... pairs) {
    int[] all = {};
    for (int i = 0; i < pairs.length; i += 2) {
      all = Arrays.copyOf(all, all.length + pairs[i]);
      Arrays.fill(all, all.length - pairs[i], all.length, pairs[i + 1]);
    }
    return all;
  }

  /** Gives the code that a block chooses with its two bits of mode. */
  StateTable table(int mode, Block block, @Nullable StateTable previous) throws IOException {
    switch (mode) {
      case 0 -> {
        return predefined;
      }
      case 1 -> {
        int symbol = (int) block.number(1);
        Block.require(symbol < bases.length, "a code has too many symbols");
        return StateTable.always(symbol);
      }
      case 2 -> {
        return StateTable.read(block, mostStateBits, bases.length);
      }
      default -> {
        if (previous == null) {
          throw new IOException("the first block repeats a code");
        }
        return previous;
      }
    }
  }

  int read(int symbol, BackwardBits bits) {
    return bases[symbol] + bits.read(widths[symbol]);
  }

  int symbolOf(int value) {
    int found = Arrays.binarySearch(bases, value);
    return found >= 0 ? found : -found - 2;
  }
}

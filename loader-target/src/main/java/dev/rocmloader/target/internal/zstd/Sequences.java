package dev.rocmloader.target.internal.zstd;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Expands the compressed blocks of one frame, each a series of literals and matches. */
final class Sequences {
  private final History history;
  private final long frameStart;
  private final Literals literals = new Literals();
  private final int[] recent = {1, 4, 8};
  private @Nullable StateTable counts;
  private @Nullable StateTable offsets;
  private @Nullable StateTable lengths;

  Sequences(History history, long frameStart) {
    this.history = history;
    this.frameStart = frameStart;
  }

  /** Expands a block that starts at a position of the output, and gives its size. */
  int expand(Block block, long position, byte[] out) throws IOException {
    literals.read(block);
    int left = readCount(block);
    int used = 0;
    int at = 0;
    if (left > 0) {
      int modes = (int) block.number(1);
      counts = SequenceField.LITERAL_COUNT.table(modes >> 6, block, counts);
      offsets = SequenceField.OFFSET.table((modes >> 4) & 3, block, offsets);
      lengths = SequenceField.MATCH_LENGTH.table((modes >> 2) & 3, block, lengths);
      BackwardBits bits = block.backwards(block.end - block.at);
      int countState = bits.read(counts.stateBits);
      int offsetState = bits.read(offsets.stateBits);
      int lengthState = bits.read(lengths.stateBits);
      while (left-- > 0) {
        int offset = SequenceField.OFFSET.read(offsets.symbols[offsetState], bits);
        int length = SequenceField.MATCH_LENGTH.read(lengths.symbols[lengthState], bits);
        int count = SequenceField.LITERAL_COUNT.read(counts.symbols[countState], bits);
        if (left > 0) {
          countState = counts.next(countState, bits);
          lengthState = lengths.next(lengthState, bits);
          offsetState = offsets.next(offsetState, bits);
        }
        Block.require(
            count <= literals.count - used && count + length <= out.length - at,
            "a block is too long");
        System.arraycopy(literals.bytes, used, out, at, count);
        used += count;
        at += count;
        copy(distance(offset, count), length, position, out, at);
        at += length;
      }
      bits.requireEnd();
    }
    int rest = literals.count - used;
    Block.require(block.at == block.end && rest <= out.length - at, "a block is too long");
    System.arraycopy(literals.bytes, used, out, at, rest);
    return at + rest;
  }

  private static int readCount(Block block) throws IOException {
    int first = (int) block.number(1);
    if (first < 128) {
      return first;
    }
    return (int) (first < 255 ? block.number(1) + ((first - 128) << 8) : block.number(2) + 0x7f00);
  }

  /** Resolves an offset, and makes its distance the most recent. */
  private int distance(int offset, int literalCount) {
    int age = offset > 3 ? 4 : literalCount == 0 ? offset : offset - 1;
    int distance = age == 4 ? offset - 3 : age == 3 ? recent[0] - 1 : recent[age];
    if (age > 1) {
      recent[2] = recent[1];
    }
    if (age > 0) {
      recent[1] = recent[0];
    }
    recent[0] = distance;
    return distance;
  }

  private void copy(int distance, int length, long position, byte[] out, int at)
      throws IOException {
    int from = at - distance;
    Block.require(distance > 0 && position + from >= frameStart, "a match precedes the data");
    int end = at + length;
    if (from < 0) {
      int earlier = Math.min(length, -from);
      history.read(position + from, out, at, earlier);
      at += earlier;
      from = 0;
    }
    // A match may overlap itself. What has been copied then doubles the next step.
    while (at < end) {
      int step = Math.min(end - at, at - from);
      System.arraycopy(out, from, out, at, step);
      at += step;
    }
  }
}

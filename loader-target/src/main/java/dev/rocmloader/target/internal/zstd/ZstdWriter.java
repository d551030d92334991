package dev.rocmloader.target.internal.zstd;

import static dev.rocmloader.target.internal.zstd.BackwardBits.log2;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Writes one frame, with the predefined codes and plain literals. What a bundle gains comes from
 * matches between its images, so they may reach 128 MiB back, as clang's do.
 */
public final class ZstdWriter {
  private static final int WINDOW_BITS = 27;
  private static final int HAS_FOUR_BYTE_SIZE = 0x80;
  private static final int LEAST_MATCH = 4;
  private static final int HASHED_BYTES = 6;
  private static final int SAME_DISTANCE = 1;

  private record Sequence(int literalCount, int offset, int length) {}

  private final byte[] data;
  private final int[] lastSeen;
  private final Bits frame = new Bits();

  /** The distance of the last match that the reader will have seen. */
  private int recent = 1;

  private ZstdWriter(byte[] data) {
    this.data = data;
    lastSeen = new int[1 << Math.min(22, log2(data.length | 2))];
  }

  public static byte[] compress(byte[] data) {
    ZstdWriter writer = new ZstdWriter(data);
    writer.frame.put(ZstdInput.MAGIC, 32).put(HAS_FOUR_BYTE_SIZE, 8);
    writer.frame.put((WINDOW_BITS - 10) << 3, 8).put(data.length, 32);
    int start = 0;
    do {
      int end = start + Math.min(data.length - start, Block.MOST_BYTES);
      writer.writeBlock(start, end);
      start = end;
    } while (start < data.length);
    return writer.frame.toByteArray();
  }

  private void writeBlock(int start, int end) {
    int recentBefore = recent;
    Bits literals = new Bits();
    List<Sequence> sequences = findMatches(start, end, literals);
    Bits body = new Bits().put(Block.RAW, 2).put(3, 2).put(literals.size(), 20);
    body.writeBytes(literals.toByteArray());
    if (!sequences.isEmpty()) {
      writeSequences(sequences, body);
    }
    frame.put(end == data.length ? 1 : 0, 1);
    if (body.size() < end - start) {
      frame.put(Block.COMPRESSED, 2).put(body.size(), 21).writeBytes(body.toByteArray());
    } else {
      frame.put(Block.RAW, 2).put(end - start, 21).write(data, start, end - start);
      recent = recentBefore;
    }
  }

  private List<Sequence> findMatches(int start, int end, Bits literals) {
    List<Sequence> sequences = new ArrayList<>();
    int pending = start;
    for (int at = start; at < end - Long.BYTES; ) {
      int distance = at - remember(at);
      int length = distance > 0 && distance < 1 << WINDOW_BITS ? matched(at, distance, end) : 0;
      int again = at > pending ? matched(at, recent, end) : 0;
      // A new distance takes about three bytes more to write.
      if (again >= LEAST_MATCH && again + 3 >= length) {
        distance = recent;
        length = again;
      } else if (length < HASHED_BYTES) {
        at++;
        continue;
      }
      while (at > pending && at > distance && data[at - 1] == data[at - 1 - distance]) {
        at--;
        length++;
      }
      int offset = distance == recent && at > pending ? SAME_DISTANCE : distance + 3;
      sequences.add(new Sequence(at - pending, offset, length));
      literals.write(data, pending, at - pending);
      recent = distance;
      pending = at + length;
      // Every third place is enough, since a match that is found late is extended backwards.
      for (at++; at < Math.min(pending, end - Long.BYTES); at += 3) {
        remember(at);
      }
      at = pending;
    }
    literals.write(data, pending, end - pending);
    return sequences;
  }

  /** Notes the bytes at a position, and gives where the same may have been seen last. */
  private int remember(int at) {
    long word = (long) BackwardBits.LONGS.get(data, at) << (8 * (Long.BYTES - HASHED_BYTES));
    int slot = (int) ((word * 0x9e3779b97f4a7c15L) >>> (64 - log2(lastSeen.length)));
    int earlier = lastSeen[slot];
    lastSeen[slot] = at;
    return earlier;
  }

  private int matched(int at, int distance, int end) {
    int length = Arrays.mismatch(data, at, end, data, at - distance, end - distance);
    return length < 0 ? end - at : length;
  }

  /** Writes from the last sequence to the first, since the reader goes backwards. */
  private static void writeSequences(List<Sequence> sequences, Bits out) {
    int count = sequences.size();
    if (count < 0x7f00) {
      out.put(128 + (count >> 8), 8).put(count & 0xff, 8);
    } else {
      out.put(255, 8).put(count - 0x7f00, 16);
    }
    out.put(0, 8); // All three codes are the predefined ones.
    Coder counts = new Coder(SequenceField.LITERAL_COUNT, out);
    Coder offsets = new Coder(SequenceField.OFFSET, out);
    Coder lengths = new Coder(SequenceField.MATCH_LENGTH, out);
    for (int i = count - 1; i >= 0; i--) {
      Sequence sequence = sequences.get(i);
      offsets.stepBackTo(sequence.offset);
      lengths.stepBackTo(sequence.length);
      counts.stepBackTo(sequence.literalCount);
      counts.putRest(sequence.literalCount);
      lengths.putRest(sequence.length);
      offsets.putRest(sequence.offset);
    }
    lengths.putState();
    offsets.putState();
    counts.putState();
    out.put(1, 1).finishByte();
  }

  /** Walks a field's predefined code backwards. */
  private static final class Coder {
    private final SequenceField field;
    private final StateTable table;
    private final Bits out;

    /** For a symbol and a state, the state of that symbol which leads there. */
    private final int[][] before;

    private int state = -1;

    Coder(SequenceField field, Bits out) {
      this.field = field;
      this.out = out;
      table = field.predefined;
      before = new int[field.bases.length][table.symbols.length];
      for (int from = 0; from < table.symbols.length; from++) {
        int base = table.nextBase[from];
        Arrays.fill(before[table.symbols[from]], base, base + (1 << table.nextBits[from]), from);
      }
    }

    void stepBackTo(int value) {
      int from = before[field.symbolOf(value)][Math.max(state, 0)];
      if (state >= 0) {
        out.put(state - table.nextBase[from], table.nextBits[from]);
      }
      state = from;
    }

    void putRest(int value) {
      int symbol = table.symbols[state];
      out.put(value - field.bases[symbol], field.widths[symbol]);
    }

    void putState() {
      out.put(state, table.stateBits);
    }
  }

  /** Bytes, to which bits can be added from the lowest up. */
  private static final class Bits extends ByteArrayOutputStream {
    private long pending;
    private int pendingCount;

    Bits put(int value, int width) {
      pending |= Integer.toUnsignedLong(value) << pendingCount;
      for (pendingCount += width; pendingCount >= 8; pendingCount -= 8) {
        write((int) pending);
        pending >>>= 8;
      }
      return this;
    }

    void finishByte() {
      put(0, -pendingCount & 7);
    }
  }
}

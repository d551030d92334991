package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.Reach;
import dev.rocmloader.emulator.internal.memory.AddressSpace.Change;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A held range of the GPU's memory, all of which a kernel may touch. */
public final class Window {
  static final Window NOTHING = new Window(0, ByteBuffer.allocate(0), false, false, () -> {});

  private static final VarHandle INTS =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Fewer lanes are moved faster one word at a time. */
  private static final int LEAST_COPIED = 16;

  final long start;
  final ByteBuffer bytes;
  final boolean writable;
  final boolean fineGrained;
  final Runnable release;

  /** The whole buffer that this is a part of. */
  final Extent buffer;

  private final @Nullable WrittenBytes written;
  private final int length;
  private final IntBuffer ints;

  /**
   * One that is a whole buffer, all of it written. It takes the GPU's address of the first byte.
   */
  public Window(
      long start, ByteBuffer bytes, boolean writable, boolean fineGrained, Runnable release) {
    this(
        new Extent(start, bytes.capacity(), false),
        start,
        bytes,
        null,
        writable,
        fineGrained,
        release);
  }

  public Window(
      Extent buffer,
      long start,
      ByteBuffer bytes,
      @Nullable WrittenBytes written,
      boolean writable,
      boolean fineGrained,
      Runnable release) {
    this.buffer = buffer;
    this.written = written;
    this.fineGrained = fineGrained;
    this.writable = writable;
    this.start = start;
    this.bytes = bytes.order(ByteOrder.LITTLE_ENDIAN);
    this.release = release;
    length = bytes.capacity();
    ints = bytes.asIntBuffer();
  }

  boolean has(long address, int size) {
    long index = address - start;
    return index >= 0 && index <= length - size;
  }

  boolean hasAll(Reach reach) {
    return reach.isIn(start, length);
  }

  /** Whether the lanes of each row take one word each, in order, which is one copy. */
  private boolean hasRows(Reach reach) {
    return reach.step == Integer.BYTES
        && reach.size == Integer.BYTES
        && Math.min(reach.row, Long.bitCount(reach.lanes)) >= LEAST_COPIED
        && ((reach.anyBits | start) & 3) == 0;
  }

  boolean isWritten(long address, int size) {
    return written == null
        || written.hasAll((int) (address - start), (int) (address - start) + size);
  }

  boolean isWritten(Reach reach) {
    if (written == null) {
      return true;
    }
    long span = reach.highest + reach.size - reach.lowest;
    // The record has one word for 64 bytes, so this is no more than a look for each row.
    if ((reach.isRun || span * reach.row <= (long) Long.SIZE * Long.SIZE)
        && isWritten(reach.lowest, (int) span)) {
      return true;
    }
    boolean all = true;
    for (long left = reach.lanes; all && left != 0; ) {
      long row = reach.firstRow(left);
      all = isWritten(reach.addressOf(Long.numberOfTrailingZeros(row)), reach.bytesOf(row));
      left &= ~row;
    }
    return all;
  }

  /** Makes bytes that are about to be updated hold the garbage that they read as. */
  void settle(long address, int size) {
    if (written != null && !isWritten(address, size)) {
      synchronized (Window.class) {
        for (int index = (int) (address - start), end = index + size; index < end; index++) {
          if (!written.hasAll(index, index + 1)) {
            bytes.put(index, (byte) Doubt.GARBAGE);
            written.add(index, index + 1);
          }
        }
      }
    }
  }

  /** Makes a byte count as unwritten. False if no record of that is kept. */
  boolean spoil(long address) {
    if (written != null) {
      written.remove((int) (address - start));
    }
    return written != null;
  }

  private void noteWritten(Reach reach) {
    for (long left = reach.lanes; written != null && left != 0; ) {
      long row = reach.firstRow(left);
      int index = (int) (reach.addressOf(Long.numberOfTrailingZeros(row)) - start);
      written.add(index, index + reach.bytesOf(row));
      left &= ~row;
    }
  }

  /** The lanes whose data is not what memory holds. It loads that into a spare array. */
  long differing(Reach reach, int[][] words, int[][] spare) {
    long lanes = reach.lanes;
    int size = reach.size;
    if (written != null
        && reach.isRun
        && written.hasNone((int) (reach.lowest - start), (int) (reach.highest - start) + size)) {
      return lanes;
    }
    load(reach, spare);
    long found = 0;
    for (int i = 0; i < Words.count(size) && found != lanes; i++) {
      found |= differing(words[i], spare[i], Words.maskOf(size), lanes);
    }
    long equal = lanes & ~found;
    for (long left = equal == 0 || isWritten(reach) ? 0 : equal; left != 0; left &= left - 1) {
      found |=
          isWritten(reach.addressOf(Long.numberOfTrailingZeros(left)), size) ? 0 : left & -left;
    }
    return found;
  }

  /** Mostly all differ or none does, which a loop of vector instructions can count. */
  private static long differing(int[] data, int[] held, int mask, long lanes) {
    int first = Long.numberOfTrailingZeros(lanes);
    int end = Words.span(lanes);
    if (data[first] == held[first] && Arrays.mismatch(data, first, end, held, first, end) < 0) {
      return 0;
    }
    int count = 0;
    for (int lane = first; lane < end; lane++) {
      int bits = (data[lane] ^ held[lane]) & mask;
      count += (bits | -bits) >>> 31;
    }
    long found = count == end - first ? lanes : 0;
    for (long left = count == 0 ? 0 : lanes & ~found; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      found |= -Integer.toUnsignedLong((data[lane] ^ held[lane]) & mask) >> 63 & left & -left;
    }
    return found;
  }

  void loadScalars(int index, int count, int[] scalars, int first) {
    for (int i = 0; i < count; i++) {
      scalars[first + i] = bytes.getInt(index + 4 * i);
    }
  }

  void load(Reach reach, int[][] words) {
    if (!hasRows(reach)) {
      Width.of(reach.size).load(bytes, start, reach, words);
      return;
    }
    for (long left = reach.lanes; left != 0; ) {
      long row = reach.firstRow(left);
      int lane = Long.numberOfTrailingZeros(row);
      ints.get((int) (reach.addressOf(lane) - start) >> 2, words[0], lane, Long.bitCount(row));
      left &= ~row;
    }
  }

  /** Loads the first bytes of an access, with garbage for unwritten ones, and zeros after them. */
  void loadStart(long address, int lane, int room, int size, int[][] words) {
    int index = (int) (address - start);
    for (int i = 0; i < size; i++) {
      int value = i >= room ? 0 : isWritten(address + i, 1) ? bytes.get(index + i) : Doubt.GARBAGE;
      Words.append(words, lane, i, value & 0xff);
    }
  }

  void store(Reach reach, int[][] words) {
    put(reach, words);
    noteWritten(reach);
  }

  private void put(Reach reach, int[][] words) {
    if (!hasRows(reach)) {
      Width.of(reach.size).store(bytes, start, reach, words);
      return;
    }
    for (long left = reach.lanes; left != 0; ) {
      long row = reach.firstRow(left);
      int lane = Long.numberOfTrailingZeros(row);
      ints.put((int) (reach.addressOf(lane) - start) >> 2, words[0], lane, Long.bitCount(row));
      left &= ~row;
    }
  }

  /** How many bytes it has from an address on, up to a size. */
  int room(long address, int size) {
    return has(address, 1) ? (int) Math.min(size, length - (address - start)) : 0;
  }

  /**
   * Updates a word whose end is cut off, and reads zeros there. Gives what was there, or -1 with
   * nothing changed if the change reaches that end.
   */
  long updateStart(long address, int lane, Change change) {
    int index = (int) (address - start);
    // Every atomic on such a word comes this way.
    synchronized (Window.class) {
      long old = 0;
      for (int i = index; i < length; i++) {
        old |= (bytes.get(i) & 0xffL) << (8 * (i - index));
      }
      long value = change.apply(lane, old);
      if (!Words.leavesRest(Integer.BYTES, length - index, old ^ value)) {
        return -1;
      }
      for (int i = index; i < length; i++) {
        if (Words.byteOf((int) (old ^ value), i - index) != 0) {
          bytes.put(i, (byte) Words.byteOf((int) value, i - index));
        }
      }
      return old;
    }
  }

  void add(long address, int addend) {
    INTS.getAndAdd(bytes, (int) (address - start), addend);
  }

  /** Gives what was there. */
  long update(long address, int lane, int size, Change change) {
    int index = (int) (address - start);
    while (true) {
      if (size == Long.BYTES) {
        long old = (long) LONGS.getVolatile(bytes, index);
        if (LONGS.compareAndSet(bytes, index, old, change.apply(lane, old))) {
          return old;
        }
      } else {
        long old = Integer.toUnsignedLong((int) INTS.getVolatile(bytes, index));
        if (INTS.compareAndSet(bytes, index, (int) old, (int) change.apply(lane, old))) {
          return old;
        }
      }
    }
  }
}

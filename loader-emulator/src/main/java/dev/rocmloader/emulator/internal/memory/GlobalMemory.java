package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Device memory and pinned host memory. It touches only what it holds, so the JVM cannot crash. */
public final class GlobalMemory implements AddressSpace {
  private static final int MOST_HELD = 64;

  /** The lane of an access by the whole wave. */
  private static final int NO_LANE = -1;

  public final GridSync grid;
  private final Allocations allocations;
  private final List<Window> held = new ArrayList<>();
  private Window last = Window.NOTHING;
  private @Nullable Trace trace;
  private long writers;

  public GlobalMemory(Allocations allocations) {
    this(allocations, new GridSync());
  }

  public GlobalMemory(Allocations allocations, GridSync grid) {
    this.grid = grid;
    this.allocations = allocations;
  }

  /** Checks an access, and gives its index in {@link #bytes}. Both hold until the next call. */
  public int locate(int lane, long address, int size, Operation access) {
    return (int) (address - require(lane, address, size, access).start);
  }

  /** The little-endian bytes that hold what was last located. */
  public ByteBuffer bytes() {
    return last.bytes;
  }

  /** For the kernel's descriptor and preloaded arguments. */
  public int readInt(long address) {
    int index = locate(NO_LANE, address, Integer.BYTES, Operation.READ);
    return bytes().getInt(index);
  }

  /** Records or replays accesses from now on, or stops for null. */
  public void follow(@Nullable Trace next) {
    trace = next;
  }

  /** Asks what lies outside a block, such as the clock. A twin gets its original's answer. */
  public long once(LongSupplier outside) {
    return trace == null ? outside.getAsLong() : trace.once(outside);
  }

  /** For an atomic that a card drops unless the memory is coarse-grained. */
  public void requireCoarse(long[] addresses, long lanes, int size) {
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      if (addresses[lane] < FlatMemory.LDS_APERTURE && find(addresses[lane], size).fineGrained) {
        throw new KernelFault(
            where(addresses[lane], size, Operation.UPDATE)
                + ", with a hardware float atomic, which this chip drops on fine-grained memory such as the host's",
            lane);
      }
    }
  }

  /** The lanes that have written since the last call. */
  public long takeWriters() {
    long lanes = writers;
    writers = 0;
    return lanes;
  }

  /** Reads for the whole wave, into scalar registers from {@code first} on. */
  public void loadScalars(long address, int size, int[] scalars, int first) {
    if (trace == null && size >= Integer.BYTES && find(address, size).has(address, size)) {
      for (int i = 0; i < size >> 2; i++) {
        scalars[first + i] = last.bytes.getInt((int) (address - last.start) + 4 * i);
      }
      return;
    }
    int[][] words = new int[Words.count(size)][1];
    loadWithCare(new long[] {address}, 1, size, words, true);
    for (int i = 0; i < words.length; i++) {
      scalars[first + i] = words[i][0];
    }
  }

  @Override
  public void load(long[] addresses, long lanes, int size, int[][] words) {
    if (lanes == 0) {
      return;
    }
    if (trace == null && inOneWindow(addresses, lanes, size)) {
      last.load(addresses, lanes, size, words);
    } else {
      loadWithCare(addresses, lanes, size, words, false);
    }
  }

  /** A load that starts in a buffer and ends outside may only have been widened by the compiler. */
  private void loadWithCare(long[] addresses, long lanes, int size, int[][] words, boolean scalar) {
    Trace followed = trace;
    if (followed != null && followed.replaying) {
      followed.load(addresses, lanes, words);
      return;
    }
    int[][] loaded = Words.copy(words, size);
    int[] sound = new int[addresses.length];
    long partial = 0;
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      Window window = find(addresses[lane], size);
      if (window.has(addresses[lane], size)) {
        window.load(addresses, 1L << lane, size, loaded);
      } else if (window.has(addresses[lane], 1)) {
        window.loadStart(addresses[lane], lane, size, loaded);
        sound[lane] = window.room(addresses[lane], size);
        partial |= 1L << lane;
      } else {
        throw outside(scalar ? NO_LANE : lane, addresses[lane], size, Operation.READ);
      }
    }
    if (partial != 0) {
      long[] kept = addresses.clone();
      Doubt doubt =
          new Doubt(scalar ? 0 : partial, lane -> where(kept[lane], size, Operation.READ));
      if (followed == null) {
        throw doubt;
      }
      followed.raise(doubt);
    }
    Words.assign(words, loaded, lanes);
    if (followed != null) {
      flip(loaded, partial, sound, size);
      followed.add(addresses, lanes, loaded);
    }
  }

  private static void flip(int[][] words, long lanes, int[] sound, int size) {
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      for (int i = sound[lane]; i < size; i++) {
        words[i >> 2][lane] ^= Doubt.FLIPPED & (0xff << (i << 3));
      }
    }
  }

  @Override
  public void store(long[] addresses, long lanes, int size, int[][] words) {
    if (lanes == 0) {
      return;
    }
    if (trace != null) {
      if (trace.replaying) {
        trace.store(addresses, lanes, size, words);
        return;
      }
      trace.add(addresses, lanes, Words.copy(words, size));
    }
    writers |= lanes;
    if (inOneWindow(addresses, lanes, size) && last.writable) {
      last.store(addresses, lanes, size, words);
      return;
    }
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      require(lane, addresses[lane], size, Operation.WRITE)
          .store(addresses, 1L << lane, size, words);
    }
  }

  @Override
  public void update(
      long[] addresses, long lanes, int size, Change change, long[] olds, boolean returns) {
    if (lanes == 0) {
      return;
    }
    if (trace != null && trace.replaying) {
      trace.update(addresses, lanes, change, olds);
      return;
    }
    writers |= lanes;
    long[] garbage = trace == null ? null : new long[olds.length];
    for (long left = lanes; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      int room = find(addresses[lane], size).room(addresses[lane], size);
      olds[lane] = update(lane, addresses[lane], size, room, change);
      if (garbage != null && room < size) {
        garbage[lane] = Doubt.FLIPPED & (-1 << (8 * room));
      }
    }
    if (trace != null && garbage != null) {
      trace.addUpdate(addresses, lanes, change, olds, garbage);
    }
  }

  private long update(int lane, long address, int size, int room, Change change) {
    boolean cut = size == Integer.BYTES && room > 0 && room < size;
    Window window = require(lane, address, cut ? room : size, Operation.UPDATE);
    if ((address & (size - 1)) != 0) {
      throw new KernelFault(
          at(address, size, Operation.UPDATE) + "which is not a multiple of " + size, lane);
    }
    if (!cut) {
      return window.update(address, lane, size, change);
    }
    long old = window.updateStart(address, lane, change);
    if (old < 0) {
      throw outside(lane, address, size, Operation.UPDATE);
    }
    return old;
  }

  /** Lets the runtime free what this has touched. It can be used again afterwards. */
  public void release() {
    last = Window.NOTHING;
    for (Window window : held) {
      window.release.run();
    }
    held.clear();
  }

  /** Whether all lanes stay in the first one's window, which is then {@link #last}. */
  private boolean inOneWindow(long[] addresses, long lanes, int size) {
    return find(addresses[Long.numberOfTrailingZeros(lanes)], size).hasAll(addresses, lanes, size);
  }

  private Window require(int lane, long address, int size, Operation access) {
    Window window = find(address, size);
    if (!window.has(address, size)) {
      throw outside(lane, address, size, access);
    }
    if (!window.writable && (access == Operation.WRITE || access == Operation.UPDATE)) {
      throw new KernelFault(where(address, size, access) + ", which is read-only", lane);
    }
    return window;
  }

  /** The window that has the access, or else one that may have its start. */
  private Window find(long address, int size) {
    if (!last.has(address, size)) {
      last = findHeld(address, size);
    }
    return last;
  }

  private Window findHeld(long address, int size) {
    for (int i = 0; i < held.size(); i++) {
      if (held.get(i).has(address, size)) {
        return held.get(i);
      }
    }
    if (held.size() == MOST_HELD) {
      release();
    }
    Window window = allocations.hold(address);
    if (window == null) {
      return Window.NOTHING;
    }
    held.add(window);
    return window;
  }

  private KernelFault outside(int lane, long address, int size, Operation access) {
    return new KernelFault(where(address, size, access), lane);
  }

  private String where(long address, int size, Operation access) {
    return at(address, size, access) + allocations.describe(address, size);
  }

  private static String at(long address, int size, Operation access) {
    return access.describe(size) + " at 0x" + Long.toHexString(address) + ", ";
  }
}

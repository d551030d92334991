package dev.rocmloader.emulator.internal.inspection;

import dev.rocmloader.emulator.internal.memory.Extent;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what the pointers among a launch's arguments stand for. One thread uses an instance. */
public final class PointerArguments {
  /** Linux maps nothing below the first, nor above the second. */
  private static final long LOWEST = 1 << 16;

  private static final long HIGHEST = 1L << 47;

  final long address;
  private final GlobalMemory memory;
  private final List<Extent> slices;
  private final @Nullable Extent[] extents;
  private final boolean[] known;

  public PointerArguments(GlobalMemory memory, long address, int size, List<Extent> slices) {
    this.memory = memory;
    this.address = address;
    this.slices = slices;
    extents = new Extent[size / Long.BYTES];
    known = new boolean[extents.length];
  }

  boolean has(long place) {
    return place >= address && place < address + (long) Long.BYTES * extents.length;
  }

  /** That of the eight bytes at a place, or null if they are no pointer argument. */
  @Nullable Extent at(long place) {
    if (!has(place) || (place - address) % Long.BYTES != 0) {
      return null;
    }
    int index = (int) (place - address) / Long.BYTES;
    if (!known[index]) {
      known[index] = true;
      extents[index] = find(place);
    }
    return extents[index];
  }

  private @Nullable Extent find(long place) {
    long pointer =
        Integer.toUnsignedLong(memory.readInt(place)) | (long) memory.readInt(place + 4) << 32;
    for (Extent slice : slices) {
      if (slice.start() == pointer) {
        return slice;
      }
    }

    return pointer >= LOWEST && pointer < HIGHEST ? memory.bufferAt(pointer) : null;
  }
}

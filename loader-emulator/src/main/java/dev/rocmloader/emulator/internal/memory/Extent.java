package dev.rocmloader.emulator.internal.memory;

import dev.rocmloader.emulator.internal.checks.Reach;

/** The bytes that one of a kernel's pointer arguments stands for: a slice, or a whole buffer. */
public record Extent(long start, long size, boolean isSlice) {
  /** How many bytes it has from an address on, up to some number. */
  int room(long address, int most) {
    return address < start ? 0 : (int) Math.max(0, Math.min(most, start + size - address));
  }

  boolean hasAll(Reach reach, long lanes) {
    long signs = 0;
    for (long left = lanes; left != 0; left &= left - 1) {
      long index = reach.addressOf(Long.numberOfTrailingZeros(left)) - start;
      signs |= index | (size - reach.size - index);
    }
    return signs >= 0;
  }

  String describe(long address) {
    return (address < start ? "before the start of a " : "past the end of a ")
        + (isSlice ? "slice of " : "buffer of ")
        + size
        + (size == 1 ? " byte at 0x" : " bytes at 0x")
        + Long.toHexString(start)
        + " (offset "
        + (address - start)
        + (isSlice ? ")" : "), and in another buffer");
  }
}

package dev.rocmloader.emulator.internal.memory;

/** The bytes that one of a kernel's pointer arguments stands for: a slice, or a whole buffer. */
public record Extent(long start, long size, boolean isSlice) {
  /** How many bytes it has from an address on, up to some number. */
  int room(long address, int most) {
    return address < start ? 0 : (int) Math.max(0, Math.min(most, start + size - address));
  }

  boolean hasAll(long[] addresses, long lanes, int bytes) {
    long signs = 0;
    for (int lane = 0, count = Words.span(lanes); lane < count; lane++) {
      long index = addresses[lane] - start;
      signs |= (index | (size - bytes - index)) & (lanes >>> lane << 63);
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

package dev.rocmloader.emulator.internal.memory;

/**
 * Memory as one kind of instruction addresses it, a whole wave at a time. One thread uses an
 * instance.
 *
 * <p>Each method takes an address for each lane, a mask of the lanes that take part, and the bytes
 * that each of them moves: 1, 2, or a multiple of 4. A lane's data is {@code words[i][lane]}, so
 * those arrays can be the registers themselves. A bad access throws a {@link
 * dev.rocmloader.emulator.internal.checks.KernelFault}, and a read that may be harmless a {@link
 * dev.rocmloader.emulator.internal.checks.Doubt}.
 */
public interface AddressSpace {
  /** Gives a lane's new value. */
  interface Change {
    long apply(int lane, long old);
  }

  /** An addition to 32 bits, whose order among others does not matter. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Sum(long[] addends) implements Change {
    @Override
    public long apply(int lane, long old) {
      return (old + addends[lane]) & 0xffff_ffffL;
    }
  }

  /** Reads, with zeros above one or two bytes. If it throws, it has not changed the words. */
  void load(long[] addresses, long lanes, int size, int[][] words);

  void store(long[] addresses, long lanes, int size, int[][] words);

  /**
   * Replaces 4 or 8 bytes in one step for each lane, and puts what was there in {@code olds}.
   *
   * @param returns whether the kernel gets those
   */
  void update(long[] addresses, long lanes, int size, Change change, long[] olds, boolean returns);
}

package dev.rocmloader.emulator.internal.races;

/** Two accesses that nothing orders. The second is the one that the emulator ran later. */
public final class Race extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public final transient Touch first;
  public final transient Touch second;

  // Of the second.
  public final long address;
  public final int size;
  public final int lane;

  /** Whether an atomic or a flag lies between them, so that only a fence is missing. */
  public final boolean lacksFence;

  Race(Touch first, Touch second, long address, int size, int lane, boolean lacksFence) {
    super(null, null, false, false);
    this.first = first;
    this.second = second;
    this.address = address;
    this.size = size;
    this.lane = lane;
    this.lacksFence = lacksFence;
  }
}

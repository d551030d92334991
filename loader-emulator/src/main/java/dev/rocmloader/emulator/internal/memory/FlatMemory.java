package dev.rocmloader.emulator.internal.memory;

/** Generic pointers, which reach LDS and scratch through two apertures of 4 GiB. */
public final class FlatMemory implements AddressSpace {
  /** As the simulated driver reports them. */
  public static final long LDS_APERTURE = 1L << 48;

  public static final long SCRATCH_APERTURE = 2L << 48;

  private final GlobalMemory global;
  private final Lds lds;
  private final ScratchMemory scratch;
  private long inLds;
  private long inScratch;
  private long inGlobal;

  public FlatMemory(GlobalMemory global, Lds lds, ScratchMemory scratch) {
    this.global = global;
    this.lds = lds;
    this.scratch = scratch;
  }

  @Override
  public void load(long[] addresses, long lanes, int size, int[][] words) {
    sort(addresses, lanes);
    if (inGlobal == lanes) {
      global.load(addresses, lanes, size, words);
    } else if (inScratch == lanes) {
      scratch.load(addresses, lanes, size, words);
    } else if (inLds == lanes) {
      lds.load(addresses, lanes, size, words);
    } else {
      // No word may change until all three have agreed.
      int[][] loaded = Words.copy(words, size);
      global.load(addresses, inGlobal, size, loaded);
      scratch.load(addresses, inScratch, size, loaded);
      lds.load(addresses, inLds, size, loaded);
      Words.assign(words, loaded, lanes);
    }
  }

  @Override
  public void store(long[] addresses, long lanes, int size, int[][] words) {
    sort(addresses, lanes);
    global.store(addresses, inGlobal, size, words);
    scratch.store(addresses, inScratch, size, words);
    lds.store(addresses, inLds, size, words);
  }

  @Override
  public void update(
      long[] addresses, long lanes, int size, Change change, long[] olds, boolean returns) {
    sort(addresses, lanes);
    // LDS is first, as it may raise a doubt, after which the instruction runs again.
    lds.update(addresses, inLds, size, change, olds, returns);
    global.update(addresses, inGlobal, size, change, olds, returns);
    scratch.update(addresses, inScratch, size, change, olds, returns);
  }

  /** Whether the latest access reached LDS. */
  public boolean reachedLds() {
    return inLds != 0;
  }

  private void sort(long[] addresses, long lanes) {
    long shared = 0;
    long own = 0;
    for (int lane = 0, count = Words.span(lanes); lane < count; lane++) {
      long aperture = addresses[lane] & (-1L << 32);
      shared |= aperture == LDS_APERTURE ? 1L << lane : 0;
      own |= aperture == SCRATCH_APERTURE ? 1L << lane : 0;
    }
    inLds = shared & lanes;
    inScratch = own & lanes;
    inGlobal = lanes & ~shared & ~own;
  }
}

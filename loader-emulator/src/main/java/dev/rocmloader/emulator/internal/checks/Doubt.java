package dev.rocmloader.emulator.internal.checks;

import java.util.function.IntFunction;

/**
 * A read that gave garbage. Compilers widen loads and libraries prefetch, so it is a bug only if
 * the value is used. It is thrown before the read has changed a register.
 */
public final class Doubt extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * The bits in which a twin's garbage differs. From 0 they make the largest float, a huge double,
   * and a large number of any other width.
   */
  public static final int FLIPPED = 0x7f7f_ffff;

  /** What unwritten registers, scratch and global memory hold. A twin has zeros there. */
  public static final int GARBAGE = 0x7f7f_7f7f;

  private final long lanes;
  private boolean isOfRegister;

  /** The load that a register was not waited for, or 0. */
  private long load;

  private final transient IntFunction<String> what;

  /**
   * Describes a read.
   *
   * @param lanes those that got garbage, or 0 for a read by the whole wave
   * @param what completes "it ..." for one of those lanes
   */
  public Doubt(long lanes, IntFunction<String> what) {
    super(null, null, false, false);
    this.lanes = lanes;
    this.what = what;
  }

  /** One about a register that nothing wrote. */
  public static Doubt ofRegister(String what) {
    Doubt doubt = new Doubt(0, lane -> what);
    doubt.isOfRegister = true;
    return doubt;
  }

  /** One about a register that the load at an address has yet to fill. */
  public static Doubt ofLoad(String what, long address) {
    Doubt doubt = new Doubt(0, lane -> what);
    doubt.load = address;
    return doubt;
  }

  public boolean isOfRegister() {
    return isOfRegister;
  }

  public long lanes() {
    return lanes;
  }

  /** The fault to report, in this lane if it is one of them. */
  public KernelFault asFault(int lane) {
    if (lanes == 0) {
      KernelFault fault = new KernelFault(what.apply(0));
      return load == 0 ? fault : fault.naming("That load is", load);
    }
    int chosen = lane >= 0 && (lanes >>> lane & 1) != 0 ? lane : Long.numberOfTrailingZeros(lanes);
    return new KernelFault(what.apply(chosen), chosen);
  }
}

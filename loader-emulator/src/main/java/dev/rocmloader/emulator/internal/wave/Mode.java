package dev.rocmloader.emulator.internal.wave;

/** The bits of the MODE register, above rounding in bits 0 to 3 and subnormals in 4 to 7. */
public final class Mode {
  /** The modifier clamp makes 0 of NaN. */
  public static final int CLAMPS_NAN = 1 << 8;

  public static final int IEEE = 1 << 9;

  /** FP16_OVFL: a result that is too large for 16 or 8 bits becomes the largest number. */
  public static final int SATURATES = 1 << 23;

  /** Those that the emulator obeys, and two that mean nothing to a kernel without a debugger. */
  public static final int KNOWN = 0xfff | SATURATES;

  private Mode() {}
}

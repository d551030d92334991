package dev.rocmloader.emulator.internal.wave;

/** Room for a value in each lane, so that no instruction allocates. A thread's waves share it. */
public final class Temporaries {
  public final long[][] sources = new long[3][Wave.MOST_LANES];
  public final long[][] results = new long[2][Wave.MOST_LANES];
  public final long[] flags = new long[Wave.MOST_LANES];
  public final long[] addresses = new long[Wave.MOST_LANES];

  /** A stand-in for a register that a load or store only partly uses. */
  public final int[][] part = new int[1][Wave.MOST_LANES];

  public final int[][] permuted = new int[2][Wave.MOST_LANES];

  /** How many routes the thread has run. */
  public int routes;

  private double[][] sums = {};
  private final double[][] factors = new double[4][0];

  /** Six arrays for the largest result of a matrix product, which has 32 elements in each lane. */
  public double[][] sums() {
    if (sums.length == 0) {
      sums = new double[6][32 * Wave.MOST_LANES];
    }
    return sums;
  }

  /** One of four, each for at least so many elements of a matrix. */
  public double[] factor(int which, int length) {
    if (factors[which].length < length) {
      factors[which] = new double[length];
    }
    return factors[which];
  }
}

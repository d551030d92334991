package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.wave.Wave;

/**
 * Reads A or B of a matrix product from a wave's registers.
 *
 * @param negated bit 0 for the even items, and bit 1 for the odd ones
 * @param lanes which lane each one takes its items from
 * @param order where in its line an item is
 */
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
record MatrixFactor(int register, Coding coding, int negated, int[] lanes, Order order) {
  /** The ways in which the items of a line are spread over groups of lanes. */
  enum Order {
    /** Each group has one run of them. */
    RUNS,
    /** Each group has a run in either half of the line. */
    HALVES,
    /** The upper 32 lanes have what follows the lower lanes' runs. */
    UPPER_LANES_BETWEEN;

    int place(int group, int item, int items, int depth) {
      return switch (this) {
        case RUNS -> group * items + item;
        case HALVES -> item / (items / 2) * depth / 2 + group * items / 2 + item % (items / 2);
        case UPPER_LANES_BETWEEN -> (group % 2 * 2 + group / 2) * items + item;
      };
    }
  }

  /** Takes 0 for A or 1 for B. Unless it {@code weighs}, the weights are not set. */
  Products.Lines read(Wave wave, int[][] places, int which, boolean weighs) {
    int length = places.length * places[0].length;
    double[] values = wave.temporaries.factor(2 * which, length);
    double[] weights = wave.temporaries.factor(2 * which + 1, length);
    for (int item = 0; item < places.length; item++) {
      read(wave, item, places[item], values);
    }
    if (weighs) {
      weigh(values, length, weights);
    }
    return new Products.Lines(values, weights);
  }

  private void read(Wave wave, int item, int[] places, double[] values) {
    int bits = coding.bits();
    int shift = item * bits % Integer.SIZE;
    int[] low = wave.read(register + item * bits / Integer.SIZE);
    int[] high =
        shift + bits > Integer.SIZE ? wave.read(register + item * bits / Integer.SIZE + 1) : low;
    double sign = Wave.has(negated, item % 2) ? -1 : 1;
    for (int i = 0; i < places.length; i++) {
      int lane = lanes[i];
      long pair = (long) high[lane] << 32 | Integer.toUnsignedLong(low[lane]);
      values[places[i]] = sign * coding.value(pair >>> shift & -1L >>> -bits);
    }
  }

  private void weigh(double[] values, int length, double[] weights) {
    for (int i = 0; i < length; i++) {
      weights[i] = coding.weight(values[i]);
    }
  }

  /**
   * A sparse A has two of every four elements. Two bits for each say where it is among those four.
   *
   * @param set which of the sets of such bits in the register counts
   */
  Products.Lines readSparse(Wave wave, MatrixLayout layout, int indices, int set) {
    int side = layout.side();
    int items = Math.max(layout.inputs() / 2, Integer.SIZE / coding.bits());
    double[] values = new double[layout.depth() * side];
    for (int lane = 0; lane < side * layout.depth() / (2 * items); lane++) {
      int bits = wave.vector(indices)[lane] >>> (2 * items * set % Integer.SIZE);
      for (int item = 0; item < items; item++) {
        int k = 2 * items * (lane / side) + item / 2 * 4 + (bits >> (2 * item) & 3);
        values[lane % side * layout.depth() + k] += item(wave, lane, item);
      }
    }
    return new Products.Lines(values, values);
  }

  private double item(Wave wave, int lane, int item) {
    double value =
        coding.value(LaneBits.of(wave, register, lane, item * coding.bits(), coding.bits()));
    return Wave.has(negated, item % 2) ? -value : value;
  }
}

package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.chips.Generation;

/**
 * Where the elements of a matrix product are in a wave. The result has blocks of side x side
 * elements, each a product of its own. A lane's <em>items</em> are its elements, in the order of
 * its registers and their parts.
 *
 * <p>Both factors lie alike. Consecutive lanes have the rows of A, or the columns of B, block after
 * block. If lanes are left over, they have the following items of the same rows.
 *
 * @param depth the columns of A, and the rows of B
 * @param inputs a lane's items of each factor
 * @param rows for each item of the result and each lane, its line of A
 * @param columns the same for its column of B
 */
@SuppressWarnings("ArrayRecordComponent") // Layouts are never compared.
record MatrixLayout(int side, int depth, int blocks, int inputs, int[] rows, int[] columns) {
  private interface Row {
    int of(int item, int lane);
  }

  private static final int WMMA_SIDE = 16;

  /** CDNA's. A lane has runs of four rows, or single rows of doubles. */
  static MatrixLayout mfma(int side, int depth, int blocks, boolean doubles) {
    int run = doubles ? 1 : 4;
    int groups = 64 / side;
    Row row =
        doubles && blocks > 1
            ? (item, lane) -> lane / side % blocks * side + lane / (side * blocks)
            : (item, lane) -> (item / run * groups + lane / side) * run + item % run;
    return of(side, depth, blocks, side * depth * blocks / 64, side * side * blocks / 64, 64, row);
  }

  /** RDNA's, for factors of so many bits. */
  static MatrixLayout wmma(Generation generation, int lanes, int depth, int bits) {
    int groups = lanes / WMMA_SIDE;
    int items = WMMA_SIDE / groups;
    if (generation == Generation.RDNA3) {
      // Each 16 lanes must have a copy of both factors, and compute their rows from that.
      Row row = (item, lane) -> lane / WMMA_SIDE * (WMMA_SIDE + 1) + item * groups;
      return of(WMMA_SIDE, depth, groups, depth, items, lanes, row);
    }
    // The upper 32 lanes have what would be the upper half of the lower lanes' items.
    Row row = (item, lane) -> lane / WMMA_SIDE % 2 * 8 + lane / 32 * 4 + item;
    int inputs = Math.max(depth / groups, Integer.SIZE / bits);
    return of(WMMA_SIDE, depth, 1, inputs, items, lanes, row);
  }

  private static MatrixLayout of(
      int side, int depth, int blocks, int inputs, int items, int lanes, Row row) {
    int[] rows = new int[items * lanes];
    int[] columns = new int[rows.length];
    for (int at = 0; at < rows.length; at++) {
      int line = row.of(at / lanes, at % lanes);
      rows[at] = line;
      columns[at] = (line & -side) | (at & (side - 1));
    }
    return new MatrixLayout(side, depth, blocks, inputs, rows, columns);
  }
}

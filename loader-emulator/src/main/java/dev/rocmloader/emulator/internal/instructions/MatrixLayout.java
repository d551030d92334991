package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.chips.Generation;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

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
 * @param rows for each item of the result and each lane, where its line of A starts among {@link
 *     Products.Lines}
 * @param columns the same for its column of B
 * @param tilePlaces the same for its place in a {@link MatrixTile}
 * @param places those that have been asked for
 */
@SuppressWarnings("ArrayRecordComponent") // Layouts are never compared.
record MatrixLayout(
    int side,
    int depth,
    int blocks,
    int inputs,
    int[] rows,
    int[] columns,
    int[] tilePlaces,
    Map<MatrixFactor.Order, int[][]> places) {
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
    int[] tilePlaces = new int[rows.length];
    for (int at = 0; at < rows.length; at++) {
      int line = row.of(at / lanes, at % lanes);
      rows[at] = line * depth;
      columns[at] = ((line & -side) | (at & (side - 1))) * depth;
      tilePlaces[at] = line % side + (side + 1) * ((at - line) & (side - 1));
    }
    return new MatrixLayout(
        side, depth, blocks, inputs, rows, columns, tilePlaces, new ConcurrentHashMap<>());
  }

  /** For each item of a factor, and each lane that has it, its place among the lines. */
  int[][] places(MatrixFactor.Order order) {
    return places.computeIfAbsent(order, this::findPlaces);
  }

  private int[][] findPlaces(MatrixFactor.Order order) {
    int lines = side * blocks;
    int[][] found = new int[inputs][depth / inputs * lines];
    for (int item = 0; item < inputs; item++) {
      for (int lane = 0; lane < found[item].length; lane++) {
        found[item][lane] = lane % lines * depth + order.place(lane / lines, item, inputs, depth);
      }
    }
    return found;
  }
}

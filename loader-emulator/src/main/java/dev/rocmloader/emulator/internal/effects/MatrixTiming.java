package dev.rocmloader.emulator.internal.effects;

import dev.rocmloader.emulator.internal.chips.Generation;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How long a matrix product takes, which hardware does not wait for by itself. The figures are
 * those of LLVM's hazard recogniser, and the smaller one where they depend on more than the name.
 *
 * @param passes how long it keeps the next product from starting
 * @param states how many instructions must lie between it and a reader of its result
 */
public record MatrixTiming(int passes, int states) {
  private static final Pattern SIDE = Pattern.compile("_(4|16|32)x");

  static MatrixTiming of(String name, Generation generation) {
    Matcher shape = SIDE.matcher(name);
    if (!generation.isCdna() || !shape.find()) {
      return new MatrixTiming(1, 1);
    }
    int side = Integer.parseInt(shape.group(1));
    if (name.contains("f64")) {
      return side == 4 ? new MatrixTiming(4, 6) : new MatrixTiming(8, 11);
    }
    boolean newer = generation == Generation.CDNA3 || generation == Generation.CDNA4;
    boolean ofFloats = name.matches(".*[0-9b]_?f32");
    int passes = side / (newer && side > 4 && !ofFloats && !name.matches(".*_\\d+b_.*") ? 4 : 2);
    return new MatrixTiming(
        passes, passes + (generation == Generation.CDNA1 || (newer && ofFloats) ? 2 : 3));
  }
}

package dev.rocmloader.emulator.internal.inspection;

import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A comparison of a mask with the active lanes, which came out unequal. HIP's *_sync functions make
 * one, and then trap with no message.
 */
record MaskComparison(long mask, long active) {
  /** Null if the operands look like something else. */
  static @Nullable MaskComparison of(Wave wave, List<Operand> operands, boolean wide) {
    long exec = wave.exec();
    for (int i = 0; i < 2 && exec != 0; i++) {
      Operand lanes = operands.get(i);
      if (lanes.kind() == Operand.Kind.SCALAR
          && (wide || lanes.register() == Wave.EXEC)
          && wave.mask(lanes.register()) == exec) {
        long mask = valueOf(wave, operands.get(1 - i), wide) & wave.allLanes();
        return mask == exec ? null : new MaskComparison(mask, exec);
      }
    }
    return null;
  }

  private static long valueOf(Wave wave, Operand operand, boolean wide) {
    if (!operand.isVector()) {
      return new Scalar(operand, wide ? Type.U64 : Type.U32).raw(wave);
    }
    int lane = Long.numberOfTrailingZeros(wave.exec());
    return Integer.toUnsignedLong(wave.vector(operand.register())[lane])
        | (long) wave.vector(operand.register() + 1)[lane] << 32;
  }

  String describe() {
    return "trapped, as a *_sync function does when its mask %s: the mask was 0x%x, and the active lanes were 0x%x"
        .formatted(
            (active & ~mask) != 0 ? "lacks an active lane" : "has a lane that is not active",
            mask,
            active);
  }
}

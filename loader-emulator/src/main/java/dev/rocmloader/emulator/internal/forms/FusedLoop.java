package dev.rocmloader.emulator.internal.forms;

import static dev.rocmloader.emulator.internal.operands.Nans.settled;
import static dev.rocmloader.emulator.internal.operands.Type.real;

import dev.rocmloader.emulator.internal.forms.LaneFunction.Float1;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Float2;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Float3;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int1;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int2;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Pure;
import dev.rocmloader.emulator.internal.operands.Reading;
import dev.rocmloader.emulator.internal.operands.Result;
import dev.rocmloader.emulator.internal.operands.Result.Place;
import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.operands.Writing;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Reads, computes and writes in one pass over the lanes. This class is only a pattern: {@link
 * HotShapes} loads a copy of it for each shape. In a copy the shape is a constant, so the JIT
 * inlines the function and the conversions, and drops every branch that the shape does not take.
 */
final class FusedLoop extends LaneLoop {
  private static final FormShape SHAPE = shape();
  private static final long[] BITS = Reading.Plain.laneBits();
  private static final int MODE = SHAPE.mode();
  private static final Pure FUNCTION = SHAPE.function();
  private static final @Nullable Int3 FLAG = SHAPE.flag();
  private static final boolean CARRIES = LaneMeaning.CARRY.equals(FLAG);
  private static final Writing RESULT = SHAPE.writing();
  private static final boolean TO_MASK = SHAPE.place() == Place.MASK;
  private static final boolean TO_PAIR = SHAPE.place() == Place.VECTOR_PAIR;

  private static final boolean GAPS = SHAPE.gaps();
  private static final int ARITY = SHAPE.readings().size();
  private static final Reading A = reading(0);
  private static final Reading B = reading(1);
  private static final Reading C = reading(2);
  private static final int A_WORDS = A.words();
  private static final int B_WORDS = B.words();
  private static final int C_WORDS = C.words();

  FusedLoop() {
    super(MODE);
  }

  private static FormShape shape() {
    try {
      return MethodHandles.classData(
          MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, FormShape.class);
    } catch (IllegalAccessException e) {
      throw new AssertionError(e);
    }
  }

  private static Reading reading(int position) {
    return position < ARITY ? SHAPE.readings().get(position) : Reading.Plain.UNIFORM;
  }

  @Override
  void run(Wave wave, Source[] sources, Result target, Result flags, long lanes) {
    int[] none = Wave.NO_LANES;
    int[] aLow = A_WORDS > 0 ? sources[0].word(wave, 0) : none;
    int[] bLow = B_WORDS > 0 ? sources[1].word(wave, 0) : none;
    int[] cLow = C_WORDS > 0 ? sources[2].word(wave, 0) : none;
    int[] aHigh = A_WORDS > 1 ? sources[0].word(wave, 1) : none;
    int[] bHigh = B_WORDS > 1 ? sources[1].word(wave, 1) : none;
    int[] cHigh = C_WORDS > 1 ? sources[2].word(wave, 1) : none;
    long aUniform = A_WORDS == 0 ? sources[0].uniform(wave) : 0;
    long bUniform = B_WORDS == 0 && ARITY > 1 ? sources[1].uniform(wave) : 0;
    long cUniform = C_WORDS == 0 && ARITY > 2 ? sources[2].uniform(wave) : 0;
    int[] low = TO_MASK ? none : target.word(wave, 0);
    int[] high = TO_PAIR ? target.word(wave, 1) : none;

    long mask = 0;
    long flagged = 0;
    long left = lanes;
    for (int n = 0, count = Long.bitCount(lanes); n < count; n++) {
      int i = GAPS ? Long.numberOfTrailingZeros(left) : n;
      left &= left - 1;
      long a = A.value(aLow, aHigh, aUniform, i, MODE);
      long b = B.value(bLow, bHigh, bUniform, i, MODE);
      long c = C.value(cLow, cHigh, cUniform, i, MODE);
      // A shared method for this would have a shared profile, for which the JIT may not inline it.
      long value;
      if (FUNCTION instanceof Int1 function) {
        value = function.apply(a);
      } else if (FUNCTION instanceof Int2 function) {
        value = function.apply(a, b);
      } else if (FUNCTION instanceof Int3 function) {
        value = function.apply(a, b, c);
      } else if (FUNCTION instanceof Float1 function) {
        value = settled(function.apply(real(a)), a, a, a);
      } else if (FUNCTION instanceof Float2 function) {
        value = settled(function.apply(real(a), real(b)), a, b, b);
      } else {
        value = settled(((Float3) FUNCTION).apply(real(a), real(b), real(c)), a, b, c);
      }
      long bits = RESULT.bits(value, low, i, MODE);
      if (TO_MASK) {
        mask |= -bits & BITS[i];
      } else {
        low[i] = (int) bits;
      }
      if (TO_PAIR) {
        high[i] = (int) (bits >> Integer.SIZE);
      }
      if (FLAG != null) {
        flagged |= -FLAG.apply(CARRIES ? value : a, b, c) & BITS[i];
      }
    }
    if (TO_MASK) {
      target.writeScalar(wave, mask);
    }
    if (FLAG != null) {
      flags.writeScalar(wave, flagged);
    }
  }
}

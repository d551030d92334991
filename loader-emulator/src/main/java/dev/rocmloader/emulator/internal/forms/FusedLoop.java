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
import dev.rocmloader.emulator.internal.operands.Result.Place;
import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.operands.Writing;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads, computes and writes in one pass over the lanes. This class is only a pattern: {@link
 * HotShapes} loads a copy of it for each shape. In a copy the shape is a constant, so the JIT
 * inlines the function and the conversions, and drops every branch that the shape does not take.
 */
final class FusedLoop extends LaneLoop {
  private static final FormShape SHAPE = HotShapes.shapeOf(MethodHandles.lookup(), FormShape.class);
  private static final long[] BITS = Reading.Plain.laneBits();
  private static final int MODE = SHAPE.mode();
  private static final Pure FUNCTION = SHAPE.function();

  // One of these is the function. The first compiler would test its type for each lane.
  private static final @Nullable Int1 INT1 = FUNCTION instanceof Int1 it ? it : null;
  private static final @Nullable Int2 INT2 = FUNCTION instanceof Int2 it ? it : null;
  private static final @Nullable Int3 INT3 = FUNCTION instanceof Int3 it ? it : null;
  private static final @Nullable Float1 FLOAT1 = FUNCTION instanceof Float1 it ? it : null;
  private static final @Nullable Float2 FLOAT2 = FUNCTION instanceof Float2 it ? it : null;
  private static final @Nullable Float3 FLOAT3 = FUNCTION instanceof Float3 it ? it : null;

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
  private static final boolean A_VARIES = A != Reading.Plain.UNIFORM;
  private static final boolean B_VARIES = B != Reading.Plain.UNIFORM;
  private static final boolean C_VARIES = C != Reading.Plain.UNIFORM;
  private static final boolean CONVERTS = RESULT != Writing.Plain.SAME;
  private static final boolean PERMUTES = SHAPE.permutes();
  private static final boolean COPIES =
      FUNCTION.equals(LaneMeaning.COPY)
          && (A == Reading.Plain.UNSIGNED || A == Reading.Plain.UNIFORM)
          && !CONVERTS
          && SHAPE.place() == Place.VECTOR
          && !GAPS;

  FusedLoop() {
    super(MODE);
  }

  private static Reading reading(int position) {
    return position < ARITY ? SHAPE.readings().get(position) : Reading.Plain.UNIFORM;
  }

  @Override
  void run(Wave wave, LaneOperation operation, long lanes) {
    Source[] sources = operation.sources;
    int[] none = Wave.NO_LANES;
    int[] aLow =
        A_WORDS < 1 ? none : PERMUTES ? sources[0].word(wave, 0) : wave.vector(operation.aRegister);
    int[] aHigh =
        A_WORDS < 2
            ? none
            : PERMUTES ? sources[0].word(wave, 1) : wave.vector(operation.aRegister + 1);
    int[] bLow = B_WORDS > 0 ? wave.vector(operation.bRegister) : none;
    int[] cLow = C_WORDS > 0 ? wave.vector(operation.cRegister) : none;
    int[] bHigh = B_WORDS > 1 ? wave.vector(operation.bRegister + 1) : none;
    int[] cHigh = C_WORDS > 1 ? wave.vector(operation.cRegister + 1) : none;
    long aUniform = A_WORDS == 0 ? sources[0].uniform(wave) : 0;
    long bUniform = B_WORDS == 0 && ARITY > 1 ? sources[1].uniform(wave) : 0;
    long cUniform = C_WORDS == 0 && ARITY > 2 ? sources[2].uniform(wave) : 0;
    int[] low = TO_MASK ? none : wave.vector(operation.targetRegister);
    int[] high = TO_PAIR ? wave.vector(operation.targetRegister + 1) : none;
    if (COPIES && A_WORDS == 0) {
      Arrays.fill(low, 0, Long.bitCount(lanes), (int) aUniform);
      return;
    } else if (COPIES) {
      System.arraycopy(aLow, 0, low, 0, Long.bitCount(lanes));
      return;
    }
    long mask = 0;
    long flagged = 0;
    long left = lanes;
    for (int n = 0, count = Long.bitCount(lanes); n < count; n++) {
      int i = GAPS ? Long.numberOfTrailingZeros(left) : n;
      left &= left - 1;
      long a = A_VARIES ? A.value(aLow, aHigh, aUniform, i, MODE) : aUniform;
      long b = B_VARIES ? B.value(bLow, bHigh, bUniform, i, MODE) : bUniform;
      long c = C_VARIES ? C.value(cLow, cHigh, cUniform, i, MODE) : cUniform;
      // A shared method for this would have a shared profile, for which the JIT may not inline it.
      long value;
      if (INT1 != null) {
        value = INT1.apply(a);
      } else if (INT2 != null) {
        value = INT2.apply(a, b);
      } else if (INT3 != null) {
        value = INT3.apply(a, b, c);
      } else if (FLOAT1 != null) {
        value = settled(FLOAT1.apply(real(a)), a, a, a);
      } else if (FLOAT2 != null) {
        value = settled(FLOAT2.apply(real(a), real(b)), a, b, b);
      } else {
        value = FLOAT3 == null ? 0 : settled(FLOAT3.apply(real(a), real(b), real(c)), a, b, c);
      }
      long bits = CONVERTS ? RESULT.bits(value, low, i, MODE) : value;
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
      operation.target.writeScalar(wave, mask);
    }
    if (FLAG != null) {
      operation.flagTarget.writeScalar(wave, flagged);
    }
  }
}

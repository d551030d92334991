package dev.rocmloader.emulator.internal.forms;

import static dev.rocmloader.emulator.internal.forms.Influence.FACTOR;
import static dev.rocmloader.emulator.internal.forms.Influence.ORDERLY;
import static dev.rocmloader.emulator.internal.forms.Influence.TERM;
import static dev.rocmloader.emulator.internal.lanes.LanePattern.UNIFORM;
import static dev.rocmloader.emulator.internal.operands.Nans.settled;
import static dev.rocmloader.emulator.internal.operands.Type.real;

import dev.rocmloader.emulator.internal.forms.KnownResults.Answer;
import dev.rocmloader.emulator.internal.forms.KnownResults.Question;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Float1;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Float2;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Float3;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int1;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int2;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Pure;
import dev.rocmloader.emulator.internal.jit.Template;
import dev.rocmloader.emulator.internal.lanes.LanePattern;
import dev.rocmloader.emulator.internal.operands.Reading;
import dev.rocmloader.emulator.internal.operands.Result.Place;
import dev.rocmloader.emulator.internal.operands.Writing;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Reads, computes and writes in one pass over the lanes, or for the first lane alone if the pattern
 * of the others is known. This class is only a template: {@link HotShapes} loads a copy of it for
 * each shape. In a copy the shape is a constant, so the JIT inlines the function and the
 * conversions, and drops every branch that the shape does not take. Methods that the copies shared
 * would have one profile, for which the JIT may not inline them.
 */
final class FusedLoop extends LaneLoop {
  private static final FormShape SHAPE = Template.shapeOf(MethodHandles.lookup(), FormShape.class);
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
  private static final boolean OF_FLOATS = FLOAT1 != null || FLOAT2 != null || FLOAT3 != null;

  private static final @Nullable Int3 FLAG = SHAPE.flag();
  private static final boolean CARRIES = LaneMeaning.CARRY.equals(FLAG);
  private static final Writing RESULT = SHAPE.writing();
  private static final boolean CONVERTS = RESULT != Writing.Plain.SAME;
  private static final boolean TO_FLOAT = OF_FLOATS && RESULT == Writing.Plain.FLOAT;
  private static final boolean TO_MASK = SHAPE.place() == Place.MASK;
  private static final boolean TO_PAIR = SHAPE.place() == Place.VECTOR_PAIR;
  private static final boolean KEEPS = RESULT.keepsBits();
  private static final boolean GAPS = SHAPE.gaps();
  private static final boolean PERMUTES = SHAPE.permutes();
  private static final boolean PREDICTS = SHAPE.isPredictable();
  private static final int ARITY = SHAPE.inputs().size();

  private static final Reading A = SHAPE.input(0).reading();
  private static final Reading B = SHAPE.input(1).reading();
  private static final Reading C = SHAPE.input(2).reading();
  private static final boolean A_VECTOR = SHAPE.input(0).isVector();
  private static final boolean B_VECTOR = SHAPE.input(1).isVector();
  private static final boolean C_VECTOR = SHAPE.input(2).isVector();
  private static final boolean A_WIDE = A.words() > 1;
  private static final boolean B_WIDE = B.words() > 1;
  private static final boolean C_WIDE = C.words() > 1;
  private static final Influence OF_A = SHAPE.influence(0);
  private static final Influence OF_B = SHAPE.influence(1);
  private static final Influence OF_C = SHAPE.influence(2);

  private static final boolean COPIES =
      FUNCTION.equals(LaneMeaning.COPY)
          && A == Reading.Plain.UNSIGNED
          && A_VECTOR
          && !CONVERTS
          && SHAPE.place() == Place.VECTOR
          && !GAPS;

  FusedLoop() {
    super(MODE);
  }

  @Override
  void run(Wave wave, LaneOperands operands, long lanes) {
    long a = A_VECTOR ? 0 : operands.scalarA(wave, A_WIDE);
    long b = B_VECTOR || ARITY < 2 ? 0 : operands.scalarB(wave, B_WIDE);
    long c = C_VECTOR || ARITY < 3 ? 0 : operands.scalarC(wave, C_WIDE);
    boolean known =
        PREDICTS
            && lanes != 0
            && (!A_VECTOR || wave.knows(operands.a(), A_WIDE, lanes))
            && (!B_VECTOR || wave.knows(operands.b(), B_WIDE, lanes))
            && (!C_VECTOR || wave.knows(operands.c(), C_WIDE, lanes));
    if (!known || !predict(wave, operands, lanes, a, b, c)) {
      compute(wave, operands, lanes, a, b, c);
    }
  }

  /** Takes the bits of the scalar sources, like the next. */
  private static void compute(
      Wave wave, LaneOperands operands, long lanes, long aBits, long bBits, long cBits) {
    int[] none = Wave.NO_LANES;
    int[] aLow = A_VECTOR ? firstSource(wave, operands, 0, lanes) : none;
    int[] aHigh = A_VECTOR && A_WIDE ? firstSource(wave, operands, 1, lanes) : none;
    int[] bLow = B_VECTOR ? wave.register(operands.b()).read(lanes) : none;
    int[] cLow = C_VECTOR ? wave.register(operands.c()).read(lanes) : none;
    int[] bHigh = B_VECTOR && B_WIDE ? wave.register(operands.b() + 1).read(lanes) : none;
    int[] cHigh = C_VECTOR && C_WIDE ? wave.register(operands.c() + 1).read(lanes) : none;
    if (KEEPS) {
      wave.register(operands.target()).read(lanes);
    }
    int[] low = TO_MASK ? none : wave.register(operands.target()).overwrite(lanes);
    int[] high = TO_PAIR ? wave.register(operands.target() + 1).overwrite(lanes) : none;
    int count = TO_MASK ? Wave.span(lanes) : Long.bitCount(lanes);
    if (COPIES) {
      System.arraycopy(aLow, 0, low, 0, count);
      return;
    }
    long mask = 0;
    long flagged = 0;
    long left = lanes;
    for (int n = 0; GAPS ? left != 0 : n < count; n++) {
      int i = GAPS ? Long.numberOfTrailingZeros(left) : n;
      left &= left - 1;
      long a = A.value(!A_VECTOR ? aBits : A_WIDE ? pair(aLow[i], aHigh[i]) : aLow[i], i, MODE);
      long b = B.value(!B_VECTOR ? bBits : B_WIDE ? pair(bLow[i], bHigh[i]) : bLow[i], i, MODE);
      long c = C.value(!C_VECTOR ? cBits : C_WIDE ? pair(cLow[i], cHigh[i]) : cLow[i], i, MODE);
      long bits = bits(a, b, c, KEEPS ? low[i] : 0);
      if (TO_MASK) {
        mask |= -bits & BITS[i];
      } else {
        low[i] = (int) bits;
      }
      if (TO_PAIR) {
        high[i] = (int) (bits >> Integer.SIZE);
      }
      if (FLAG != null) {
        flagged |= -flag(a, b, c) & BITS[i];
      }
    }
    if (TO_MASK) {
      wave.setMask(operands.target(), mask & lanes);
    }
    if (FLAG != null) {
      wave.setMask(operands.flag(), flagged);
    }
  }

  private static int[] firstSource(Wave wave, LaneOperands operands, int word, long lanes) {
    return PERMUTES
        ? operands.whole().sources[0].word(wave, word)
        : wave.register(operands.a() + word).read(lanes);
  }

  /** False, with nothing done, if the pattern of the result is not known. */
  private boolean predict(
      Wave wave, LaneOperands operands, long lanes, long aBits, long bBits, long cBits) {
    long a = A_VECTOR ? wave.firstOf(operands.a(), A_WIDE) : aBits;
    long b = B_VECTOR ? wave.firstOf(operands.b(), B_WIDE) : bBits;
    long c = C_VECTOR ? wave.firstOf(operands.c(), C_WIDE) : cBits;
    LanePattern pa = A_VECTOR ? wave.register(operands.a()).pattern() : UNIFORM;
    LanePattern pb = B_VECTOR ? wave.register(operands.b()).pattern() : UNIFORM;
    LanePattern pc = C_VECTOR ? wave.register(operands.c()).pattern() : UNIFORM;
    if (C == Reading.Plain.MASK_BIT) {
      c = (c & lanes) == lanes ? -1 : c & lanes;
    }
    boolean aVaries = A_VECTOR && !pa.isUniform();
    boolean bVaries = B_VECTOR && !pb.isUniform();
    boolean cVaries =
        C_VECTOR
            ? !pc.isUniform()
            : C == Reading.Plain.LANE || (C == Reading.Plain.MASK_BIT && c != 0 && c != -1);
    long bits = first(a, b, c);
    long mask = -bits;
    LanePattern pattern;
    if (aVaries) {
      pattern = bVaries || cVaries ? null : probe(OF_A, pa, a, bits, a, b, c, 1, 0, 0);
    } else if (bVaries) {
      pattern = cVaries ? null : probe(OF_B, pb, b, bits, a, b, c, 0, 1, 0);
    } else {
      pattern = cVaries ? probe(OF_C, pc, c, bits, a, b, c, 0, 0, 1) : UNIFORM;
    }
    if (pattern == null) {
      boolean linear =
          (!aVaries || OF_A == TERM || (OF_A == FACTOR && OF_B == FACTOR && !bVaries))
              && (!bVaries || OF_B == TERM || (OF_B == FACTOR && OF_A == FACTOR && !aVaries))
              && (!cVaries || OF_C == TERM);
      long x = linear && (OF_A == TERM || (OF_A == FACTOR && !bVaries)) ? 0 : a;
      long y = linear && (OF_B == TERM || (OF_B == FACTOR && !aVaries)) ? 0 : b;
      long z = linear && OF_C == TERM ? 0 : c;
      Answer answer =
          KnownResults.find(new Question(this, wave.size, pa, pb, pc, x, y, z), a, b, c);
      if (answer == null) {
        return false;
      }
      pattern = answer.pattern();
      mask = answer.mask();
    }
    if (TO_MASK) {
      wave.setMask(operands.target(), mask & lanes);
    } else if (pattern.fits((int) bits)) {
      wave.register(operands.target()).set((int) bits, pattern, lanes);
    } else {
      return false;
    }
    if (TO_PAIR) {
      wave.register(operands.target() + 1).set((int) (bits >> Integer.SIZE), UNIFORM, lanes);
    }
    if (FLAG != null) {
      long flag = flag(A.value(a, 0, MODE), B.value(b, 0, MODE), C.value(c, 0, MODE));
      wave.setMask(operands.flag(), -flag & lanes);
    }
    return true;
  }

  /**
   * Tries other values of the only source that varies, for which 1 is passed in the last three. It
   * gives null unless the result ignores that source, or varies just as it does.
   */
  private static @Nullable LanePattern probe(
      Influence influence,
      LanePattern pattern,
      long source,
      long result,
      long a,
      long b,
      long c,
      int inA,
      int inB,
      int inC) {
    if (influence == TERM) {
      return first(a + inA, b + inB, c + inC) == result + 1 ? pattern : null;
    } else if (influence != ORDERLY) {
      return null;
    }
    long range = pattern.varyingBits((int) source);
    long low = first(a & ~(inA * range), b & ~(inB * range), c & ~(inC * range));
    long high = first(a | inA * range, b | inB * range, c | inC * range);
    if (low == high) {
      return UNIFORM;
    }
    return !TO_MASK && (low ^ high) == range && (low & range) == 0 ? pattern : null;
  }

  /** The first lane's result, from the bits of its sources. */
  private static long first(long a, long b, long c) {
    return bits(A.value(a, 0, MODE), B.value(b, 0, MODE), C.value(c, 0, MODE), 0);
  }

  @Override
  int low(long a, long b, long c, int lane) {
    return (int) bits(A.value(a, lane, MODE), B.value(b, lane, MODE), C.value(c, lane, MODE), 0);
  }

  @Override
  long rest(long aBits, long bBits, long cBits, int lane) {
    long a = A.value(aBits, lane, MODE);
    long b = B.value(bBits, lane, MODE);
    long c = C.value(cBits, lane, MODE);
    return (TO_PAIR ? bits(a, b, c, 0) & -1L << Integer.SIZE : 0) | flag(a, b, c);
  }

  /** A lane's result, from the values of its sources. */
  private static long bits(long a, long b, long c, int old) {
    if (!OF_FLOATS) {
      long value = integer(a, b, c);
      return CONVERTS ? RESULT.bits(value, old, MODE) : value;
    }
    double result;
    if (FLOAT1 != null) {
      result = FLOAT1.apply(real(a));
    } else if (FLOAT2 != null) {
      result = FLOAT2.apply(real(a), real(b));
    } else {
      result = FLOAT3 == null ? 0 : FLOAT3.apply(real(a), real(b), real(c));
    }
    // This way, the JIT never widens a function of floats to doubles.
    if (TO_FLOAT && !Float.isNaN((float) result)) {
      return Float.floatToRawIntBits((float) result);
    }
    return RESULT.bits(settled(result, a, ARITY > 1 ? b : a, ARITY > 2 ? c : a), old, MODE);
  }

  private static long integer(long a, long b, long c) {
    if (INT1 != null) {
      return INT1.apply(a);
    }
    return INT2 != null ? INT2.apply(a, b) : INT3 == null ? 0 : INT3.apply(a, b, c);
  }

  private static long flag(long a, long b, long c) {
    return FLAG == null ? 0 : FLAG.apply(CARRIES ? integer(a, b, c) : a, b, c);
  }

  private static long pair(int low, int high) {
    return (low & 0xffff_ffffL) | (long) high << Integer.SIZE;
  }
}

package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Pure;
import dev.rocmloader.emulator.internal.operands.Dpp;
import dev.rocmloader.emulator.internal.operands.Reading;
import dev.rocmloader.emulator.internal.operands.Result;
import dev.rocmloader.emulator.internal.operands.Result.Place;
import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A vector instruction with its operands. It reads, computes and writes in separate passes over the
 * lanes, which needs no preparation, until its shape is hot and has a {@link FusedLoop}.
 */
public final class LaneOperation implements Instruction {
  /** The lanes that it computes between two looks at its shape. */
  private static final int COUNTED_AT_ONCE = Math.min(2048, HotShapes.LANES);

  private static final HotShapes<FormShape, LaneLoop> LOOPS =
      new HotShapes<>(FusedLoop.class, LaneLoop.class);

  /** As one of many loops, it is not inlined in its callers, which would take the JIT seconds. */
  private static final LaneLoop IN_PASSES =
      new LaneLoop(-1) {
        @Override
        void run(Wave wave, LaneOperation operation, long lanes) {
          operation.runInPasses(wave, operation.lanes(wave));
        }
      };

  private final LaneFunction function;
  final Source[] sources;
  final Result target;

  // The registers of the sources and the result, which a fused loop needs in every call.
  final int aRegister;
  final int bRegister;
  final int cRegister;
  final int targetRegister;

  private @Nullable Dpp dpp;
  private @Nullable LaneFunction flag;
  Result flagTarget;

  /** The bits of the MODE register that say how its result is rounded. */
  private int rounding;

  private Type rounded = Type.F32;
  private @Nullable Directed directed;

  // Threads may race to set these, which changes only when the operation becomes fast.
  private int uncounted;
  private LaneLoop fused = IN_PASSES;
  private LaneLoop fusedWithGaps = IN_PASSES;

  public LaneOperation(LaneFunction function, Result target, Source... sources) {
    this.function = function;
    this.target = target;
    this.sources = sources;
    flagTarget = target;
    aRegister = sources[0].register;
    bRegister = sources[Math.min(1, sources.length - 1)].register;
    cRegister = sources[sources.length - 1].register;
    targetRegister = target.register;
  }

  /** Two operations, both of which read before either writes. */
  public static Instruction together(LaneOperation first, LaneOperation second) {
    boolean inOrder = !first.overwritesSourceOf(second);
    boolean separable = inOrder || !second.overwritesSourceOf(first);
    LaneOperation early = inOrder ? first : second;
    LaneOperation late = inOrder ? second : first;
    return wave -> {
      if (separable && wave.indexedOperands == 0) {
        early.execute(wave);
        late.execute(wave);
      } else {
        first.runWith(second, wave);
      }
    };
  }

  private boolean overwritesSourceOf(LaneOperation other) {
    for (Source source : other.sources) {
      if (target.overwrites(source)) {
        return true;
      }
    }
    return false;
  }

  private void runWith(LaneOperation other, Wave wave) {
    long[][] results = wave.temporaries.results;
    long lanes = lanes(wave);
    long otherLanes = other.lanes(wave);
    compute(wave, results[0], lanes);
    other.compute(wave, results[1], otherLanes);
    target.write(wave, results[0], lanes);
    other.target.write(wave, results[1], otherLanes);
  }

  void permute(Dpp permutation) {
    dpp = permutation;
    sources[0].permute(permutation);
  }

  /** Adds a second result, of one bit a lane. */
  void alsoWrite(LaneFunction bit, Result mask) {
    flag = mask.isDropped() ? null : bit;
    flagTarget = mask;
  }

  /** Obeys this type's rounding mode. Without an exact result, it runs only to nearest. */
  public void roundAs(Type type, @Nullable Directed exact) {
    rounding = 3 << type.modeShift();
    rounded = type;
    directed = exact;
  }

  @Override
  public void execute(Wave wave) {
    long lanes = dpp == null ? wave.exec() : lanes(wave);
    LaneLoop loop = Wave.hasNoGaps(lanes) ? fused : fusedWithGaps;
    (((loop.mode ^ wave.mode) | wave.indexedOperands) == 0 ? loop : IN_PASSES)
        .run(wave, this, lanes);
  }

  private long lanes(Wave wave) {
    return dpp == null ? target.lanes(wave) : target.lanes(wave) & dpp.writtenLanes(wave);
  }

  private void runInPasses(Wave wave, long lanes) {
    long[] result = wave.temporaries.results[0];
    compute(wave, result, lanes);
    target.write(wave, result, lanes);
    if (flag != null) {
      flagTarget.write(wave, wave.temporaries.flags, lanes);
    }
    uncounted += Wave.span(lanes);
    if (uncounted >= COUNTED_AT_ONCE) {
      count(wave.mode, !Wave.hasNoGaps(lanes), uncounted);
      uncounted = 0;
    }
  }

  /** Counts lanes as computed in a mode that it accepts. True if it is fused from now on. */
  boolean count(int mode, boolean gaps, int lanes) {
    if (!(function instanceof Pure pure)
        || (flag != null && !(flag instanceof Int3))
        || (mode & rounding) != 0
        || target.place() == Place.SCALAR) {
      return false;
    }
    List<Reading> readings = new ArrayList<>();
    for (Source source : sources) {
      readings.add(source.reading(mode));
    }
    FormShape shape =
        new FormShape(
            pure,
            (Int3) flag,
            readings,
            dpp != null,
            target.writing(mode),
            target.place(),
            mode,
            gaps);
    LaneLoop loop = LOOPS.count(shape, lanes, IN_PASSES);
    if (gaps) {
      fusedWithGaps = loop;
    } else {
      fused = loop;
    }
    return !loop.equals(IN_PASSES);
  }

  /** Computes inactive lanes too, which keeps the loops free of branches and does no harm. */
  private void compute(Wave wave, long[] result, long lanes) {
    int count = Wave.span(lanes);
    long[] a = sources[0].read(wave, count);
    long[] b = sources.length > 1 ? sources[1].read(wave, count) : a;
    long[] c = sources.length > 2 ? sources[2].read(wave, count) : a;
    function.run(wave, a, b, c, result, count);
    for (int i = 0; (wave.mode & rounding) != 0 && i < count; i++) {
      if (directed == null) {
        throw KernelFault.unknown("this operation in a rounding mode other than to nearest");
      }
      int mode = (wave.mode & rounding) >> rounded.modeShift();
      result[i] = directed.round(result[i], rounded, mode, a[i], b[i], c[i]);
    }
    if (flag != null) {
      flag.run(
          wave, flag.equals(LaneMeaning.CARRY) ? result : a, b, c, wave.temporaries.flags, count);
    }
  }
}

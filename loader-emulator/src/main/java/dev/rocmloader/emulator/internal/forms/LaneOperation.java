package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Pure;
import dev.rocmloader.emulator.internal.operands.Dpp;
import dev.rocmloader.emulator.internal.operands.Result;
import dev.rocmloader.emulator.internal.operands.Result.Place;
import dev.rocmloader.emulator.internal.operands.Source;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
        void run(Wave wave, LaneOperands operands, long lanes) {
          operands.whole().runInPasses(wave, operands.whole().lanes(wave));
        }
      };

  /** An operation that has had its loops for a while. */
  private record Fused(LaneLoop loop, LaneLoop withGaps, int mode, LaneOperands operands)
      implements Instruction {
    @Override
    public void execute(Wave wave) {
      long lanes = wave.exec();
      boolean fits = ((mode ^ wave.mode) | wave.indexedOperands) == 0;
      if (fits && loop != IN_PASSES && (loop == withGaps || Wave.hasNoGaps(lanes))) {
        loop.run(wave, operands, lanes);
      } else if (fits && withGaps != IN_PASSES) {
        withGaps.run(wave, operands, lanes);
      } else {
        operands.whole().execute(wave);
      }
    }
  }

  /** Two operations, of which the early one spoils no source of the late one. */
  private record Dual(Instruction early, Instruction late, Instruction atOnce)
      implements Instruction {
    @Override
    public void execute(Wave wave) {
      if (wave.indexedOperands == 0) {
        early.execute(wave);
        late.execute(wave);
      } else {
        atOnce.execute(wave);
      }
    }

    @Override
    public Instruction frozen() {
      return new Dual(early.frozen(), late.frozen(), atOnce);
    }
  }

  private final LaneFunction function;
  final Source[] sources;
  private final Result target;

  private LaneOperands operands;

  private List<Influence> influences = List.of();

  private @Nullable Dpp dpp;
  private @Nullable LaneFunction flag;
  private Result flagTarget;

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
    operands = LaneOperands.of(this, target.register, -1);
  }

  /** Two operations, both of which read before either writes. */
  public static Instruction together(LaneOperation first, LaneOperation second) {
    boolean inOrder = !first.overwritesSourceOf(second);
    boolean separable = inOrder || !second.overwritesSourceOf(first);
    Instruction atOnce = wave -> first.runWith(second, wave);
    return separable
        ? new Dual(inOrder ? first : second, inOrder ? second : first, atOnce)
        : atOnce;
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

  /** Says what its first sources do to its result. */
  void dependOn(List<Influence> each) {
    influences = each;
  }

  void permute(Dpp permutation) {
    dpp = permutation;
    sources[0].permute(permutation);
  }

  /** Adds a second result, of one bit a lane. */
  void alsoWrite(LaneFunction bit, Result mask) {
    flag = mask.isDropped() ? null : bit;
    flagTarget = mask;
    operands = LaneOperands.of(this, target.register, mask.register);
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
        .run(wave, operands, lanes);
  }

  @Override
  public Instruction frozen() {
    LaneLoop loop = fused;
    LaneLoop withGaps = fusedWithGaps;
    int mode = Math.max(loop.mode, withGaps.mode);
    return dpp != null || mode < 0
        ? this
        : new Fused(
            loop.mode == mode ? loop : IN_PASSES,
            withGaps.mode == mode ? withGaps : IN_PASSES,
            mode,
            operands);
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
        || target.place() == Place.SCALAR
        || target.isDropped()) {
      return false;
    }
    List<FormShape.Input> inputs = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      if (!sources[i].isPlain()) {
        return false;
      }
      Influence influence = i < influences.size() ? influences.get(i) : Influence.ANY;
      inputs.add(new FormShape.Input(sources[i].reading(mode), sources[i].isVector(), influence));
    }

    FormShape shape =
        new FormShape(
            pure,
            (Int3) flag,
            inputs,
            dpp != null,
            target.writing(mode),
            target.place(),
            mode,
            gaps && target.place() != Place.MASK);
    LaneLoop loop = Objects.requireNonNullElse(LOOPS.count(shape, lanes), IN_PASSES);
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

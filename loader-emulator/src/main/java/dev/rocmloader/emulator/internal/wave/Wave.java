package dev.rocmloader.emulator.internal.wave;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.lanes.LanePattern;
import dev.rocmloader.emulator.internal.lanes.VectorRegister;
import dev.rocmloader.emulator.internal.memory.FlatMemory;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.Lds;
import dev.rocmloader.emulator.internal.memory.ScratchMemory;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The registers of one wave, and the memory that it sees. */
public final class Wave {
  public static final int MOST_LANES = 64;

  /** Stands for a vector register that is not read. */
  @SuppressWarnings("MutablePublicArray") // It is empty.
  public static final int[] NO_LANES = {};

  // Where the named scalar registers are kept.
  public static final int FLAT_SCRATCH = 102;
  public static final int VCC = 106;
  public static final int TTMP = 108;
  public static final int M0 = 124;
  public static final int EXEC = 126;

  /** The accumulator registers follow the vector ones. */
  public static final int FIRST_ACCUMULATOR = 256;

  /** Eight more that no kernel names, for instructions that are made of others. */
  public static final int FIRST_SPARE = 2 * FIRST_ACCUMULATOR;

  private static final int MOST_VECTORS = FIRST_SPARE + 8;

  /** What a turn is charged for looking at memory that another wave may be about to write. */
  private static final int COST_OF_POLLING = 500;

  /** Why a wave is or is not running. */
  public enum State {
    RUNNING,
    AT_BARRIER,
    ENDED
  }

  public final int size;
  public final GlobalMemory global;
  public final Lds lds;
  public final ScratchMemory scratch;
  public final FlatMemory flat;
  public final Temporaries temporaries;

  public final int[] scalars = new int[EXEC + 2];
  public boolean scc;

  /** Its number in the block. */
  public int index;

  public long pc;
  public State state = State.RUNNING;

  /** See {@link Mode}. */
  public int mode;

  /** A bit for each source, and bit 3 for the result, whose register is offset by M0. */
  public int indexedOperands;

  /** How many barriers it has arrived at. */
  public long arrivals;

  /** The round of the grid's barrier that it waits for, or 0. */
  public long gridRound;

  /** How many more instructions it may run before the next wave has a turn. */
  public int turn;

  /** Among instructions that run as one, the step that it has reached. */
  public int step;

  /** Whether it has, in this turn, looked at memory in a way that shows what others write. */
  public boolean polling;

  public @Nullable LastWords lastWords;

  /** Says what a trap without a message probably means, or is null. */
  public @Nullable Supplier<String> causeOfTrap;

  /** It grows as they are used, since many waves are short and need only a few. */
  private @Nullable VectorRegister[] vectors = new VectorRegister[16];

  private final long allLanes;

  /** What a vector register holds until it is written. */
  private int filler;

  /** One whose registers start as zeros, with no checks. */
  public Wave(int size, GlobalMemory global, Lds lds, int scratchSize, Temporaries temporaries) {
    this(size, global, lds, new ScratchMemory(size, scratchSize, null), temporaries);
  }

  public Wave(
      int size, GlobalMemory global, Lds lds, ScratchMemory scratch, Temporaries temporaries) {
    this.size = size;
    allLanes = -1L >>> (Long.SIZE - size);
    this.global = global;
    this.lds = lds;
    this.temporaries = temporaries;
    this.scratch = scratch;
    flat = new FlatMemory(global, lds, scratch);
  }

  /** A wave that would go on as this one does, with another LDS. */
  public Wave copy(Lds otherLds) {
    Wave copy = new Wave(size, global, otherLds, scratch.twin(), temporaries);
    System.arraycopy(scalars, 0, copy.scalars, 0, scalars.length);
    copy.vectors = new VectorRegister[vectors.length];
    for (int i = 0; i < vectors.length; i++) {
      if (vectors[i] != null) {
        copy.register(i).assign(read(i), allLanes);
      }
    }

    copy.filler = filler;
    copy.scc = scc;
    copy.index = index;
    copy.pc = pc;
    copy.mode = mode;
    copy.arrivals = arrivals;
    copy.gridRound = gridRound;
    copy.indexedOperands = indexedOperands;
    return copy;
  }

  /** Scalar registers of which the general ones hold garbage, as on a card. */
  public static int[] newScalars() {
    int[] scalars = new int[EXEC + 2];
    Arrays.fill(scalars, 0, FLAT_SCRATCH, Doubt.GARBAGE);
    return scalars;
  }

  /** Makes it a new wave, with these scalar registers and garbage in the others. */
  public void reset(int[] firstScalars) {
    scc = false;
    state = State.RUNNING;
    indexedOperands = 0;
    arrivals = 0;
    gridRound = 0;
    lastWords = null;
    causeOfTrap = null;
    scratch.reset();
    System.arraycopy(firstScalars, 0, scalars, 0, scalars.length);
    filler = Doubt.GARBAGE;

    for (VectorRegister register : vectors) {
      if (register != null) {
        register.set(filler, LanePattern.UNIFORM, allLanes);
      }
    }
  }

  /** For a twin: puts other garbage in those that nothing wrote. */
  public void flipUnwritten(IntPredicate scalar, IntPredicate vector) {
    filler ^= Doubt.GARBAGE;
    for (int i = 0; i < scalars.length; i++) {
      scalars[i] ^= scalar.test(i) ? Doubt.GARBAGE : 0;
    }
    for (int i = 0; i < vectors.length; i++) {
      for (int lane = 0; vectors[i] != null && vector.test(i) && lane < size; lane++) {
        vector(i)[lane] ^= Doubt.GARBAGE;
      }
    }
  }

  /** Whether a copy still has the same values in its registers and on its stack. */
  public boolean holdsTheSameAs(Wave copy) {
    return holdsTheSameAs(copy, register -> false, register -> false);
  }

  /** The same, apart from some scalar and vector registers. */
  public boolean holdsTheSameAs(Wave copy, IntPredicate scalar, IntPredicate vector) {
    return scc == copy.scc
        && mode == copy.mode
        && IntStream.range(0, scalars.length)
            .allMatch(i -> scalars[i] == copy.scalars[i] || scalar.test(i))
        && vectors.length == copy.vectors.length
        && IntStream.range(0, vectors.length)
            .allMatch(i -> vector.test(i) || Arrays.equals(used(i), copy.used(i)))
        && scratch.holdsTheSameAs(copy.scratch);
  }

  private int @Nullable [] used(int index) {
    return vectors[index] == null ? null : read(index);
  }

  /** The number of lanes up to the last one in a mask. */
  public static int span(long lanes) {
    return Long.SIZE - Long.numberOfLeadingZeros(lanes);
  }

  /** Whether a mask has every lane below its last one. */
  public static boolean hasNoGaps(long lanes) {
    return (lanes & (lanes + 1)) == 0;
  }

  public static boolean has(long lanes, int lane) {
    return (lanes >>> lane & 1) != 0;
  }

  /** A vector register's lanes, for any use. */
  public int[] vector(int index) {
    return register(index).edit();
  }

  /** The same, not to be changed. The register still knows its pattern afterwards. */
  public int[] read(int index) {
    return register(index).read(-1);
  }

  public VectorRegister register(int index) {
    @Nullable VectorRegister[] all = vectors;
    VectorRegister register = index >= 0 && index < all.length ? all[index] : null;
    return register != null ? register : addVector(index);
  }

  /** Whether some lanes of a register have a pattern, and those of a pair's high word are equal. */
  public boolean knows(int index, boolean pair, long lanes) {
    return register(index).knows(lanes) && (!pair || register(index + 1).isUniform(lanes));
  }

  /** What that pattern is added to. */
  public long firstOf(int index, boolean pair) {
    long low = Integer.toUnsignedLong(register(index).first());
    return pair ? low | (long) register(index + 1).first() << 32 : low;
  }

  private VectorRegister addVector(int index) {
    if (index < 0 || index >= MOST_VECTORS) {
      throw new KernelFault("indexed past its last register");
    }
    if (index >= vectors.length) {
      vectors = Arrays.copyOf(vectors, Math.min(2 * Integer.highestOneBit(index), MOST_VECTORS));
    }
    VectorRegister register = new VectorRegister(size);
    register.set(filler, LanePattern.UNIFORM, allLanes);
    vectors[index] = register;
    return register;
  }

  /** What is added to the register number of a source, or of the result for 3. */
  public int indexOf(int operand) {
    return (indexedOperands >> operand & 1) == 0 ? 0 : scalars[M0] & 0xff;
  }

  public long pair(int index) {
    return Integer.toUnsignedLong(scalars[index]) | (long) scalars[index + 1] << 32;
  }

  public void setPair(int index, long value) {
    scalars[index] = (int) value;
    scalars[index + 1] = (int) (value >> 32);
  }

  /** A bit for each lane, which takes one register or two. */
  public long mask(int index) {
    return size == MOST_LANES ? pair(index) : Integer.toUnsignedLong(scalars[index]);
  }

  public void setMask(int index, long lanes) {
    if (size == MOST_LANES) {
      setPair(index, lanes);
    } else {
      scalars[index] = (int) lanes;
    }
  }

  public long allLanes() {
    return allLanes;
  }

  /** The active lanes. */
  public long exec() {
    return pair(EXEC) & allLanes;
  }

  /** Shortens the turn, so that a wave that spins gives way to the one that it waits for. */
  public void polled() {
    polling = true;
    turn -= COST_OF_POLLING;
  }
}

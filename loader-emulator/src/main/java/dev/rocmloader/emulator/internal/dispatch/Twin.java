package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.effects.RegisterSet;
import dev.rocmloader.emulator.internal.inspection.Inspector;
import dev.rocmloader.emulator.internal.inspection.UnwrittenRegisters;
import dev.rocmloader.emulator.internal.memory.Lds;
import dev.rocmloader.emulator.internal.memory.LdsChecks;
import dev.rocmloader.emulator.internal.memory.Trace;
import dev.rocmloader.emulator.internal.wave.Wave;
import dev.rocmloader.emulator.internal.wave.Wave.State;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a block uses garbage that it has read. A copy of the block reads other garbage,
 * and runs each instruction after the original. If the two ever branch apart or differ in global
 * memory, the value mattered. So no instruction needs to know how garbage spreads through it.
 */
final class Twin {
  /** A doubtful read. */
  record Read(Doubt doubt, int wave, long address) {}

  /**
   * Where garbage showed.
   *
   * @param read the latest one of that lane, or failing that of its wave or its block
   * @param how completes "the value ..."
   */
  record Use(Read read, int lane, String how, long address) {}

  private final Wave[] originals;
  private final Wave[] copies;
  private final @Nullable Inspector[] inspectors;
  private final @Nullable LdsChecks checks;
  private final Trace trace = new Trace();
  private final @Nullable Read[] byLane;
  private final @Nullable Read[] byWave;
  private final Map<Long, Boolean> spins = new HashMap<>();
  private @Nullable Read latest;

  Twin(Wave[] waves, @Nullable Inspector[] inspectors, @Nullable LdsChecks checks) {
    this.inspectors = inspectors;
    this.checks = checks;
    originals = waves;
    Lds lds = waves[0].lds.twin();
    copies =
        IntStream.range(0, waves.length).mapToObj(i -> waves[i].copy(lds)).toArray(Wave[]::new);
    for (int i = 0; i < copies.length; i++) {
      UnwrittenRegisters unwritten = unwrittenOf(i);
      if (unwritten != null) {
        copies[i].flipUnwritten(unwritten::hasScalar, unwritten::hasVector);
      }
    }
    byLane = new Read[waves.length * Wave.MOST_LANES];
    byWave = new Read[waves.length];
  }

  private @Nullable UnwrittenRegisters unwrittenOf(int wave) {
    Inspector inspector = inspectors[wave];
    return inspector == null ? null : inspector.registers;
  }

  /** Whether all garbage has been overwritten, so that this is no longer needed. */
  boolean hasCaughtUp() {
    return IntStream.range(0, copies.length).allMatch(this::hasCaughtUp)
        && originals[0].lds.holdsTheSameAs(copies[0].lds);
  }

  private boolean hasCaughtUp(int index) {
    Wave wave = originals[index];
    UnwrittenRegisters unwritten = unwrittenOf(index);
    return wave.state == State.ENDED
        || (unwritten == null
            ? wave.holdsTheSameAs(copies[index])
            : wave.holdsTheSameAs(copies[index], unwritten::hasScalar, unwritten::hasVector));
  }

  /** Runs a wave and its copy as {@link Program#run} would, unless they part. */
  @Nullable Use run(Program program, int index, int pace) {
    Wave wave = originals[index];
    follow(wave, trace);
    try {
      Use use;
      do {
        int turn = wave.turn;
        use = step(program, index);
        wave.turn = turn - Math.max(1, 1 - wave.turn);
      } while (use == null && wave.state == State.RUNNING && wave.turn > 0 && wave.turn >= pace);
      return use;
    } finally {
      follow(wave, null);
    }
  }

  private void follow(Wave wave, @Nullable Trace next) {
    wave.global.follow(next);
    if (checks != null) {
      checks.follow(next);
    }
  }

  private @Nullable Use step(Program program, int index) {
    Wave wave = originals[index];
    Wave copy = copies[index];
    long address = wave.pc;
    trace.record();
    wave.turn = 1;
    try {
      program.run(wave, inspectors[index], 0);
    } catch (KernelFault fault) {
      noteDoubt(index, address);
      if (latest == null
          || !hasOtherAddress(program.next(wave).effects(), wave, copy, fault.lane())) {
        throw fault;
      }
      return use(index, fault.lane(), "decided an address", address);
    }
    if (noteDoubt(index, address)
        && checks != null
        && program.next(copy).effects().counter != Effects.Counter.NONE
        && spins.computeIfAbsent(
            address, unused -> SpinProbe.of(program, copy, trace) != SpinProbe.Result.NO_LOOP)) {
      checks.allowOrdering();
    }
    trace.replay();
    copy.state = State.RUNNING;
    copy.turn = 1;
    Inspector inspector = inspectors[index];
    List<Integer> early = inspector == null ? List.of() : inspector.early;
    try {
      if (early.isEmpty()) {
        program.run(copy, null, 0);
      } else {
        runWithGarbage(program, copy, early);
      }
      trace.finish();
    } catch (KernelFault differs) {
      String how =
          trace.hasDiffered() ? Objects.requireNonNull(differs.getMessage()) : "decided an address";
      return use(index, differs.lane(), how, address);
    }
    if (copy.pc == wave.pc) {
      return null;
    }
    long lanes = (wave.exec() ^ copy.exec()) | (wave.mask(Wave.VCC) ^ copy.mask(Wave.VCC));
    return use(
        index, lanes == 0 ? -1 : Long.numberOfTrailingZeros(lanes), "decided a branch", address);
  }

  /** The registers hold garbage for this one instruction. */
  private static void runWithGarbage(Program program, Wave copy, List<Integer> registers) {
    RegisterSet written = program.next(copy).effects().writes;
    registers.forEach(register -> flip(copy, register));
    program.run(copy, null, 0);
    registers.stream()
        .filter(register -> !written.has(register))
        .forEach(register -> flip(copy, register));
  }

  private static void flip(Wave wave, int register) {
    if (register < RegisterSet.FIRST_VECTOR) {
      wave.scalars[register] ^= Doubt.FLIPPED;
    } else {
      int[] lanes = wave.vector(register - RegisterSet.FIRST_VECTOR);
      Arrays.setAll(lanes, lane -> lanes[lane] ^ Doubt.FLIPPED);
    }
  }

  /** Whether garbage is why an access has failed. */
  private static boolean hasOtherAddress(Effects access, Wave wave, Wave copy, int lane) {
    for (int register : access.addressing.members()) {
      int vector = register - RegisterSet.FIRST_VECTOR;
      if (vector < 0
          ? wave.scalars[register] != copy.scalars[register]
          : lane >= 0 && wave.vector(vector)[lane] != copy.vector(vector)[lane]) {
        return true;
      }
    }
    return false;
  }

  private boolean noteDoubt(int wave, long address) {
    Doubt doubt = trace.doubt();
    if (doubt == null) {
      return false;
    }
    Read read = new Read(doubt, wave, address);
    Read earlier = byWave[wave];
    latest = read;
    // A doubt about a register is the least likely cause.
    byWave[wave] =
        doubt.isOfRegister() && earlier != null && !earlier.doubt.isOfRegister() ? earlier : read;
    for (long left = doubt.lanes(); left != 0; left &= left - 1) {
      byLane[wave * Wave.MOST_LANES + Long.numberOfTrailingZeros(left)] = read;
    }
    return true;
  }

  private Use use(int wave, int lane, String how, long address) {
    Read read = lane < 0 ? null : byLane[wave * Wave.MOST_LANES + lane];
    read = read != null ? read : byWave[wave] != null ? byWave[wave] : latest;
    return new Use(Objects.requireNonNull(read), lane, how, address);
  }
}

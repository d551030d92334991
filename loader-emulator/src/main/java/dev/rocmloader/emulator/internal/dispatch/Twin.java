package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.checks.Doubt;
import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.memory.Lds;
import dev.rocmloader.emulator.internal.memory.LdsChecks;
import dev.rocmloader.emulator.internal.memory.Trace;
import dev.rocmloader.emulator.internal.wave.Wave;
import dev.rocmloader.emulator.internal.wave.Wave.State;
import java.util.HashMap;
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

  /** The most instructions in the first rounds of a loop that waits for a flag. */
  private static final int LONGEST_SPIN = 300;

  private final Wave[] originals;
  private final Wave[] copies;
  private final @Nullable LdsChecks checks;
  private final Trace trace = new Trace();
  private final @Nullable Read[] byLane;
  private final @Nullable Read[] byWave;
  private final Map<Long, Boolean> spins = new HashMap<>();
  private @Nullable Read latest;

  Twin(Wave[] waves, @Nullable LdsChecks checks) {
    this.checks = checks;
    originals = waves;
    Lds lds = waves[0].lds.twin();
    copies =
        IntStream.range(0, waves.length).mapToObj(i -> waves[i].copy(lds)).toArray(Wave[]::new);
    byLane = new Read[waves.length * Wave.MOST_LANES];
    byWave = new Read[waves.length];
  }

  /** Whether all garbage has been overwritten, so that this is no longer needed. */
  boolean hasCaughtUp() {
    return IntStream.range(0, copies.length)
            .allMatch(
                i -> originals[i].state == State.ENDED || originals[i].holdsTheSameAs(copies[i]))
        && originals[0].lds.holdsTheSameAs(copies[0].lds);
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
    program.run(wave, 0);
    Doubt doubt = trace.doubt();
    if (doubt != null) {
      note(new Read(doubt, index, address));
      if (checks != null && spins.computeIfAbsent(address, unused -> wouldSpin(program, copy))) {
        checks.allowOrdering();
      }
    }
    trace.replay();
    copy.state = State.RUNNING;
    copy.turn = 1;
    try {
      program.run(copy, 0);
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

  /**
   * Whether a wave is about to read a flag that happens to be set already. Were LDS all zeros, it
   * would come back to the read with nothing changed.
   */
  private boolean wouldSpin(Program program, Wave wave) {
    Wave probe = wave.copy(new Lds(0));
    Wave lastRound = null;
    Trace nothing = new Trace();
    nothing.replay();
    wave.global.follow(nothing);
    try {
      for (int left = LONGEST_SPIN, rounds = 0; left > 0 && rounds < 3; left--) {
        probe.turn = 1;
        program.run(probe, 0);
        if (probe.state != State.RUNNING) {
          break;
        }
        if (probe.pc == wave.pc) {
          if (lastRound != null && probe.holdsTheSameAs(lastRound)) {
            return true;
          }
          lastRound = probe.copy(probe.lds);
          rounds++;
        }
      }
      return false;
    } catch (KernelFault leftTheLoop) {
      return false;
    } finally {
      wave.global.follow(trace);
    }
  }

  private void note(Read read) {
    latest = read;
    byWave[read.wave] = read;
    for (long left = read.doubt.lanes(); left != 0; left &= left - 1) {
      byLane[read.wave * Wave.MOST_LANES + Long.numberOfTrailingZeros(left)] = read;
    }
  }

  private Use use(int wave, int lane, String how, long address) {
    Read read = lane < 0 ? null : byLane[wave * Wave.MOST_LANES + lane];
    read = read != null ? read : byWave[wave] != null ? byWave[wave] : latest;
    return new Use(Objects.requireNonNull(read), lane, how, address);
  }
}

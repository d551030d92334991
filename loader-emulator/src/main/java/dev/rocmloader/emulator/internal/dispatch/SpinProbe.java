package dev.rocmloader.emulator.internal.dispatch;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.dispatch.Decoder.Decoded;
import dev.rocmloader.emulator.internal.memory.Lds;
import dev.rocmloader.emulator.internal.memory.Trace;
import dev.rocmloader.emulator.internal.wave.Wave;
import dev.rocmloader.emulator.internal.wave.Wave.State;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells a read of a flag that happens to be set already from a read in a race. */
final class SpinProbe {
  /** The most instructions in the first rounds of a loop that waits for a flag. */
  private static final int LONGEST = 300;

  private static final int MOST_READS = 8;

  enum Result {
    NO_LOOP,
    LOOP,
    /** Only such a loop is sure to see what another block writes. */
    LOOP_WITH_FENCE
  }

  private SpinProbe() {}

  /**
   * Whether a wave is about to wait. Were memory all zeros or all ones, it would sleep, or come
   * back to a read with nothing changed.
   *
   * @param trace what global memory is to follow afterwards
   */
  static Result of(Program program, Wave wave, @Nullable Trace trace) {
    Result result = tryWith(0, program, wave, trace);
    return result != Result.NO_LOOP ? result : tryWith(-1, program, wave, trace);
  }

  private static Result tryWith(int word, Program program, Wave wave, @Nullable Trace trace) {
    Wave probe = wave.copy(new Lds(0));
    Result loop = Result.LOOP;
    Map<Long, Wave> lastRounds = new HashMap<>();
    wave.global.follow(Trace.filledWith(word));
    try {
      for (int left = LONGEST, reads = 0; left > 0 && probe.state == State.RUNNING; left--) {
        Decoded next = program.next(probe);
        loop = next.effects().isCacheControl ? Result.LOOP_WITH_FENCE : loop;
        if (next.effects().sleeps) {
          return loop;
        } else if (next.touchesMemory()
            && !next.text().contains("scratch_")
            && !next.text().contains("buffer_")) {
          Wave last = lastRounds.put(probe.pc, probe.copy(probe.lds));
          if (last != null && probe.holdsTheSameAs(last)) {
            return loop;
          } else if (++reads > MOST_READS) {
            return Result.NO_LOOP;
          }
        }
        probe.turn = 1;
        program.run(probe, null, 0);
      }
      return Result.NO_LOOP;
    } catch (KernelFault leftTheLoop) {
      return Result.NO_LOOP;
    } finally {
      wave.global.follow(trace);
    }
  }
}

package dev.rocmloader.emulator.internal.inspection;

import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.memory.Traffic;
import dev.rocmloader.emulator.internal.wave.Wave;

/** Hears of the instructions of a wave. */
public interface Observer {
  /**
   * Comes after an instruction.
   *
   * @param exec the lanes that were active for it
   */
  void ran(Wave wave, long site, Effects effects, long exec, Traffic traffic);
}

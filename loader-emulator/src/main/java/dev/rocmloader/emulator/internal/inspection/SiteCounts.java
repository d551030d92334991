package dev.rocmloader.emulator.internal.inspection;

import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.memory.Traffic;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.HashMap;
import java.util.Map;

/** Counts one thread's part of a launch, by the address of each instruction. */
public final class SiteCounts implements Observer {
  public final Map<Long, Tally> bySite = new HashMap<>();

  @Override
  public void ran(Wave wave, long site, Effects effects, long exec, Traffic traffic) {
    bySite.computeIfAbsent(site, unused -> new Tally()).add(effects, wave.size, exec, traffic);
  }
}

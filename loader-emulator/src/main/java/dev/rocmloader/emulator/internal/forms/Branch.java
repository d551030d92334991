package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;

/** A jump by a fixed distance. */
public record Branch(When when, long distance) implements Instruction {
  /** The conditions. */
  public enum When {
    ALWAYS,
    NEVER,
    SCC0,
    SCC1,
    VCCZ,
    VCCNZ,
    EXECZ,
    EXECNZ
  }

  @Override
  public void execute(Wave wave) {
    if (isTaken(wave)) {
      wave.pc += distance;
    }
  }

  private boolean isTaken(Wave wave) {
    if (when == When.EXECZ || when == When.EXECNZ) {
      return (wave.exec() == 0) == (when == When.EXECZ);
    } else if (when == When.SCC0 || when == When.SCC1) {
      return wave.scc == (when == When.SCC1);
    } else if (when == When.VCCZ || when == When.VCCNZ) {
      return (wave.mask(Wave.VCC) == 0) == (when == When.VCCZ);
    }
    return when == When.ALWAYS;
  }
}

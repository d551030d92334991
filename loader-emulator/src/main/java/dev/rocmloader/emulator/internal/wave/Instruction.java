package dev.rocmloader.emulator.internal.wave;

/** A decoded instruction. It has no state, so all waves share it. */
public interface Instruction {
  /** One without effect, which need not even be called. */
  Instruction NOTHING = wave -> {};

  /** Runs it. The wave's program counter is already past it. */
  void execute(Wave wave);

  /** One that does the same, with what it has chosen so far as constants for the JIT. */
  default Instruction frozen() {
    return this;
  }
}

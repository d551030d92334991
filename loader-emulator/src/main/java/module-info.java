import org.jspecify.annotations.NullMarked;

/** Runs AMD's machine code on the CPU, for the setting {@code emulate}. It has no API. */
@NullMarked
module dev.rocmloader.emulator {
  requires static transitive org.jspecify;
  requires dev.rocmloader.core;
  requires dev.rocmloader.target;
  requires transitive dev.rocmloader.simulator;

  provides dev.rocmloader.core.internal.runtime.KernelRunner with
      dev.rocmloader.emulator.internal.driver.Emulator;
}

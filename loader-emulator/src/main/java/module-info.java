import org.jspecify.annotations.NullMarked;

/** Runs AMD's machine code on the CPU, for the setting {@code emulate}. */
@NullMarked
@SuppressWarnings("module") // The command is built later.
module dev.rocmloader.emulator {
  requires static transitive org.jspecify;
  requires dev.rocmloader.core;
  requires dev.rocmloader.hsa;
  requires dev.rocmloader.target;
  requires transitive dev.rocmloader.hip;
  requires transitive dev.rocmloader.simulator;

  exports dev.rocmloader.emulator;
  exports dev.rocmloader.emulator.internal.dispatch to
      dev.rocmloader.cli;
  exports dev.rocmloader.emulator.internal.driver to
      dev.rocmloader.cli;
  exports dev.rocmloader.emulator.internal.coverage to
      dev.rocmloader.cli;

  provides dev.rocmloader.core.internal.runtime.KernelRunner with
      dev.rocmloader.emulator.internal.driver.EmulatorService;
}

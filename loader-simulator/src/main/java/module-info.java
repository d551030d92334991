import org.jspecify.annotations.NullMarked;

/** A simulated kernel driver under the real ROCm, for machines with no GPU. */
@NullMarked
@SuppressWarnings("module") // The emulator and the command are built later.
module dev.rocmloader.simulator {
  requires static transitive org.jspecify;
  requires dev.rocmloader.core;

  exports dev.rocmloader.simulator;
  exports dev.rocmloader.simulator.internal to
      dev.rocmloader.cli,
      dev.rocmloader.emulator;

  provides dev.rocmloader.core.internal.runtime.SimulatedDriver with
      dev.rocmloader.simulator.internal.KfdSimulator;
}

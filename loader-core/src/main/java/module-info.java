import org.jspecify.annotations.NullMarked;

/** Finds a GPU runtime and loads it, once per process, into a private namespace. */
@NullMarked
@SuppressWarnings("module") // Its friends are built later.
module dev.rocmloader.core {
  requires static transitive org.jspecify;
  requires com.sun.jna;
  requires dev.rocmloader.shim;
  requires dev.rocmloader.target;

  exports dev.rocmloader.core;
  exports dev.rocmloader.core.internal.binding to
      dev.rocmloader.junit,
      dev.rocmloader.cli,
      dev.rocmloader.emulator,
      dev.rocmloader.hip,
      dev.rocmloader.hsa,
      dev.rocmloader.simulator;
  exports dev.rocmloader.core.internal.classes to
      dev.rocmloader.hip,
      dev.rocmloader.hsa;
  exports dev.rocmloader.core.internal.disassembly to
      dev.rocmloader.emulator,
      dev.rocmloader.hip;
  exports dev.rocmloader.core.internal.discovery to
      dev.rocmloader.emulator,
      dev.rocmloader.hip,
      dev.rocmloader.hsa,
      dev.rocmloader.junit;
  exports dev.rocmloader.core.internal.ffi to
      dev.rocmloader.cli,
      dev.rocmloader.emulator,
      dev.rocmloader.hip,
      dev.rocmloader.hsa,
      dev.rocmloader.simulator;
  exports dev.rocmloader.core.internal.host to
      dev.rocmloader.cli,
      dev.rocmloader.emulator,
      dev.rocmloader.hip,
      dev.rocmloader.hsa,
      dev.rocmloader.junit,
      dev.rocmloader.simulator;
  exports dev.rocmloader.core.internal.runtime to
      dev.rocmloader.cli,
      dev.rocmloader.junit,
      dev.rocmloader.emulator,
      dev.rocmloader.hip,
      dev.rocmloader.hsa,
      dev.rocmloader.simulator;
  exports dev.rocmloader.core.internal.shim to
      dev.rocmloader.junit,
      dev.rocmloader.cli,
      dev.rocmloader.emulator,
      dev.rocmloader.hip,
      dev.rocmloader.hsa,
      dev.rocmloader.simulator;

  uses dev.rocmloader.core.internal.runtime.KernelRunner;
  uses dev.rocmloader.core.internal.runtime.SimulatedDriver;
}

import org.jspecify.annotations.NullMarked;

/** HSA's agents, memory and queues, the driver's topology and visibility masks. */
@NullMarked
@SuppressWarnings("module") // Its friends are built later.
module dev.rocmloader.hsa {
  requires static transitive org.jspecify;
  requires transitive dev.rocmloader.core;
  requires transitive dev.rocmloader.target;

  exports dev.rocmloader.hsa;
  exports dev.rocmloader.hsa.internal to
      dev.rocmloader.hip;
  exports dev.rocmloader.hsa.internal.launch to
      dev.rocmloader.emulator,
      dev.rocmloader.hip,
      dev.rocmloader.junit;
  exports dev.rocmloader.hsa.internal.struct to
      dev.rocmloader.hip;
}

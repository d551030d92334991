import org.jspecify.annotations.NullMarked;

/** Devices, memory, streams, compiling and launching, on AMD and NVIDIA GPUs. */
@NullMarked
@SuppressWarnings("module") // Its friend is built later.
module dev.rocmloader.hip {
  requires transitive dev.rocmloader.core;
  requires transitive dev.rocmloader.target;
  requires dev.rocmloader.hsa;
  requires static jdk.jfr;

  exports dev.rocmloader.hip;
  exports dev.rocmloader.hip.internal.compile to
      dev.rocmloader.cli,
      dev.rocmloader.emulator;
}

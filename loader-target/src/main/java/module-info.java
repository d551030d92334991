import org.jspecify.annotations.NullMarked;

/** Target ids, the chip table, code objects and their containers. Needs no GPU runtime. */
@NullMarked
@SuppressWarnings("module") // Its friends are built later.
module dev.rocmloader.target {
  requires static transitive org.jspecify;

  exports dev.rocmloader.target;
  exports dev.rocmloader.target.internal.bytes to
      dev.rocmloader.cli,
      dev.rocmloader.core,
      dev.rocmloader.hip,
      dev.rocmloader.hsa;
  exports dev.rocmloader.target.internal.chips to
      dev.rocmloader.hip;
  exports dev.rocmloader.target.internal.elf to
      dev.rocmloader.cli,
      dev.rocmloader.core;
  exports dev.rocmloader.target.internal.linking to
      dev.rocmloader.hip;
  exports dev.rocmloader.target.internal.loading to
      dev.rocmloader.emulator,
      dev.rocmloader.hip,
      dev.rocmloader.hsa;
  exports dev.rocmloader.target.internal.types to
      dev.rocmloader.cli,
      dev.rocmloader.emulator,
      dev.rocmloader.hip,
      dev.rocmloader.hsa;
}

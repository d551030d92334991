import org.jspecify.annotations.NullMarked;

/** JUnit 5 conditions, parameters and assertions for tests on real, emulated or simulated GPUs. */
@NullMarked
module dev.rocmloader.junit {
  requires static transitive org.assertj.core;
  requires static transitive org.jspecify;
  requires static org.junit.platform.launcher;
  requires dev.rocmloader.hsa;
  requires transitive dev.rocmloader.emulator;
  requires transitive dev.rocmloader.hip;
  requires transitive dev.rocmloader.simulator;
  requires transitive org.junit.jupiter.api;

  exports dev.rocmloader.junit;

  // JUnit creates the extensions, which are not public.
  opens dev.rocmloader.junit to
      org.junit.platform.commons;
}

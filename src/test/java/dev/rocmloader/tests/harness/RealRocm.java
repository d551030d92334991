package dev.rocmloader.tests.harness;

import java.nio.file.Path;

/** The real runtimes that the tests run on, with a CDNA and an RDNA chip that each knows. */
public enum RealRocm {
  DEBIAN_5_2("gfx90a", "gfx1030"),
  CONDA_6_3("gfx942", "gfx1100");

  public final String wave64;
  public final String wave32;

  RealRocm(String wave64, String wave32) {
    this.wave64 = wave64;
    this.wave32 = wave32;
  }

  /** The library folder. */
  public Path folder() {
    return this == CONDA_6_3
        ? Needs.conda("rocm-6.3").resolve("lib")
        : Needs.file(Path.of("/usr/lib/x86_64-linux-gnu/libamdhip64.so.5.2.21153")).getParent();
  }

  public String threeGpus() {
    return wave64 + "," + wave64 + "," + wave32;
  }
}

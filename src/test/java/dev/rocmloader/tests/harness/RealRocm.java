package dev.rocmloader.tests.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The real runtimes that the tests run on, with a CDNA and an RDNA chip that each knows. A test
 * uses 7.2, unless it is about another version or about what versions may differ in.
 */
public enum RealRocm {
  DEBIAN_7_2("7.2", "gfx942", "gfx1100"),
  DEBIAN_6_4("6.4", "gfx942", "gfx1100"),
  CONDA_6_3("6.3", "gfx942", "gfx1100"),
  DEBIAN_5_2("5.2", "gfx90a", "gfx1030");

  static final String PROPERTY = "real.rocm";

  private static final Path SYSTEM = Path.of("/usr/lib/x86_64-linux-gnu");

  /** HIP's major and minor version. */
  public final String version;

  public final String wave64;
  public final String wave32;

  RealRocm(String version, String wave64, String wave32) {
    this.version = version;
    this.wave64 = wave64;
    this.wave32 = wave32;
  }

  /** In a child JVM, the version that {@link Jvm#rocm} gave it. */
  public static RealRocm current() {
    return valueOf(System.getProperty(PROPERTY));
  }

  /** False on a machine's own ROCm, as under scripts/test-gpu. */
  public static boolean isKnown() {
    return System.getProperty(PROPERTY) != null;
  }

  public boolean isAtLeast(RealRocm other) {
    return compareTo(other) <= 0;
  }

  /** The library folder, as a program started by {@link #command} sees it. */
  public Path folder() {
    return switch (this) {
      case DEBIAN_7_2, DEBIAN_6_4 -> {
        root();
        yield SYSTEM;
      }
      case CONDA_6_3 -> Needs.conda("rocm-6.3").resolve("lib");
      case DEBIAN_5_2 -> Needs.file(SYSTEM.resolve("libamdhip64.so.5.2.21153")).getParent();
    };
  }

  /** The words that start a program on this version. 7.2 and 6.4 have a /usr of their own. */
  public List<String> command(List<String> program) {
    List<String> words = new ArrayList<>();
    if (this == DEBIAN_7_2 || this == DEBIAN_6_4) {
      root();
      words.addAll(List.of(Needs.ROOT.resolve("scripts/with-rocm").toString(), version));
    }
    words.addAll(program);
    return words;
  }

  /** Runs a program on this version. 7.2 and 5.2 have gcc, g++ and ROCm's headers. */
  public Outcome run(Object... program) {
    folder();
    return Command.run(command(List.of(program).stream().map(String::valueOf).toList()).toArray());
  }

  public String threeGpus() {
    return wave64 + "," + wave64 + "," + wave32;
  }

  /** Where the /usr of 7.2 or 6.4 is kept. */
  public Path root() {
    return Needs.file(Needs.tools().resolve("debian-rocm-" + version).resolve(".installed"))
        .getParent();
  }
}

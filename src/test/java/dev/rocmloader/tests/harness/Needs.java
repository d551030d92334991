package dev.rocmloader.tests.harness;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** What scripts/provision installs. Without it a test is skipped, but in CI it fails. */
public final class Needs {
  /** The checkout. */
  public static final Path ROOT = Path.of(System.getProperty("root.dir", ".")).toAbsolutePath();

  private Needs() {}

  public static void that(boolean present, String what) {
    String message = what + " is not installed; scripts/provision installs it";
    if (System.getenv().getOrDefault("CI", "").isEmpty()) {
      assumeTrue(present, message);
    } else {
      assertTrue(present, message);
    }
  }

  public static Path file(Path path) {
    that(Files.exists(path), path.toString());
    return path;
  }

  public static String program(String name) {
    Optional<Path> found =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
            .map(folder -> Path.of(folder, name))
            .filter(Files::isExecutable)
            .findFirst();
    that(found.isPresent(), name);
    return found.orElseThrow().toString();
  }

  /** A conda environment from a list in scripts/needs. */
  public static Path conda(String name) {
    file(tools().resolve(name).resolve(".installed"));
    return tools().resolve(name);
  }

  static Path tools() {
    String cache =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
    return Path.of(System.getenv().getOrDefault("ROCM_LOADER_TOOLS", cache + "/rocm-loader-tools"));
  }
}

package dev.rocmloader.tests.harness;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** The JDKs that the tests run on. */
public enum Jdk {
  /** JDK 17, so JNA. */
  JNA,
  /** The JDK of the build, which is 22 or later, so Panama. */
  PANAMA;

  public Path home() {
    return this == PANAMA ? Path.of(System.getProperty("java.home")) : release(17);
  }

  /** The home of an installed JDK: the system's, or else one in the tools cache. */
  public static Path release(int feature) {
    Optional<Path> home =
        Stream.concat(
                children(Path.of("/usr/lib/jvm")),
                children(Needs.tools()).map(prefix -> prefix.resolve("lib/jvm")))
            .filter(folder -> isRelease(folder, feature))
            .findFirst();
    Needs.that(home.isPresent(), "JDK " + feature);
    return home.orElseThrow();
  }

  private static Stream<Path> children(Path folder) {
    File[] files = folder.toFile().listFiles();
    return files == null ? Stream.of() : Arrays.stream(files).map(File::toPath).sorted();
  }

  private static boolean isRelease(Path home, int feature) {
    try {
      return Files.isExecutable(home.resolve("bin/java"))
          && Files.exists(home.resolve("release"))
          && Files.readString(home.resolve("release")).contains("JAVA_VERSION=\"" + feature);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

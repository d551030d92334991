package dev.rocmloader.tests.platforms;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.isolation.Natives;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The native files as a release builds them, and the oldest glibc that they are for. */
public final class Release {
  private static final Path WITH_COMPILERS = Needs.ROOT.resolve("scripts/with-release-compilers");

  private Release() {}

  /** A class path entry with the files of every platform. */
  static Path natives() {
    sysroot("x86_64");
    sysroot("aarch64");
    Needs.program("x86_64-linux-gnu-gcc");
    Needs.program("aarch64-linux-gnu-gcc");
    Needs.program("x86_64-w64-mingw32-gcc");
    return Natives.once(
        "release",
        folder -> {
          Path shim = Needs.ROOT.resolve("native-shim/build.sh");
          Path simulator = Needs.ROOT.resolve("loader-simulator/src/main/c/build.sh");
          Natives.run(WITH_COMPILERS, "bash", shim, folder.resolve("dev/rocmloader/shim"));
          Natives.run(
              WITH_COMPILERS, "bash", simulator, folder.resolve("dev/rocmloader/simulator"));
        });
  }

  /** The folder with the shim of a platform such as {@code linux-aarch64}. */
  static Path shimFolder(String platform) {
    return natives().resolve("dev/rocmloader/shim/" + platform);
  }

  static Path sysroot(String processor) {
    return Needs.conda("glibc-2.28-" + processor).resolve(processor + "-conda-linux-gnu/sysroot");
  }

  /** Runs the compiler that a release uses for a target. */
  static void compile(String target, Object... arguments) {
    String script = "exec $CC_" + target + " $CFLAGS_" + target + " \"$@\"";
    Natives.run(WITH_COMPILERS, "sh", "-c", script, "sh", List.of(arguments));
  }

  static Jvm using(Jvm jvm) {
    jvm.classPath().add(0, natives().toString());
    return jvm;
  }

  /** The build's JDK on glibc 2.28, with the release's files. */
  public static Jvm jvmOnOldGlibc() {
    return using(Jvm.at(Natives.once("old-glibc-jdk", Release::patchJava)));
  }

  /** An RPATH on the launcher steers every library, and leaves child processes alone. */
  private static void patchJava(Path home) throws IOException {
    Path libraries = sysroot("x86_64").resolve("lib64");
    Path java = launcher(home, libraries.resolve("ld-linux-x86-64.so.2"));
    Natives.run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib:" + libraries, java);
  }

  /** Makes a home in which the build's JDK starts through another dynamic loader. */
  static Path launcher(Path home, Path loader) throws IOException {
    Path real = Jdk.PANAMA.home();
    Path java = Files.createDirectory(home.resolve("bin")).resolve("java");
    Files.copy(real.resolve("bin/java"), java);
    Files.createSymbolicLink(home.resolve("lib"), real.resolve("lib"));
    Natives.run(Needs.program("patchelf"), "--set-interpreter", loader, java);
    return java;
  }
}

package dev.rocmloader.tests.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.isolation.Natives;
import dev.rocmloader.tests.isolation.Sharing;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A JVM on musl, which has no dlmopen, with the same shim as on glibc. */
class MuslTest {
  // The JVM asks for this name, so the functions that musl lacks go under it.
  private static final String EXTRAS = "ld-linux-x86-64.so.2";

  @Test
  void autoLoadsLocallyAndWarnsOnceHoweverManyAsk() {
    Outcome outcome = jvm().run(Sharing.class, "race").succeeded();
    assertThat(outcome.out()).matches("\\[LOCAL \\d+] shims=1 hips=1");
    assertThat(outcome.err()).containsOnlyOnce("loaded without isolation").contains("no dlmopen");
  }

  @Test
  void askingForLocalSilencesTheWarning() {
    assertThat(jvm().set("isolation", "local").run(Sharing.class, "race").all())
        .matches("\\[LOCAL \\d+] shims=1 hips=1");
  }

  @Test
  void askingForANamespaceFails() {
    assertThat(jvm().set("isolation", "namespace").run(Sharing.class, "race").out())
        .contains("isolation is \"namespace\"", "no dlmopen", "hips=0");
  }

  private static Jvm jvm() {
    Path home = Natives.once("musl-jdk", MuslTest::makeJdk);
    Path lib = Jdk.PANAMA.home().resolve("lib");
    return Release.using(Jvm.at(home))
        .set("path", Natives.standInRocm())
        .env("LD_PRELOAD", EXTRAS)
        .env("LD_LIBRARY_PATH", lib.resolve("server") + ":" + lib + ":" + home);
  }

  private static void makeJdk(Path home) throws IOException {
    Path extras = Natives.RESOURCES.resolve("platforms/glibc_extras.c");
    Natives.run(Needs.program("musl-gcc"), "-shared", "-fPIC", extras, "-o", home.resolve(EXTRAS));
    Release.launcher(home, Needs.file(Path.of("/lib/ld-musl-x86_64.so.1")));
  }
}

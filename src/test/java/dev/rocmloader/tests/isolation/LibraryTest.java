package dev.rocmloader.tests.isolation;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LibraryTest {
  @ParameterizedTest
  @EnumSource
  void otherLibrariesOpenInTheNamespace(Jdk jdk) {
    Path installation = Natives.once("with-libraries", LibraryTest::install);
    Jvm.on(jdk).set("path", installation).runChecks(LibraryChecks.class).succeeded();
  }

  private static void install(Path folder) throws IOException {
    for (Path library : Natives.files(Natives.standInRocm())) {
      Files.copy(library, folder.resolve(library.getFileName()));
    }
    Files.copy(Natives.library("signatures"), folder.resolve("libsignatures.so.3"));
    Path user = Natives.source("hip_user");
    Natives.link(folder.resolve("libhip_user.so"), user, folder.resolve("libamdhip64.so.9"));
    Path other = folder.resolve("other");
    Natives.link(other, Natives.source("stand_in"), "-Wl,-soname,libamdhip64.so.5");
    Natives.link(folder.resolve("libother_hip_user.so"), user, other);
  }
}

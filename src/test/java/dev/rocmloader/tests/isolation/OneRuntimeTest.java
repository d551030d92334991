package dev.rocmloader.tests.isolation;

import static dev.rocmloader.tests.harness.RealRocm.CONDA_6_3;
import static dev.rocmloader.tests.harness.RealRocm.DEBIAN_5_2;
import static dev.rocmloader.tests.harness.RealRocm.DEBIAN_7_2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The driver allows one session, so all who want the runtime must get the same one. */
class OneRuntimeTest {
  @ParameterizedTest
  @EnumSource
  void racingThreadsAndClassLoadersGetOneHip(Jdk jdk) {
    assertThat(out(Natives.standIn(jdk), "race")).matches("\\[NAMESPACE \\d+] shims=1 hips=1");
  }

  @ParameterizedTest
  @EnumSource
  void aRedeployedApplicationGetsTheSameHipAndItsOldLoaderIsCollected(Jdk jdk) {
    Jvm jvm = Jvm.on(jdk).simulating(DEBIAN_7_2);
    assertThat(out(jvm, "redeploy"))
        .matches("\\[NAMESPACE \\d+, 3 devices] shims=1 hips=1 uncollected=0");
  }

  @Test
  void aLaterCopyJoinsThoughTheInstallationHasGone(@TempDir Path folder) {
    Natives.run("cp", "-r", Natives.standInRocm(), folder.resolve("rocm"));
    Jvm jvm = Jvm.on(Jdk.PANAMA).set("path", folder.resolve("rocm"));
    assertThat(out(jvm, "secondCopyAfterUpgrade", folder.resolve("old")))
        .matches("(NAMESPACE \\d+)\n\\1");
  }

  @Test
  void aNewerShimServesTheseJars() {
    Jvm jvm = Natives.withShimFunction(Natives.standIn(Jdk.PANAMA), "rocm_loader_version", 99);
    assertThat(out(jvm, "twoVersions")).matches("(NAMESPACE \\d+)\n\\1\nshims=1 hips=1");
  }

  @Test
  void theShimOfTheLastReleaseIsAnErrorThatNamesBothVersions() {
    Jvm jvm = Natives.withShimFunction(Natives.standIn(Jdk.PANAMA), "rocm_loader_version", 2);
    String[] lines = out(jvm, "twoVersions").split("\n");
    assertThat(lines[1]).contains("loaded version 2", "needs version 3");
    assertThat(lines[2]).isEqualTo("shims=1 hips=0");
  }

  @ParameterizedTest
  @CsvSource({
    "path, /elsewhere, stand-in-rocm",
    "isolation, local, isolation=namespace",
    "platform, nvidia, platform=amd",
    "simulate, gfx942, platform=amd",
    "preload, /tracer.so, platform=amd"
  })
  void aConflictingCopyGetsAnErrorThatNamesBoth(String name, String value, String inUse) {
    assertThat(out(Natives.standIn(Jdk.PANAMA), "secondCopyWithSetting", name, value))
        .contains("ask for " + name + "=" + value, inUse);
  }

  @Test
  void aConflictingConfigurationIsRefusedAndChangesNothing() {
    assertThat(out(Natives.standIn(Jdk.PANAMA), "reconfigure", "/elsewhere"))
        .contains("path=/elsewhere", "path=" + Natives.standInRocm())
        .endsWith("still " + Natives.standInRocm());
  }

  @ParameterizedTest
  @EnumSource
  void aHipThatNativeCodeOwnsIsAdoptedWithItsNamespace(Jdk jdk) {
    Path hip = CONDA_6_3.folder().resolve("libamdhip64.so.6");
    Jvm jvm = Jvm.on(jdk).env("OWNED_HIP", hip);
    assertThat(out(jvm, "adoptAfterSystemLoad", Natives.library("owner")))
        .contains("isolation=adopted", "native code owns " + hip, "there is no anchor")
        .endsWith("status=0 hips=1 hsas=1 libcs=2");
  }

  @Test
  void aHipThatTheHostLoadedIsAdopted() {
    Path hip = DEBIAN_5_2.folder().resolve("libamdhip64.so.5");
    assertThat(out(Jvm.on(Jdk.PANAMA), "adoptAfterDlopen", hip))
        .contains("isolation=local", "the host had already loaded " + hip)
        .endsWith("status=0 hips=1 hsas=1 libcs=1");
  }

  @Test
  void nativeCodeIsOfferedOurHipOnceItIsLoaded() {
    assertThat(out(Jvm.on(Jdk.PANAMA).rocm(DEBIAN_7_2), "offer", Natives.library("borrower")))
        .isEqualTo("before=0 same=true usable=true shims=1 hips=1");
  }

  private static String out(Jvm jvm, Object... arguments) {
    return jvm.run(Sharing.class, arguments).succeeded().out();
  }
}

package dev.rocmloader.tests.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.runtime.Machine;
import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import dev.rocmloader.tests.packaging.Builds.Built;
import dev.rocmloader.tests.packaging.Consumer.Layout;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The tests take turns, so that only one thread waits for the build. */
class StagedRepositoryTest {
  private static final RealRocm ROCM = RealRocm.DEBIAN_7_2;
  private static final List<String> APIS =
      List.of("core", "target", "hsa", "hip", "simulator", "junit");
  private static final List<String> JARS =
      List.of(
          "native-shim",
          "loader-core",
          "loader-target",
          "loader-hsa",
          "loader-hip",
          "loader-simulator",
          "loader-emulator",
          "loader-junit",
          "loader-cli",
          "loader-maven-plugin");

  private final Built staged;

  StagedRepositoryTest() throws IOException {
    staged = Builds.STAGED.get();
  }

  /** An image takes seconds to link, so there is one here, and CloneTest has one of JDK 17. */
  static Stream<Arguments> layoutsAndJdks() {
    return Stream.of(Layout.values())
        .flatMap(
            layout ->
                (layout == Layout.LINKED ? Stream.of(25) : Stream.of(17, 21, 25))
                    .map(jdk -> Arguments.of(layout, jdk)));
  }

  @ParameterizedTest(name = "{0} on JDK {1}")
  @MethodSource("layoutsAndJdks")
  @Execution(SAME_THREAD)
  void aConsumerLaunchesWithoutAWarning(Layout layout, int jdk) {
    staged.consumer().assertLaunches(layout, jdk, ROCM, jdk >= 22 ? "panama" : "jna");
  }

  @Test
  @Execution(SAME_THREAD)
  void aRelocatedCopyFindsItsOwnPanamaBehindAnotherCopy() {
    String other = "-Xbootclasspath/a:" + staged.consumer().library("loader-core");
    staged.consumer().assertLaunches(Layout.RELOCATED, 25, ROCM, "panama", other);
  }

  @Test
  @Execution(SAME_THREAD)
  void theModulePathFlagAlsoCoversJna() {
    staged.consumer().assertLaunches(Layout.MODULE_PATH, 25, ROCM, "jna", "-Drocm.loader.ffi=jna");
  }

  @Test
  @Execution(SAME_THREAD)
  void aUserOfLoaderHipInheritsUnderFourMegabytes() {
    Consumer consumer = staged.consumer();
    // The consumer's other dependency brings these two.
    List<Path> others =
        List.of(consumer.library("loader-emulator"), consumer.library("loader-simulator"));
    List<File> inherited =
        Stream.of(consumer.target().resolve("lib").toFile().listFiles())
            .filter(jar -> !others.contains(jar.toPath()))
            .toList();
    assertThat(inherited).contains(consumer.library("loader-hip").toFile());
    assertThat(inherited.stream().mapToLong(File::length).sum())
        .as("the bytes of %s", inherited)
        .isLessThan(4_000_000);
  }

  @Test
  @Execution(SAME_THREAD)
  void theConsumerGotTheStagedJarsAndShadingDroppedMultiRelease() throws IOException {
    Consumer consumer = staged.consumer();
    assertThat(consumer.library("native-shim"))
        .hasSameBinaryContentAs(staged.artifact("native-shim", ".jar"));
    for (String name : List.of("shaded.jar", "relocated.jar")) {
      assertThat(Jars.text(consumer.target().resolve(name), "META-INF/MANIFEST.MF"))
          .doesNotContain("Multi-Release");
    }
    assertThat(Jars.names(consumer.target().resolve("relocated.jar")))
        .noneMatch(name -> name.startsWith("dev/rocmloader/"));
  }

  /** Keeps the simulated machine's files, and the driver, for a process without the simulator. */
  static final class SaveMachine {
    public static void main(String[] args) throws Exception {
      String copy = Path.of(args[0], "machine").toString();
      new ProcessBuilder("cp", "-a", Machine.sysroot().toString(), copy).start().waitFor();
      String name = "/dev/rocmloader/simulator/" + Host.platformFolder() + "/librocm-simulator.so";
      try (InputStream in = SaveMachine.class.getResourceAsStream(name)) {
        Files.copy(in, Path.of(args[0], "driver.so"));
      }
    }
  }

  @Test
  @Execution(SAME_THREAD)
  void loaderHipAloneIsEnoughToLaunch(@TempDir Path folder) throws IOException {
    Jvm.on(Jdk.PANAMA).simulating(ROCM).run(SaveMachine.class, folder).succeeded();
    Path target = staged.consumer().target();
    Command.run("cp", "-r", target.resolve("consumer.jar"), target.resolve("lib"), folder)
        .succeeded();
    Consumer lean = new Consumer(folder);
    Files.delete(lean.library("loader-simulator"));
    Files.delete(lean.library("loader-emulator"));

    String machine = folder.resolve("machine").toString();
    Outcome outcome =
        lean.run(
            Layout.MODULE_PATH,
            25,
            ROCM,
            Map.of("ROCM_SIMULATOR_ROOT", machine),
            "Job",
            "-Drocm.loader.sysroot=" + machine,
            "-Drocm.loader.preload=" + folder.resolve("driver.so"));
    assertThat(outcome.out()).startsWith("[1.0, 2.0, 3.0]").contains(ROCM.wave32);
    assertThat(outcome.err()).isEmpty();
  }

  @Test
  @Execution(SAME_THREAD)
  void theBomListsAllThatIsPublishedAndNothingElse() throws IOException {
    assertThat(staged.repository().resolve("dev/rocmloader").toFile().list())
        // It lists the plugin's prefix.
        .filteredOn(name -> !name.startsWith("maven-metadata.xml"))
        .containsAll(JARS)
        .hasSize(JARS.size() + 1);
    assertThat(Files.readAllLines(staged.artifact("rocm-loader-bom", ".pom")))
        .filteredOn(line -> line.contains("<artifactId>") && !line.contains("rocm-loader-bom"))
        .map(line -> line.replaceAll("\\s|<[^>]*>", ""))
        .containsExactlyInAnyOrderElementsOf(JARS);
    assertThat(staged.artifact("loader-cli", "-bin.tar.gz")).isNotEmptyFile();
  }

  @Test
  @Execution(SAME_THREAD)
  void everyJarHasTheLicenceItsSourcesAndAPlainPom() throws IOException {
    String licence = Files.readString(Needs.ROOT.resolve("LICENSE"));
    for (String name : JARS) {
      for (String ending : List.of(".jar", "-sources.jar")) {
        assertThat(Jars.text(staged.artifact(name, ending), "META-INF/LICENSE")).isEqualTo(licence);
      }
      assertThat(staged.artifact(name, ".pom"))
          .content()
          .contains("<name>Apache-2.0</name>", "<description>")
          .doesNotContain("<parent>", "<build>", "<profile", "<repositor", ">test<", "${");
    }
    assertThat(Jars.names(staged.artifact("loader-hip", "-sources.jar")))
        .contains("dev/rocmloader/hip/Hip.java", "dev/rocmloader/hip/Segments.java");
    assertThat(Jars.names(staged.artifact("native-shim", "-sources.jar"))).contains("shim/guard.c");
  }

  @Test
  @Execution(SAME_THREAD)
  void javadocShowsTheApiAndNoInternals() throws IOException {
    for (String api : APIS) {
      assertThat(Jars.names(staged.artifact("loader-" + api, "-javadoc.jar")))
          .anyMatch(name -> name.endsWith("dev/rocmloader/" + api + "/package-summary.html"))
          .noneMatch(name -> name.contains("/internal/"));
    }
    assertThat(Jars.names(staged.artifact("loader-hip", "-javadoc.jar")))
        .anyMatch(name -> name.endsWith("dev/rocmloader/hip/Segments.html"));
  }

  @Test
  @Execution(SAME_THREAD)
  void theNativeFilesAreThoseOfARelease() throws IOException {
    assertThat(Jars.names(staged.artifact("native-shim", ".jar")))
        .contains(
            "dev/rocmloader/shim/linux-x86-64/librocm-loader-shim.so",
            "dev/rocmloader/shim/linux-aarch64/librocm-loader-shim.so",
            "dev/rocmloader/shim/windows-x86-64/rocm-loader-shim.dll");
    assertThat(Jars.names(staged.artifact("loader-simulator", ".jar")))
        .contains("dev/rocmloader/simulator/linux-aarch64/librocm-simulator.so");
  }
}

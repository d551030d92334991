package dev.rocmloader.tests.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import dev.rocmloader.tests.packaging.Builds.Built;
import dev.rocmloader.tests.packaging.Consumer.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tests take turns, so that only one thread waits for the build. */
@Execution(CONCURRENT)
@TestMethodOrder(MethodOrderer.MethodName.class)
class CloneTest {
  /** Only the native files differ from the staged ones, which run in every layout on every JDK. */
  @ParameterizedTest(name = "{0} on JDK {1}")
  @CsvSource({"CLASS_PATH, 25", "MODULE_PATH, 21", "SHADED, 17", "RELOCATED, 25", "LINKED, 17"})
  @Execution(SAME_THREAD)
  void aConsumerLaunchesWithoutAWarning(Layout layout, int jdk) throws IOException {
    Consumer consumer = Builds.CLONED.get().consumer();
    consumer.assertLaunches(layout, jdk, RealRocm.DEBIAN_5_2, jdk >= 22 ? "panama" : "jna");
  }

  @Test
  @Execution(SAME_THREAD)
  void aKernelsErrorFailsTheBuildWithItsFileAndLine() throws IOException {
    Workspace workspace = workspace();
    Path project = workspace.copy(Needs.ROOT.resolve("examples/consumer"), "a broken consumer");
    Path header = project.resolve("src/main/hip/com/example/gpu/range.h");
    Files.writeString(header, "\n#error Broken\n");
    String rocm = "-Drocm.loader.path=" + RealRocm.DEBIAN_5_2.folder();
    Outcome outcome = workspace.maven(project, List.of(), "generate-sources", rocm);
    assertThat(outcome.status()).isOne();
    assertThat(outcome.out()).contains(header + ":2:2: error: ");
  }

  @Test
  @Execution(SAME_THREAD)
  void theTutorialAndTheGuideThatContinuesItRunAsWritten() throws IOException {
    RealRocm.DEBIAN_5_2.folder(); // The machine's own ROCm, which a reader need not name.
    Workspace workspace = workspace();
    Path project = Files.createDirectory(workspace.folder().resolve("my tutorial"));
    assertThat(new Tutorial("docs/guides/tutorial.md").afterInstalling().follow(workspace, project))
        .contains("Tests run: 2, Failures: 0, Errors: 2");
    assertThat(Jars.names(project.resolve("target/temperature-1.jar")))
        .contains("demo/TemperatureKernels.class", "demo/TemperatureKernels.hipfb");
    new Tutorial("docs/guides/existing-code.md").follow(workspace, project);
  }

  private static Workspace workspace() throws IOException {
    return new Workspace(Builds.CLONED.get().repository().getParent());
  }

  /** The jars with native files are left out, as the two builds use different C compilers. */
  @Test
  @Execution(SAME_THREAD)
  void buildsInTwoFoldersGiveTheSameBytes() throws IOException {
    Built cloned = Builds.CLONED.get();
    Built staged = Builds.STAGED.get();
    for (String name : List.of("core", "target", "hsa", "hip", "junit", "cli", "maven-plugin")) {
      for (String ending : List.of(".jar", "-sources.jar", ".pom")) {
        assertThat(cloned.artifact("loader-" + name, ending))
            .hasSameBinaryContentAs(staged.artifact("loader-" + name, ending));
      }
    }
  }
}

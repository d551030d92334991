package dev.rocmloader.tests.packaging;

import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The two ways to get rocm-loader. Each is built once a run, from a copy of the checkout. */
enum Builds {
  /** The release: a repository in a folder. */
  STAGED {
    @Override
    Built build(Workspace workspace) throws IOException {
      Needs.conda("glibc-2.28-x86_64");
      Needs.conda("glibc-2.28-aarch64");
      Needs.program("aarch64-linux-gnu-gcc");
      Needs.program("x86_64-w64-mingw32-gcc");
      Path source = workspace.copy(Needs.ROOT, "source");
      workspace.maven(source, List.of(), "-Pstage", "deploy", "-Dmaven.test.skip").succeeded();
      Path repository = source.resolve("target/repository");
      // The gfx1030 of the consumer's test is left to the bundled source.
      String targets = "-Dhip.targets=gfx90a,gfx1100";
      return new Built(
          repository, Consumer.build(workspace, List.of(repository), RealRocm.CONDA_6_3, targets));
    }
  },

  /** The tutorial's install step, in a clone by URL that is gone before anything uses the jars. */
  CLONED {
    @Override
    Built build(Workspace workspace) throws IOException {
      Path origin = workspace.copy(Needs.ROOT, "origin");
      git(origin, "git init -q && git add -A");
      git(origin, "git -c user.name=test -c user.email= commit -q --no-gpg-sign -m Copy");
      Path clone = workspace.folder().resolve("a clone");
      Command.run("git", "clone", "-q", origin.toUri(), clone).succeeded();
      workspace.shell(clone, new Tutorial("docs/guides/tutorial.md").installCommand()).succeeded();
      Command.run("rm", "-rf", origin, clone).succeeded();
      return new Built(
          workspace.localRepository(), Consumer.build(workspace, List.of(), RealRocm.DEBIAN_5_2));
    }
  };

  /** Where the artifacts went, and the consumer that was built from there. */
  record Built(Path repository, Consumer consumer) {
    Path artifact(String name, String ending) {
      return Workspace.artifact(repository, name, ending);
    }
  }

  private @Nullable Built built;
  private @Nullable AssertionError failure;

  abstract Built build(Workspace workspace) throws IOException;

  synchronized Built get() throws IOException {
    if (failure != null) {
      throw new AssertionError("The build failed in an earlier test.", failure);
    }
    if (built == null) {
      Path folder = Files.createTempDirectory("rocm-loader-packaging-");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> Command.run("rm", "-rf", folder)));
      try {
        built = build(new Workspace(folder));
      } catch (AssertionError e) {
        failure = e;
        throw e;
      }
    }
    return built;
  }

  private static void git(Path folder, String commands) {
    Needs.program("git");
    Command.run("sh", "-c", "cd \"$0\" && " + commands, folder).succeeded();
  }
}

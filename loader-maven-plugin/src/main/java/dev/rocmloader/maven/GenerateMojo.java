package dev.rocmloader.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/**
 * Compiles each kernel file into a resource, and generates the Java interface of its kernels. The
 * work is done in another JVM, since a process has one ROCm, and Maven's outlives a module's build.
 */
@Mojo(name = "generate", defaultPhase = LifecyclePhase.GENERATE_SOURCES, threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
public final class GenerateMojo extends AbstractMojo {
  private static final String SETTING = "rocm.loader.";

  /** The target ids to compile for, such as gfx942. */
  @Parameter(property = "hip.targets", required = true)
  List<String> targets;

  /** The folder of the .hip files. Its subfolders are Java packages. */
  @Parameter(defaultValue = "${project.basedir}/src/main/hip")
  File sourceDirectory;

  /** The Java package of the files directly in the source folder. */
  @Parameter @Nullable String packageName;

  /** More folders to search for headers. */
  @Parameter List<File> includeDirectories = List.of();

  /** Compiler options, such as -DTILE=16. */
  @Parameter List<String> options = List.of();

  /** Instances of templates, each as FILE:METHOD=EXPRESSION, with the file in the source folder. */
  @Parameter List<String> nameExpressions = List.of();

  /** Whether to bundle the source, to be compiled at run time for a chip that is not listed. */
  @Parameter boolean bundleSource;

  /** Whether a kernel that spills registers fails the build. */
  @Parameter boolean failOnSpills;

  /** The fewest waves per SIMD that a kernel may reach. */
  @Parameter int minOccupancy;

  /** The threads in a block that the occupancy is worked out for. The default is four waves. */
  @Parameter int blockSize;

  /** Settings of rocm-loader, such as path. A property such as rocm.loader.path wins over them. */
  @Parameter Map<String, @Nullable String> settings = Map.of();

  @Parameter(defaultValue = "${session}", readonly = true)
  MavenSession session;

  @Parameter(defaultValue = "${project}", readonly = true)
  MavenProject project;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true)
  MojoExecution execution;

  @Parameter(defaultValue = "${plugin.artifacts}", readonly = true)
  List<Artifact> classPath;

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    // A folder for each execution, as a run removes the interfaces that it did not generate.
    String id = execution.getExecutionId();
    String name = List.of("default", "default-cli").contains(id) ? "hip" : "hip-" + id;
    Path build = Path.of(project.getBuild().getDirectory());
    Path interfaces = build.resolve("generated-sources").resolve(name);
    try {
      run(command(interfaces), Files.createDirectories(build).resolve(name + ".log"));
    } catch (IOException e) {
      throw new MojoExecutionException("Cannot run rocm-loader generate: " + e, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MojoExecutionException("Interrupted while compiling " + sourceDirectory + ".", e);
    }
    project.addCompileSourceRoot(interfaces.toString());
  }

  private List<String> command(Path interfaces) {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED"));
    // The first is for JDK 17.
    List.of("sun.stdout", "stdout", "sun.stderr", "stderr")
        .forEach(stream -> words.add("-D" + stream + ".encoding=UTF-8"));
    settings().forEach((name, value) -> words.add("-D" + SETTING + name + "=" + value));
    words.add("-cp");
    words.add(
        classPath.stream()
            .map(artifact -> artifact.getFile().getPath())
            .collect(Collectors.joining(File.pathSeparator)));
    words.addAll(List.of("dev.rocmloader.cli.Main", "generate", sourceDirectory.getPath()));
    words.add("--java=" + interfaces);
    // Not through a resource folder, whose copies would stay in the jar after their source is gone.
    words.add("--resources=" + project.getBuild().getOutputDirectory());
    words.add("--package=" + Objects.requireNonNullElse(packageName, ""));
    words.add("--min-occupancy=" + minOccupancy);
    words.add("--block-size=" + blockSize);
    // An empty element, as from a property that a profile leaves empty, is null.
    targets.stream().filter(Objects::nonNull).forEach(id -> words.add("--arch=" + id.strip()));
    includeDirectories.stream().filter(Objects::nonNull).forEach(path -> words.add("-I" + path));
    options.stream()
        .filter(Objects::nonNull)
        .forEach(option -> words.addAll(List.of("-X", option)));
    nameExpressions.stream().filter(Objects::nonNull).forEach(name -> words.add("--name=" + name));
    if (bundleSource) {
      words.add("--bundle-source");
    }
    if (failOnSpills) {
      words.add("--fail-on-spills");
    }
    return words;
  }

  private Map<String, String> settings() {
    Map<String, String> all = new TreeMap<>();
    settings.forEach((name, value) -> all.put(name, Objects.requireNonNullElse(value, "")));
    for (Properties given :
        List.of(
            project.getProperties(), session.getSystemProperties(), session.getUserProperties())) {
      given.stringPropertyNames().stream()
          .filter(name -> name.startsWith(SETTING))
          .forEach(name -> all.put(name.substring(SETTING.length()), given.getProperty(name)));
    }
    // Those are for the tests, and a compiler needs no GPU.
    all.putAll(Map.of("simulate", "", "emulate", ""));
    return all;
  }

  private void run(List<String> command, Path log)
      throws IOException, InterruptedException, MojoFailureException {
    getLog().debug("Running " + command);
    Process process =
        new ProcessBuilder(command)
            .directory(project.getBasedir())
            .redirectError(log.toFile())
            .start();
    try {
      process.inputReader(UTF_8).lines().forEach(getLog()::info);
      int status = process.waitFor();
      String messages = new String(Files.readAllBytes(log), UTF_8).strip();
      if (status != 0) {
        throw new MojoFailureException("Cannot build the kernels:\n" + messages + "\n");
      }
      messages.lines().forEach(getLog()::warn);
    } finally {
      process.destroy();
    }
  }
}

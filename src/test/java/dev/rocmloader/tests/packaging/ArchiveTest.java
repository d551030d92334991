package dev.rocmloader.tests.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command line's archive, unpacked in a folder with a space in its name. */
class ArchiveTest {
  private static final String NAME = "rocm-loader-" + Workspace.VERSION;

  private static Path home;
  private static Path launcher;

  /** A PATH with what the launcher needs, but no Java. */
  private static Path tools;

  @TempDir Path folder;

  @BeforeAll
  static void unpack(@TempDir Path temporary) throws IOException {
    Path parent = Files.createDirectory(temporary.resolve("my programs"));
    Path archive = Needs.ROOT.resolve("loader-cli/target/" + NAME + "-bin.tar.gz");
    Command.run("tar", "-xzf", archive, "-C", parent).succeeded();
    home = parent.resolve(NAME);
    launcher = home.resolve("bin/rocm-loader");
    tools = Files.createDirectory(temporary.resolve("tools"));
    for (String name : List.of("readlink", "sed")) {
      Files.createSymbolicLink(tools.resolve(name), Path.of(Needs.program(name)));
    }
  }

  private static Outcome run(Path program, Object javaHome, String path, String... arguments) {
    return Command.run(
        Stream.concat(Stream.of(program.toString()), Stream.of(arguments)).toList(),
        Map.of("JAVA_HOME", javaHome.toString(), "PATH", path),
        Command.LIMIT);
  }

  private Path fakeJava(String script) throws IOException {
    Path java = Files.createDirectory(folder.resolve("bin")).resolve("java");
    // Written by a child: a file that this JVM has open while it forks cannot be executed.
    Command.run(
            "sh", "-c", "printf '#!/bin/sh\\n%s\\n' \"$1\" >\"$0\"; chmod +x \"$0\"", java, script)
        .succeeded();
    return java;
  }

  @Test
  void compilesForADeviceAndLaunchesThere() throws IOException {
    RealRocm rocm = RealRocm.DEBIAN_5_2;
    Files.writeString(folder.resolve("k.hip"), "extern \"C\" __global__ void mine() {}");
    String script =
        """
        cd "$1"
        "$0" compile k.hip --arch native:1 -o k.hsaco
        "$0" inspect k.hsaco --kernels
        "$0" selftest
        """;
    Map<String, String> variables =
        Map.of(
            "JAVA_HOME",
            Jdk.PANAMA.home().toString(),
            "ROCM_LOADER_PLATFORM",
            "amd",
            "ROCM_LOADER_PATH",
            rocm.folder().toString(),
            "ROCM_LOADER_CACHE",
            "off",
            "ROCM_LOADER_EMULATE",
            rocm.wave64 + "," + rocm.wave32);
    List<String> words = List.of("sh", "-ec", script, launcher.toString(), folder.toString());
    Outcome outcome = Command.run(words, variables, Command.LIMIT).succeeded();
    assertThat(outcome.out()).containsSubsequence(rocm.wave32, "mine", "\nok ", "\nok ");
    assertThat(outcome.err()).hasLineCount(1).startsWith("Using platform=amd");
  }

  @Test
  void printsItsVersionThroughAChainOfLinks() throws IOException {
    Path first = Files.createSymbolicLink(folder.resolve("first"), launcher);
    Path second = Files.createSymbolicLink(folder.resolve("second"), first.getFileName());
    Outcome outcome = run(second, Jdk.JNA.home(), tools.toString(), "--version").succeeded();
    assertThat(outcome.all()).isEqualTo("rocm-loader " + Workspace.VERSION + "\n");
  }

  @Test
  void takesJavaFromThePathAndShowsExamples() {
    String path = tools + ":" + Jdk.PANAMA.home().resolve("bin");
    assertThat(run(launcher, "", path, "--help").succeeded().out())
        .contains("Examples:", "rocm-loader devices");
  }

  @Test
  void prefersJavaHomeAndPassesOnArgumentsAndTheExitStatus() throws IOException {
    String path = fakeJava("exit 99").getParent() + ":" + tools;
    Outcome outcome = run(launcher, Jdk.PANAMA.home(), path, "inspect", "no such * file");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("no such * file");
  }

  @Test
  void leavesTheChoiceOfCollectorToAUserWhoMakesOne() {
    Map<String, String> variables =
        Map.of("JAVA_HOME", Jdk.JNA.home().toString(), "JAVA_TOOL_OPTIONS", "-XX:+UseParallelGC");
    Outcome outcome =
        Command.run(List.of(launcher.toString(), "--version"), variables, Command.LIMIT);
    assertThat(outcome.succeeded().out()).startsWith("rocm-loader ");
  }

  @Test
  void saysThatJavaIsMissing() {
    Outcome outcome = run(launcher, "", tools.toString(), "--version");
    assertThat(outcome.status()).isOne();
    assertThat(outcome.err()).contains("no java on the PATH", "Java 17");
  }

  @Test
  void saysThatJavaHomeIsWrong() {
    Outcome outcome = run(launcher, folder, tools.toString(), "--version");
    assertThat(outcome.status()).isOne();
    assertThat(outcome.err()).contains("JAVA_HOME is " + folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.8.0_402", "11.0.22", "16"})
  void saysThatJavaIsTooOld(String version) throws IOException {
    fakeJava("echo 'openjdk version \"" + version + "\" 2024-01-16' >&2");
    Outcome asked = run(launcher, folder, tools.toString(), "--version");
    assertThat(asked.status()).isOne();
    assertThat(asked.err()).contains("needs Java 17 or later", "is " + version + ".");

    Files.writeString(folder.resolve("release"), "JAVA_VERSION=\"" + version + "_1\"\n");
    assertThat(run(launcher, folder, tools.toString(), "--version").err())
        .contains("is " + version + "_1.");
  }

  @Test
  void completesCommandsAndOptionsInBash() {
    String script =
        """
        source "$0"
        read -r _ _ function _ < <(complete -p rocm-loader | sed 's/-o default //')
        offer() {
          COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
          "$function"
          echo "${COMPREPLY[*]}"
        }
        offer rocm-loader ins
        offer rocm-loader devices --sp
        """;
    assertThat(Command.run("bash", "-c", script, completion()).succeeded().out())
        .isEqualTo("inspect\n--spark\n");
  }

  @Test
  void registersItsCompletionInZsh() {
    String script = "autoload compinit; compinit -uD; source \"$0\"; echo $_comps[rocm-loader]";
    Outcome outcome = Command.run(Needs.program("zsh"), "-fc", script, completion()).succeeded();
    assertThat(outcome.out()).contains("_complete_rocm-loader");
    assertThat(outcome.err()).isEmpty();
  }

  private static Path completion() {
    return home.resolve("share/bash-completion/completions/rocm-loader");
  }

  @Test
  void hasTheLicence() {
    assertThat(home.resolve("LICENSE")).hasSameBinaryContentAs(Needs.ROOT.resolve("LICENSE"));
  }

  @Test
  void everyLibraryInItsJarHasANotice() throws IOException {
    Map<String, String> libraries =
        Map.of(
            "picocli/", "picocli",
            "org/jspecify/", "JSpecify",
            "com/fasterxml/jackson/core/", "Jackson Core",
            "com/sun/jna/", "Java Native Access");
    assertThat(Jars.names(home.resolve("lib/rocm-loader.jar")))
        .map(name -> name.replaceFirst("^META-INF/versions/\\d+/", ""))
        .filteredOn(name -> name.endsWith(".class") && !name.startsWith("dev/rocmloader/"))
        .isNotEmpty()
        .filteredOn(name -> libraries.keySet().stream().noneMatch(name::startsWith))
        .as("classes of a library that has no notice")
        .isEmpty();
    assertThat(home.resolve("NOTICES.txt"))
        .content()
        .contains(libraries.values())
        .contains("libffi");
  }

  @Test
  void hasTheFilesThatItsNoticesPointTo() throws IOException {
    String notices = Files.readString(home.resolve("NOTICES.txt"));
    assertThat(
            Pattern.compile("licenses/\\S*\\w").matcher(notices).results().map(MatchResult::group))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(home.resolve(name)).exists());
    Path jackson = home.resolve("licenses/jackson-core/META-INF");
    assertThat(jackson.resolve("NOTICE")).content().contains("Jackson");
    assertThat(home.resolve("licenses/libffi/LICENSE"))
        .content()
        .startsWith("libffi - Copyright")
        .containsOnlyOnce("Copyright")
        .contains("Permission is hereby granted", "WITHOUT WARRANTY");
    assertThat(home.resolve("licenses/jna-jpms/META-INF/AL2.0")).content().contains("Apache");
  }
}

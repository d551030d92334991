package dev.rocmloader.tests.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.isolation.Natives;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What scripts/test-windows runs. Its name keeps it out of an ordinary build. */
@Execution(ExecutionMode.SAME_THREAD)
class UnderWine {
  private static final String SDK = "ROCm 日本語 é";

  @TempDir private static Path folder;
  private static Path sdk;

  @BeforeAll
  static void install() throws IOException {
    Release.natives();
    sdk = folder.resolve(SDK);
    Path bin = Files.createDirectories(sdk.resolve("bin"));
    // HIPRTC needs a DLL that only its own folder has.
    Release.compile(
        "windows", "-shared", Natives.source("stand_in"), "-o", bin.resolve("helper.dll"));
    Path hip = folder.resolve("hip.c");
    Files.writeString(hip, "int hipInit(unsigned); int forwarded(void) { return hipInit(0); }");
    Release.compile(
        "windows", "-shared", hip, bin.resolve("helper.dll"), "-o", bin.resolve("hiprtc0602.dll"));
    for (String name :
        List.of(
            "amdhip64.dll",
            "amdhip64_6.dll",
            "amdhip64_10.dll",
            "amd_comgr_2.dll",
            "hiprtc0507.dll")) {
      Files.copy(bin.resolve("helper.dll"), bin.resolve(name));
    }
    Files.writeString(bin.resolve("broken.dll"), "not a DLL");
    // JDK 24 seeds its default SecureRandom through a network call that Wine 8 lacks.
    Files.writeString(
        folder.resolve("security"), "security.provider.1=SunMSCAPI\nsecurity.provider.2=SUN\n");
  }

  @AfterAll
  static void stopWine() {
    Command.run(List.of(Needs.program("wineserver"), "-w"), variables(), Command.LIMIT);
    // JUnit would warn of each link that leads out of the prefix.
    Natives.run("rm", "-rf", folder.resolve("wine"));
  }

  @ParameterizedTest
  @CsvSource({"17, jna", "24, panama"})
  void theHighestVersionLoadsFromAUnicodePathAndIsShared(int jdk, String ffi) {
    assertThat(run(jdk, Map.of("HIP_PATH", windows(sdk))))
        .contains(
            "isolation=local",
            "through " + ffi,
            SDK + "\\bin\\amdhip64_10.dll",
            SDK + "\\bin\\hiprtc0602.dll",
            "hipInit 42",
            "absent OptionalLong.empty",
            "shared true",
            "callback 7",
            "Cannot load " + windows(sdk) + "\\bin\\broken.dll: ");
  }

  @Test
  void aHipThatTheHostLoadedIsAdopted() throws IOException {
    Path plain = Files.createDirectory(folder.resolve("plain"));
    for (Path file : Natives.files(sdk.resolve("bin"))) {
      Files.copy(file, plain.resolve(file.getFileName()));
    }
    String hip = windows(plain.resolve("amdhip64_6.dll"));
    assertThat(run(24, Map.of(), hip)).contains("the host had already loaded " + hip, "hipInit 42");
  }

  @Test
  void failuresSayWhy() {
    assertThat(run(24, Map.of())).containsIgnoringCase("System32 (system): no amdhip64.dll");
    assertThat(run(24, Map.of("HIP_PATH", windows(sdk), "ROCM_LOADER_ISOLATION", "namespace")))
        .contains("isolation is \"namespace\"");
  }

  @Test
  void aLaterProcessRemovesTheShimOfAnEarlierOne() throws IOException {
    Path temp = Files.createDirectory(folder.resolve("temp"));
    Map<String, String> settings = Map.of("ROCM_LOADER_TMPDIR", windows(temp));
    run(24, settings);
    Path first = Natives.files(temp).get(0);
    Files.setLastModifiedTime(first.resolve("rocm-loader-shim.dll"), FileTime.fromMillis(1000));
    run(24, settings);
    assertThat(Natives.files(temp)).hasSize(1).doesNotContain(first);
  }

  private static String run(int jdk, Map<String, String> settings, String... arguments) {
    List<String> entries = new ArrayList<>(Jvm.testClassPath());
    entries.add(0, Release.natives().toString());
    String classPath =
        entries.stream().map(entry -> windows(Path.of(entry))).collect(Collectors.joining(";"));
    Path java = Needs.conda("windows-jdk-" + jdk).resolve("Library/lib/jvm/bin/java.exe");
    List<String> words = new ArrayList<>(List.of(Needs.program("wine"), java.toString()));
    words.addAll(List.of("-Xmx128m", "--enable-native-access=ALL-UNNAMED", "-cp", classPath));
    words.add("-Djava.security.properties=" + windows(folder.resolve("security")));
    words.add(WindowsScenario.class.getName());
    words.addAll(List.of(arguments));
    Map<String, String> variables = variables();
    variables.putAll(settings);
    return Command.run(words, variables, Command.LIMIT).succeeded().out();
  }

  private static Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>();
    variables.put("WINEPREFIX", folder.resolve("wine").toString());
    variables.put("WINEDEBUG", "-all");
    // Or Wine offers to download its .NET and its browser.
    variables.put("WINEDLLOVERRIDES", "mscoree,mshtml=");
    variables.put("LC_ALL", "C.UTF-8");
    return variables;
  }

  private static String windows(Path path) {
    return "Z:" + path.toString().replace('/', '\\');
  }
}

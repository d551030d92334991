package dev.rocmloader.tests.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.isolation.Natives;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** What the shipped binaries need and export, as binutils reads them. */
class BinaryAuditTest {
  private static final List<String> LINUX_FILES =
      List.of(
          "librocm-loader-anchor.so",
          "librocm-loader-shim.so",
          "rocm-loader-probe",
          "librocm-simulator.so",
          "librocm-guest.so",
          "rocm-run");

  @Test
  void theJarsBinariesNeedOnlyTheCLibraryAndExportOnlyTheirLists() throws IOException {
    List<Path> linux = filesUnder(Natives.once("unpacked-jars", BinaryAuditTest::unpackJars));
    assertThat(linux).map(BinaryAuditTest::name).hasSameElementsAs(LINUX_FILES);
    for (Path file : linux) {
      audit(file);
    }
  }

  @Test
  void aReleaseHasBothProcessorsAndAsksForNoMoreThanGlibc228() throws IOException {
    for (String processor : List.of("x86-64", "aarch64")) {
      List<Path> files =
          filesUnder(Release.natives()).stream()
              .filter(file -> file.getParent().endsWith("linux-" + processor))
              .toList();
      assertThat(files).map(BinaryAuditTest::name).containsExactlyInAnyOrderElementsOf(LINUX_FILES);
      for (Path file : files) {
        audit(file);
        assertThat(readelf("-h", file)).containsPattern("(?i)Machine:.*" + processor);
        assertThat(matches("Name: GLIBC_(\\S+)", readelf("-V", file)))
            .as(file.toString())
            .isNotEmpty()
            .allMatch(version -> version.matches("2\\.(1?\\d|2[0-8])(\\.\\d)?"));
      }
    }
  }

  @Test
  void theWindowsShimNeedsOnlyTheSystemAndExportsOnlyItsList() throws IOException {
    Path shim = Release.shimFolder("windows-x86-64").resolve("rocm-loader-shim.dll");
    String dump = Natives.run(Needs.program("x86_64-w64-mingw32-objdump"), "-p", shim);
    assertThat(matches("DLL Name: (\\S+)", dump)).containsOnly("KERNEL32.dll", "msvcrt.dll");
    assertThat(matches("(?m)^\\s+\\[\\s*\\d+] (\\w+)$", dump))
        .containsExactlyInAnyOrderElementsOf(
            Files.readAllLines(Natives.PRODUCT.resolve("windows/exports.txt")));
  }

  private static void audit(Path file) throws IOException {
    String dynamic = readelf("-d", file);
    assertThat(matches("\\(NEEDED\\).*\\[(.*)]", dynamic))
        .as(file.toString())
        .contains("libc.so.6")
        .allMatch(name -> name.matches("lib(c|dl|pthread)\\.so\\.\\d|ld-linux.*"));
    assertThat(dynamic).as(file.toString()).doesNotContain("RPATH", "RUNPATH", "TEXTREL");
    assertThat(matches("GNU_STACK.* (RW.) ", readelf("-l", file))).containsExactly("RW ");
    String defined = "(?m)(?:GLOBAL|WEAK|UNIQUE) +\\w+ +(?:\\d+|ABS) ([^@\\s]+)";
    assertThat(matches(defined, readelf("--dyn-syms", file)))
        .as("exports of %s", file)
        .containsExactlyInAnyOrderElementsOf(listedExports(name(file)));
  }

  private static List<String> listedExports(String file) throws IOException {
    if (file.equals("librocm-simulator.so")) {
      Path list = Needs.ROOT.resolve("loader-simulator/src/main/c/exports.map");
      return matches("(\\w+);", Files.readString(list));
    }
    if (file.equals("librocm-guest.so")) {
      return Files.readAllLines(
          Needs.ROOT.resolve("loader-simulator/src/main/c/guest/exports.txt"));
    }
    String part = file.replaceAll(".*-|\\.so", "");
    return part.equals("probe") || part.equals("run")
        ? List.of()
        : Files.readAllLines(Natives.PRODUCT.resolve(part + "/exports.txt"));
  }

  /** By content, so that a binary under any name in any of our jars is audited. */
  private static void unpackJars(Path folder) throws IOException {
    for (String jar : Jvm.testClassPath()) {
      if (!jar.endsWith(".jar") || !Path.of(jar).startsWith(Needs.ROOT.normalize())) {
        continue;
      }
      try (ZipFile zip = new ZipFile(jar)) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          try (InputStream in = zip.getInputStream(entry)) {
            byte[] bytes = in.readAllBytes();
            if (entry.getName().startsWith("dev/") && bytes.length > 4 && bytes[0] == 0x7f) {
              Path file = folder.resolve(entry.getName());
              Files.createDirectories(file.getParent());
              Files.write(file, bytes);
            }
          }
        }
      }
    }
  }

  private static String readelf(String option, Path file) {
    return Natives.run("env", "LC_ALL=C", Needs.program("readelf"), "-W", option, file);
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static List<Path> filesUnder(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private static String name(Path file) {
    return file.getFileName().toString();
  }
}

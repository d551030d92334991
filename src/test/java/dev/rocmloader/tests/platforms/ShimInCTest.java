package dev.rocmloader.tests.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.isolation.Natives;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs shim_test.c on a release's files. */
class ShimInCTest {
  private static final String ANYWHERE =
      "any_signature many_symbols data shared_errno threads keys mailbox ";
  private static final String ALL =
      ANYWHERE
          + "thread_locals signals environment global_dlopen host_setuid host_fork"
          + " host_static_tls ";

  @Test
  void itPassesOnThisMachinesGlibc() {
    Path tests = forGlibc("x86_64");
    assertThat(Natives.run(tests.resolve("shim_test"), Release.shimFolder("linux-x86-64"), tests))
        .isEqualTo(lines(ALL));
  }

  @Test
  void itPassesOnTheOldestGlibc() {
    assertThat(onOldGlibc(Release.shimFolder("linux-x86-64")).succeeded().out())
        .isEqualTo(lines(ALL));
  }

  @ParameterizedTest
  @ValueSource(strings = {"host_setuid", "host_fork", "host_static_tls"})
  void theOldestGlibcHarmsTheHostUnlessItsLibpthreadIsContained(String check) {
    Path shim = Natives.once("uncontained", ShimInCTest::buildUncontained);
    assertThat(onOldGlibc(shim, "threads").succeeded().out()).isEqualTo("threads\n");
    assertThat(onOldGlibc(shim, check).status()).isNotZero();
  }

  @Test
  void itPassesOnAarch64() {
    Path tests = forGlibc("aarch64");
    String out =
        Natives.run(
            List.of(Needs.program("qemu-aarch64"), "-L", Release.sysroot("aarch64")),
            List.of(tests.resolve("shim_test"), Release.shimFolder("linux-aarch64"), tests));
    assertThat(out).isEqualTo(lines(ALL));
  }

  @Test
  void itPassesOnMuslWithoutANamespace() {
    String musl = Needs.program("musl-gcc");
    Path tests = Natives.once("c-tests-musl", to -> build(to, words -> Natives.run(musl, words)));
    assertThat(Natives.run(tests.resolve("shim_test"), Release.shimFolder("linux-x86-64"), tests))
        .isEqualTo(lines(ANYWHERE + "no_namespace "));
  }

  private static String lines(String checks) {
    return checks.replace(' ', '\n');
  }

  private static Outcome onOldGlibc(Path shim, String... check) {
    Path tests = forGlibc("x86_64");
    Path libraries = Release.sysroot("x86_64").resolve("lib64");
    return Command.run(
        Natives.words(
            List.of(libraries.resolve("ld-linux-x86-64.so.2"), "--library-path", libraries),
            List.of(tests.resolve("shim_test"), shim, tests, List.of(check))));
  }

  private static Path forGlibc(String processor) {
    Release.natives();
    return Natives.once(
        "c-tests-" + processor, to -> build(to, words -> Release.compile(processor, words)));
  }

  private static void build(Path folder, Consumer<List<?>> compiler) {
    List<String> flags =
        List.of("-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror", "-fPIC", "-ldl", "-pthread");
    Path own = Natives.RESOURCES.resolve("platforms");
    compiler.accept(List.of(own.resolve("shim_test.c"), flags, "-o", folder.resolve("shim_test")));
    for (Path source :
        List.of(
            Natives.source("hazards"), Natives.source("signatures"), own.resolve("static_tls.c"))) {
      String library = "lib" + source.getFileName().toString().replace(".c", ".so");
      compiler.accept(List.of("-shared", source, flags, "-o", folder.resolve(library)));
    }
  }

  /** A shim that cannot tell glibc's version, and so takes it for a recent one. */
  private static void buildUncontained(Path folder) throws IOException {
    String anchor = "librocm-loader-anchor.so";
    Files.copy(Release.shimFolder("linux-x86-64").resolve(anchor), folder.resolve(anchor));
    Release.compile(
        "x86_64",
        Natives.files(Natives.PRODUCT.resolve("shim")).stream()
            .filter(file -> file.toString().matches(".*(\\.c|x86_64\\.S)"))
            .toList(),
        List.of("-D_GNU_SOURCE", "-fPIC", "-shared", "-ldl", "-pthread"),
        "-Wl,-z,now,--wrap=gnu_get_libc_version",
        List.of("-o", folder.resolve("librocm-loader-shim.so")));
  }
}

package dev.rocmloader.tests.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheAcrossProcessesTest {
  @TempDir Path folder;

  @Test
  void aHitLoadsNoLlvmAndAnyChangeIsAMiss() throws IOException {
    Files.writeString(
        folder.resolve("k.hip"),
        "#include \"h.h\"\ntemplate <int N> __global__ void k(int *p) { *p = N + H; }");
    Files.writeString(folder.resolve("h.h"), "#define H 1");
    // Two processes race to fill the same entry.
    assertThat(
            Stream.of(jvm(), jvm())
                .map(
                    jvm ->
                        CompletableFuture.supplyAsync(
                            () -> compile(jvm), work -> new Thread(work).start()))
                .toList())
        .allSatisfy(run -> assertThat(run.join()).endsWith("_Z1kILi2EEvPi"));
    assertThat(compile(jvm())).isEqualTo("cached _Z1kILi2EEvPi");

    try (Stream<Path> entries = Files.list(folder.resolve("cache/v1"))) {
      List<Path> all = entries.filter(file -> !file.endsWith("added")).toList();
      assertThat(all).as("the list of headers, and the code").hasSize(2);
      for (Path entry : all) {
        Files.writeString(entry, "damaged");
      }
    }
    assertThat(compile(jvm())).startsWith("compiled");
    assertThat(compile(jvm())).startsWith("cached");

    assertThat(compile(jvm(), "-O1")).startsWith("compiled");
    // Two of these have their libraries in the same folder as 7.2.
    for (RealRocm other : List.of(RealRocm.DEBIAN_6_4, RealRocm.CONDA_6_3, RealRocm.DEBIAN_5_2)) {
      assertThat(compile(jvm().rocm(other))).startsWith("compiled");
    }
    assertThat(compile(jvm().env("HIPRTC_COMPILE_OPTIONS_APPEND", "-O1"))).startsWith("compiled");
    Files.writeString(folder.resolve("h.h"), "#define H 2");
    assertThat(compile(jvm())).startsWith("compiled");
  }

  @Test
  void anUnwritableFolderOnlyCostsTime() throws IOException {
    Files.writeString(folder.resolve("k.hip"), "template <int N> __global__ void k(int *p) {}");
    Files.writeString(folder.resolve("cache"), "a file is in the way");
    assertThat(compile(jvm())).startsWith("compiled");
  }

  private Jvm jvm() {
    // On a hit in comgr's own cache, it lists no included files.
    return Jvm.on(Jdk.PANAMA)
        .rocm(RealRocm.DEBIAN_7_2)
        .env("AMD_COMGR_CACHE", 0)
        .set("cache", folder.resolve("cache"));
  }

  private String compile(Jvm jvm, String... options) {
    return jvm.run(
            Scenario.class,
            Stream.concat(Stream.of(folder.resolve("k.hip")), Stream.of(options)).toArray())
        .succeeded()
        .out()
        .strip();
  }

  static class Scenario {
    public static void main(String[] arguments) throws IOException {
      TargetId target = TargetId.parse("gfx90a");
      CompiledCode code =
          Hiprtc.file(Path.of(arguments[0]))
              .nameExpression("k<2>")
              .target(target, Arrays.copyOfRange(arguments, 1, arguments.length))
              .compile();
      boolean loaded =
          Files.readString(Path.of("/proc/self/maps")).contains("rocm-loader-")
              || ProcessHandle.current().children().findAny().isPresent();
      System.out.println(
          (loaded ? "compiled " : "cached ") + code.loweredNames(target).get("k<2>"));
    }
  }
}

package dev.rocmloader.tests.guests;

import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.RealRocm;
import dev.rocmloader.tests.isolation.Natives;
import java.nio.file.Path;
import java.util.List;

/** Builds resources/guests as hipcc would. The 7.2 root has a linker, but no clang. */
final class Guests {
  private Guests() {}

  static Path engine() {
    return build("engine", "-shared", "-lhiprtc", "-lhsa-runtime64", "-l:librocblas.so.5");
  }

  static Path program() {
    return build("program");
  }

  private static Path build(String name, String... options) {
    Natives.Recipe recipe =
        folder -> {
          Path object = folder.resolve(name + ".o");
          Natives.run(
              Needs.program("clang-22"),
              "--sysroot=" + RealRocm.DEBIAN_7_2.root(),
              List.of("-c", "-fPIC", "-O1", "-g", "-nogpulib", "-nogpuinc", "-w"),
              List.of("-include", "__clang_hip_runtime_wrapper.h"),
              List.of("--offload-arch=gfx942", "--offload-arch=gfx1100"),
              Natives.RESOURCES.resolve("guests/" + name + ".hip"),
              List.of("-o", object));
          RealRocm.DEBIAN_7_2
              .run(
                  Natives.words(
                      "g++", object, List.of(options), "-lamdhip64", "-o", folder.resolve(name)))
              .succeeded();
        };
    return Natives.once("guest-" + name, recipe).resolve(name);
  }
}

package dev.rocmloader.tests.loading;

import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Code objects as LLVM's tools leave them, and damaged ones, on the real runtimes. */
class LoadTest {
  private static final String COMPILE =
      "clang-22 -x hip -nogpuinc -nogpulib -O2 -fuse-cuid=none --offload-arch=gfx90a"
          + " --cuda-device-only --no-gpu-bundle-output -mcode-object-version=";

  @TempDir static Path folder;

  @BeforeAll
  static void makeObjects() throws IOException {
    Files.writeString(
        folder.resolve("k.hip"),
        """
        __attribute__((device)) int counter = 41, empty[0];
        extern "C" __attribute__((global)) void k(int *out) { *out = counter; }
        """);
    Files.writeString(folder.resolve("undefined.s"), ".data\n.quad elsewhere\n");
    for (int version = 4; version <= 6; version++) {
      tool(COMPILE + version + " @k.hip -o @v" + version + ".co");
    }
    Files.writeString(
        folder.resolve("opencl.cl"),
        """
        kernel __attribute__((reqd_work_group_size(4, 2, 1))) void fixed(void) {}
        kernel void shares(local int *tile) { *tile = 1; }
        """);
    tool(
        "clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -mcode-object-version=4 -nogpulib -O2"
            + " -cl-no-stdinc @opencl.cl -o @opencl.co");
    tool(COMPILE + "4 -S @k.hip -o @k.s");
    String custom = "custom.config:\n  Multiple:\n    3: 32\namdhsa.version:";
    Files.writeString(
        folder.resolve("custom.s"),
        Files.readString(folder.resolve("k.s")).replace("amdhsa.version:", custom));
    String assemble = "clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -mcode-object-version=4 -c";
    tool(assemble + " @k.s -o @unlinked.o");
    tool(assemble + " @undefined.s -o @undefined.o");
    tool(assemble + " @custom.s -o @custom.o");
    tool("ld.lld-22 -shared @custom.o -o @custom.co");
    tool("ld.lld-22 -shared @unlinked.o @undefined.o -o @undefined.co");
    tool("ld.lld-22 -shared --emit-relocs @unlinked.o -o @with-relocations.co");
    tool("llvm-strip-22 @v4.co -o @stripped.co");
    tool("llvm-strip-22 --keep-symbol=k.kd @v4.co -o @partly-stripped.co");
    tool("llvm-strip-22 --strip-sections @v4.co -o @no-sections.co");
    tool("llvm-objcopy-22 --remove-section=.note @v4.co @no-note.co");
    makeLibrary();
  }

  /** Three source files. The second is compressed, and the third is for another chip. */
  private static void makeLibrary() throws IOException {
    Files.writeString(
        folder.resolve("unit.hip"),
        """
        #define __global__ __attribute__((global))
        #define __device__ __attribute__((device))
        struct dim3 { unsigned x, y, z; };
        extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
        __device__ int VARIABLE = VALUE;
        inline __device__ int everywhere = VALUE;
        extern "C" __global__ void KERNEL(int *out) { *out = VARIABLE + everywhere++; }
        template <int N> __global__ void shared() {}
        template __global__ void shared<1>();
        namespace inner { static __global__ void own(int *out) { *out = VALUE; } }
        void *KEEP = (void *)inner::own;
        """);
    List<String> options =
        List.of("gfx90a,gfx1030", "gfx90a:xnack-,gfx90a:xnack+ --offload-compress", "gfx1030");
    for (int i = 0; i < options.size(); i++) {
      tool(
          "clang-22 -x hip -nogpuinc -nogpulib -O2 -fPIC -mcode-object-version=4 -c @unit.hip"
              + " -DKERNEL=k# -DVARIABLE=v# -DKEEP=keep# -DVALUE=4# -o @unit#.o --offload-arch="
                  .replace("#", "" + i)
              + options.get(i));
    }
    tool("ld.lld-22 -shared @unit0.o @unit1.o @unit2.o -o @library.so");
  }

  /** A word that starts with @ is a file in the folder. */
  private static void tool(String command) {
    String[] words = command.split(" ");
    words[0] = Needs.program(words[0]);
    Command.run(
            Stream.of(words)
                .map(word -> word.startsWith("@") ? folder.resolve(word.substring(1)) : word)
                .toArray())
        .succeeded();
  }

  private static Stream<DynamicTest> on(Jdk jdk, RealRocm rocm, String gpus) {
    return Jvm.on(jdk)
        .rocm(rocm)
        .set("simulate", gpus)
        .option("-Dobjects=" + folder)
        // In this order, as the first listens for a warning that comes once.
        .checks(HsaLoadChecks.class, LoadChecks.class);
  }

  @TestFactory
  Stream<DynamicTest> onRocm72WithOneGpu() {
    return on(Jdk.PANAMA, RealRocm.DEBIAN_7_2, "gfx90a");
  }

  @TestFactory
  Stream<DynamicTest> onRocm63() {
    return on(Jdk.JNA, RealRocm.CONDA_6_3, "gfx90a:count=2");
  }

  @TestFactory
  Stream<DynamicTest> onRocm52() {
    return on(Jdk.PANAMA, RealRocm.DEBIAN_5_2, "gfx90a:count=2");
  }
}

package dev.rocmloader.tests.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rocmloader.target.BinaryFormatException;
import dev.rocmloader.target.internal.linking.Bitcode;
import dev.rocmloader.target.internal.linking.LinkSymbol;
import dev.rocmloader.target.internal.linking.ObjectFile;
import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Builds inputs with LLVM's own tools, and links them on each ROCm and with the command. */
class LinkTest {
  private static final String HIP = "-x hip -nogpuinc -nogpulib -O2 -c --offload-arch=gfx942 ";
  private static final String IR = "-target amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -c ";

  @TempDir static Path inputs;
  @TempDir Path folder;

  @BeforeAll
  static void build() throws IOException {
    for (String name :
        List.of(
            "kernel.hip",
            "middle.ll",
            "triple.s",
            "members.hip",
            "linkages.ll",
            "constructor.ll",
            "wave-callee.hip",
            "wave-caller.ll",
            "two-locals.cl")) {
      Files.copy(Needs.ROOT.resolve("src/test/resources/link").resolve(name), inputs.resolve(name));
    }
    String rdc = HIP + "--offload-arch=gfx1100 -fgpu-rdc members.hip ";
    String device = HIP + "-fgpu-rdc --cuda-device-only --no-gpu-bundle-output members.hip -DNEW ";
    tool("clang-19", rdc + "-DOLD --no-offload-new-driver -o old.o");
    tool("clang-19", rdc + "-DNEW --offload-new-driver -o new.o");
    tool("clang-19", rdc + "-o unused.o");
    tool("clang-19", "-c -x c /dev/null -o host.o");
    tool("clang-22", device + "-emit-llvm -o llvm22.bc");
    tool("clang-22", IR + "llvm22.bc -o device.o");
    tool("clang-19", IR + "-w -emit-llvm linkages.ll -o linkages.bc");
    tool("clang-19", IR + "-w linkages.ll -o linkages.o");
    for (int wave : new int[] {32, 64}) {
      String size = wave == 64 ? " -mwavefrontsize64" : "";
      String rdna = IR.replace("gfx942", "gfx1100") + "-w -O2" + size;
      tool(
          "clang-19",
          HIP.replace("gfx942", "gfx1100")
              + "-fgpu-rdc --cuda-device-only --no-gpu-bundle-output -emit-llvm -D__device__=__attribute__((device)) wave-callee.hip -o callee.bc"
              + size);
      tool("clang-19", rdna + " callee.bc -o callee" + wave + ".o");
      tool("clang-19", rdna + " wave-caller.ll -o caller" + wave + ".o");
    }
    tool("clang-19", IR + "-cl-std=CL2.0 two-locals.cl -o two-locals.o");
    String constructor = Files.readString(inputs.resolve("constructor.ll"));
    for (String name : List.of("g", "h")) {
      Files.writeString(inputs.resolve(name + ".ll"), constructor.replaceAll("@g\\b", "@" + name));
      tool("clang-22", IR + "-w %1$s.ll -o %1$s.o".formatted(name));
      tool("ld.lld-22", "-shared %1$s.o -o %1$s.co".formatted(name));
    }
    tool("llvm-ar-22", "rcS libconstructors.a g.co h.co");
    tool("llvm-ar-22", "rc libmixed.a host.o unused.o new.o old.o");
    tool("llvm-ar-22", "rc libloose.a linkages.bc device.o");
  }

  private static Outcome tool(String program, String words) {
    Stream<String> start = Stream.of("env", "-C", inputs.toString(), Needs.program(program));
    Outcome outcome = Command.run(Stream.concat(start, Stream.of(words.split(" "))).toArray());
    outcome.succeeded();
    return outcome;
  }

  private Jvm emulating(Jdk jdk, RealRocm rocm) {
    return Jvm.on(jdk)
        .rocm(rocm)
        .set("emulate", "gfx942,gfx1100")
        .set("cache", inputs.resolve("cache"))
        .env("CUDA_PATH", Needs.conda("cuda-13"))
        .option("-D" + OnLinkInputs.PROPERTY + "=" + inputs);
  }

  @TestFactory
  Stream<DynamicTest> onRocm72() throws ClassNotFoundException {
    Class<?> onEitherPlatform = Class.forName("dev.rocmloader.tests.gpu.LinkChecks");
    return emulating(Jdk.PANAMA, RealRocm.DEBIAN_7_2)
        .checks(
            MixedInputChecks.class,
            LinkRuleChecks.class,
            LinkAgreementChecks.class,
            onEitherPlatform);
  }

  @TestFactory
  Stream<DynamicTest> onRocm63() {
    return emulating(Jdk.JNA, RealRocm.CONDA_6_3)
        .checks(MixedInputChecks.class, LinkAgreementChecks.class);
  }

  @Test
  void rocm52SaysThatItCannotLink() {
    Outcome outcome =
        Jvm.on(Jdk.PANAMA)
            .rocm(RealRocm.DEBIAN_5_2)
            .runCli(
                "compile",
                inputs.resolve("kernel.hip"),
                inputs.resolve("middle.ll"),
                "--arch",
                "gfx90a",
                "-o",
                folder.resolve("k.co"));
    assertThat(outcome.status()).as(outcome.all()).isEqualTo(3);
    assertThat(outcome.err()).contains("need ROCm 6.2 or later");
  }

  @Test
  void theCommandTakesFilesAndOptionsForATargetAndCreatesTheOutputsFolder() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("k.hip"), "extern \"C\" { __device__ int hip_variable = A + B; }");
    Path output = folder.resolve("new/folder/all.s");
    Jvm.on(Jdk.PANAMA)
        .rocm(RealRocm.DEBIAN_7_2)
        .runCli(
            "compile",
            "-X-Xclang",
            "-X-fno-validate-pch",
            "-DA=40",
            "--link-option",
            "-O1",
            "--arch-option",
            "gfx942=-DB=2",
            "--arch-link-option=gfx942=-g",
            "--arch-file",
            "gfx942=" + inputs.resolve("middle.ll"),
            "--emit",
            "assembly",
            "-o",
            output,
            "--arch",
            "gfx942",
            source,
            inputs.resolve("new.o"))
        .succeeded();
    assertThat(output)
        .content()
        .contains("from_ir:", "from_new_driver:")
        .containsPattern("hip_variable:\\s+\\.long\\s+42");
  }

  @Test
  void symbolsAreReadAsLlvmNmReadsThem() throws IOException {
    Map<Character, LinkSymbol.Use> uses =
        Map.of(
            'U',
            LinkSymbol.Use.NEEDS,
            'w',
            LinkSymbol.Use.NEEDS_WEAKLY,
            'v',
            LinkSymbol.Use.NEEDS_WEAKLY,
            'W',
            LinkSymbol.Use.DEFINES_WEAKLY,
            'V',
            LinkSymbol.Use.DEFINES_WEAKLY,
            'C',
            LinkSymbol.Use.DEFINES_WEAKLY);
    for (String name : List.of("linkages.bc", "linkages.o", "llvm22.bc", "device.o")) {
      List<String> expected =
          tool("llvm-nm-22", "--extern-only --portability " + name)
              .out()
              .lines()
              .map(line -> line.split(" "))
              .map(
                  row -> row[0] + ' ' + uses.getOrDefault(row[1].charAt(0), LinkSymbol.Use.DEFINES))
              .toList();
      assertThat(symbols(name, Files.readAllBytes(inputs.resolve(name))))
          .map(symbol -> symbol.name() + ' ' + symbol.use())
          .as(name)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void damagedBitcodeAndObjectsAreReadOrRefused() throws IOException {
    Random random = new Random(1);
    for (String name : List.of("llvm22.bc", "linkages.o")) {
      byte[] sound = Files.readAllBytes(inputs.resolve(name));
      int refused = 0;
      for (int i = 0; i < 2000; i++) {
        byte[] bytes = sound.clone();
        bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
        Throwable failure = catchThrowable(() -> symbols(name, bytes));
        if (failure != null) {
          assertThat(failure).isInstanceOf(BinaryFormatException.class).hasMessageContaining(name);
          refused++;
        }
      }
      assertThat(refused).isPositive();
    }
  }

  private static List<LinkSymbol> symbols(String name, byte[] bytes) {
    return name.endsWith(".bc")
        ? Bitcode.read(name, bytes).symbols()
        : ObjectFile.read(name, bytes).symbols();
  }
}

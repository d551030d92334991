package dev.rocmloader.tests.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.Compilation;
import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Intermediate.Form;
import dev.rocmloader.hip.Toolchain;
import dev.rocmloader.hsa.Agent;
import dev.rocmloader.hsa.Hsa;
import dev.rocmloader.hsa.HsaBuffer;
import dev.rocmloader.hsa.HsaExecutable;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the inputs of a link must agree on, and what a compiler that writes them relies on. */
class LinkAgreementChecks extends OnLinkInputs {
  private static final Grid ONE = Grid.blocks(1).withBlock(1);

  private final Device rdna = Hip.device(1);

  private static int run(Device gpu, CompiledCode code, int value) {
    try (GpuModule module = gpu.load(code);
        DeviceBuffer data = gpu.upload(new int[] {value})) {
      module.kernel("k").launch(ONE, data);
      return data.downloadInts()[0];
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "define float @steps(i32 %v) { ret float 0.0 } | float steps(i32)",
        "define i32 @steps(i64 %v) { ret i32 0 } | i32 steps(i64)",
        "define i32 @steps(i32 %v, i32 %w) { ret i32 0 } | i32 steps(i32, i32)",
        "@steps = addrspace(1) global i32 0 | i32 steps"
      })
  void aDefinitionOfAnotherTypeIsNamed(String ir, String defined) throws IOException {
    Compilation link = files("wave-caller.ll").input("other.ll", ir.getBytes(UTF_8)).target(RDNA);
    assertThatThrownBy(link::compile)
        .hasMessageContainingAll(
            "wave-caller.ll declares i32 steps(i32)", "other.ll defines " + defined);
  }

  @ParameterizedTest
  @CsvSource({
    "wave-caller.ll, callee64.o, false",
    "wave-caller.ll, callee32.o, true",
    "caller64.o, wave-callee.hip, false",
    "caller32.o, callee64.o, false",
    "caller64.o, callee32.o, true"
  })
  void twoWaveSizesNeverLink(String caller, String callee, boolean wide) throws IOException {
    Compilation link = files(caller, callee).linkOptions(RDNA, wide ? "-mwavefrontsize64" : "-O3");
    assertThatThrownBy(link::compile).hasMessageContainingAll("waves of 32", "waves of 64");
  }

  @ParameterizedTest
  @CsvSource({
    "wave-caller.ll, callee64.o, true",
    "wave-caller.ll, callee32.o, false",
    "caller32.o, wave-callee.hip, false",
    "caller64.o, callee64.o, false"
  })
  void oneWaveSizeLinksWithoutAWord(String caller, String callee, boolean wide) throws IOException {
    CompiledCode code =
        files(caller, callee).linkOptions(RDNA, wide ? "-mwavefrontsize64" : "-O3").compile();
    assertThat(code.log()).isEmpty();
    assertThat(run(rdna, code, 27)).isEqualTo(111);
  }

  @ParameterizedTest
  @CsvSource({
    "gfx803, gfx803",
    "gfx908, gfx908:xnack+",
    "gfx90a, gfx90a:sramecc+:xnack-",
    "gfx1030, gfx1030"
  })
  void assemblyForAChipLinksSilentlyForItsFullTarget(String chip, String full) throws IOException {
    TargetId target = TargetId.parse(chip);
    String assembly =
        files("wave-callee.hip").target(target).emit(Form.ASSEMBLY).get(target).text();
    assertThat(
            files("wave-caller.ll")
                .input("callee.s", assembly.getBytes(UTF_8))
                .target(TargetId.parse(full))
                .compile()
                .log())
        .isEmpty();
    assertThat(files("wave-caller.ll").target(target).emit(Form.ASSEMBLY).get(target).log())
        .isEmpty();
  }

  @Test
  void globalConstructorsRunThroughHipAndHsa() throws IOException {
    CompiledCode code = files("constructor.ll").target(RDNA).compile();
    assertThat(run(rdna, code, 1)).isEqualTo(101);
    Agent agent = Hsa.gpus().get(1);
    try (HsaExecutable executable = agent.load(code.bytes());
        HsaBuffer variable = executable.global("g")) {
      ByteBuffer value = ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN);
      variable.download(value);
      assertThat(value.getInt(0)).isEqualTo(100);
    }
  }

  @Test
  void eachSourceFileOfALibraryHasItsConstructorsRun() throws Exception {
    Path library = file("libconstructors.a");
    try (GpuModule module = Hip.device(0).load(library);
        HsaExecutable executable = Hsa.gpus().get(0).load(library)) {
      for (String name : List.of("g", "h")) {
        assertThat(module.global(name).downloadInts()).containsExactly(100);
        ByteBuffer value = ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN);
        executable.global(name).download(value);
        assertThat(value.getInt(0)).isEqualTo(100);
      }
    }
  }

  @Test
  void aKernelThatIsNotExportedIsRefusedWithTheCause() {
    String source = "struct S { volatile int x; __device__ S() { x = 7; } }; __device__ S v;";
    CompiledCode code = Hiprtc.compile(source, CDNA, "-fgpu-allow-device-init");
    assertThatThrownBy(() -> Hip.device(0).load(code))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("_GLOBAL__sub_I", "internal linkage", "-fgpu-allow-device-init");
  }

  @Test
  void localArgumentsOfOpenClAreRefused() throws IOException {
    try (GpuModule module = Hip.device(0).load(files("two-locals.o").target(CDNA).compile())) {
      assertThatThrownBy(() -> module.kernel("k")).hasMessageContaining("OpenCL's local memory");
    }
  }

  @Test
  void irGivesTheTypesThatItKnows() {
    String ir =
        "define amdgpu_kernel void @k(float %a, ptr addrspace(1) %p) {\n store float %a, ptr addrspace(1) %p\n ret void\n}";
    try (GpuModule module = rdna.load(text("k.ll", ir).target(RDNA).compile());
        DeviceBuffer out = rdna.allocate(4)) {
      module.kernel("k").launch(ONE, 2, out);
      assertThat(out.downloadFloats()).containsExactly(2);
    }
  }

  @Test
  void whatLlvmPrintsIsInTheLog() throws IOException {
    Compilation link =
        files("wave-caller.ll", "wave-callee.hip")
            .linkOptions(RDNA, "-mllvm", "-print-after=instcombine");
    assertThat(link.compile().log()).contains("IR Dump After", "@k(");
  }

  @Test
  void irWrittenFromTheToolchainsFactsLinksAndAnErrorInItNamesLlvmsVersion() {
    Toolchain llvm = Hiprtc.toolchain(RDNA);
    assertThat(llvm.features()).contains("+gfx11-insts", "+wavefrontsize32");
    assertThat(llvm.codeObjectVersions()).containsExactly(4, 5, 6);
    assertThat(llvm.deviceLibraries()).allSatisfy(file -> assertThat(file).isRegularFile());
    String ir =
        """
        target triple = "%s"
        target datalayout = "%s"
        define amdgpu_kernel void @k(ptr addrspace(1) %%p) "target-features"="%s" {
          store i32 7, ptr addrspace(1) %%p
          ret void
        }
        """
            .formatted(llvm.triple(), llvm.dataLayout(), llvm.features());
    assertThat(run(rdna, text("k.ll", ir).target(RDNA).compile(), 0)).isEqualTo(7);
    assertThatThrownBy(text("k.ll", ir.replace("%p)", "futuristic %p)")).target(RDNA)::compile)
        .hasMessageContainingAll(
            "k.ll:3", "has LLVM " + llvm.llvmVersion().replaceFirst("\\..*", ""));
  }
}

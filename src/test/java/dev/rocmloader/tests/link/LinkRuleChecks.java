package dev.rocmloader.tests.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.hip.Compilation;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Intermediate.Form;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Errors, options, the cache and the other platform. */
class LinkRuleChecks extends OnLinkInputs {
  private static final TargetId NVIDIA = TargetId.parse("sm_90");
  private static final String EMPTY = "define amdgpu_kernel void @k() {\n  ret void\n}\n";
  private static final String CALLER =
      """
      declare i32 @from_new_driver(i32)
      define amdgpu_kernel void @k(ptr addrspace(1) %out) {
        %x = call i32 @from_new_driver(i32 21)
        store i32 %x, ptr addrspace(1) %out
        ret void
      }
      """;

  @TempDir Path folder;

  private static void fails(Compilation link, String... words) {
    assertThatThrownBy(link::compile)
        .isInstanceOf(CompileException.class)
        .hasMessageContainingAll(words);
  }

  private static void refuses(Compilation link, String... words) {
    assertThatIllegalArgumentException().isThrownBy(link::compile).withMessageContainingAll(words);
  }

  @Test
  void undefinedAndDuplicateSymbolsAreNamedWithTheirInputs() throws IOException {
    fails(
        files("middle.ll", "unused.o").target(CDNA),
        "duplicate symbol from_ir, defined in " + file("middle.ll") + " and " + file("unused.o"));
    fails(
        files("unused.o", "libmixed.a").target(CDNA),
        "undefined symbol nowhere, used in " + file("unused.o"));
    fails(
        text("k.ll", CALLER.replace("from_new_driver", "from_ir"))
            .files(file("libmixed.a"))
            .target(CDNA),
        "undefined symbol nowhere, used in " + file("libmixed.a") + "(unused.o)");
    fails(
        text("k.ll", CALLER.replace("from_new_driver", "__ocml_none")).target(CDNA),
        "undefined symbol __ocml_none, used in k.ll");
    fails(
        text("k.ll", CALLER.replace("from_new_driver", "f"))
            .input("f.ll", bytes("define i32 @_Z1fi(i32 %x) { ret i32 %x }"))
            .target(CDNA),
        "There is f(int); declare the function extern \"C\"");
  }

  @Test
  void anInputWithNoCodeForTheTargetSaysWhatItHas() throws IOException {
    TargetId other = TargetId.parse("gfx90a");
    refuses(
        files("libmixed.a").target(other), "libmixed.a has no code to link for gfx90a", "gfx942");
    refuses(files("llvm22.bc").target(RDNA), "It has LLVM IR for gfx942");
    refuses(files("host.o").target(CDNA), "host.o", "holds no GPU code");
    refuses(files("libmixed.a").target(CDNA), "every input is an archive");
    refuses(text("k.ll", "target triple = \"x86_64-pc-linux\"").target(CDNA), "IR for x86_64");
    refuses(text("k.ptx", ".version 7.0").target(CDNA), "PTX, which is for NVIDIA");
    refuses(text("k.o", "text").target(CDNA), "k.o: ", "is not a code object");
    byte[] linked = text("k.ll", EMPTY).target(CDNA).compile().bytes();
    refuses(Hiprtc.input("k.co", linked).target(CDNA), "linked already");
  }

  @Test
  void inputsThatWouldNotRunTogetherAreRefused() throws IOException {
    refuses(files("llvm22.bc", "old.o").target(CDNA), "old.o for version 5");
    refuses(
        files("new.o").linkOptions(RDNA, "-mwavefrontsize64"), "new.o was built for waves of 32");
    String callee =
        """
        define i32 @from_new_driver(i32 %x) {
          call void asm sideeffect "v_mov_b32 v150, 0", "~{v150}"()
          ret i32 %x
        }
        """;
    String small =
        text("k.ll", CALLER).target(RDNA, "-mcumode").emit(Form.ASSEMBLY).get(RDNA).text();
    fails(
        text("k.s", small).input("f.ll", bytes(callee)).target(RDNA),
        "k.s calls from_new_driver, which uses 151 vector registers");
  }

  @Test
  void aKernelGetsTheRegistersThatAssemblyUsesAndNoMore() {
    for (String[] row :
        new String[][] {
          {"v_mov_b32 v127, 0", "128", "0"},
          {"v_mov_b64 v[198:199], 0", "200", "0"},
          {"v_mov_b32 v63, 0\nv_accvgpr_write_b32 a9, 0", "74", "10"}
        }) {
      String callee = ".globl from_new_driver\nfrom_new_driver:\n%s\ns_setpc_b64 s[30:31]\n";
      Compilation link = text("k.ll", CALLER).input("f.s", bytes(callee.formatted(row[0])));
      try (GpuBinary code = GpuBinary.of(link.target(CDNA).compile().bytes())) {
        KernelInfo kernel = code.select(CDNA).kernels().get(0);
        assertThat(kernel.vgprs() + " " + kernel.agprs()).isEqualTo(row[1] + " " + row[2]);
      }
    }
  }

  @Test
  void errorsInIrAndAssemblyHaveTheUsersFileAndLine() {
    fails(text("my $1 file.ll", EMPTY.replace("ret", "rat")).target(CDNA), "my $1 file.ll:2:3");
    fails(text("k.s", "s_nop 0\nv_nonsense v0\n").target(CDNA), "k.s:2:1");
    String space = "has a no-break space";
    fails(text("k.s", "; \u00a0\ns_nop\u00a00\n").target(CDNA), "Line 2 of k.s " + space);
    fails(text("k.hip", "\n\u00a0 __global__ void k() {}").target(NVIDIA), "2 of k.hip " + space);
    String unsound = "define i32 @f() {\n %a = add i32 %b, 1\n %b = add i32 %a, 1\n ret i32 %b\n}";
    fails(text("k.ll", unsound).target(CDNA), "does not dominate");
  }

  @Test
  void eachTargetHasItsOwnFilesAndOptions() throws IOException {
    CompiledCode code =
        text("k.ll", CALLER)
            .files(CDNA, file("libloose.a"))
            .files(
                RDNA,
                Files.writeString(
                    folder.resolve("f.ll"), "define i32 @from_new_driver(i32 %x) { ret i32 %x }"))
            .target(RDNA, "-mwavefrontsize64")
            .linkOptions(CDNA, "-Wl,--strip-all")
            .compile();
    try (GpuBinary bundle = GpuBinary.of(code.bytes())) {
      assertThat(bundle.select(RDNA).kernels().get(0).waveSize()).isEqualTo(64);
      assertThat(new String(bundle.select(RDNA).bytes(), ISO_8859_1)).contains(".symtab");
      assertThat(new String(bundle.select(CDNA).bytes(), ISO_8859_1)).doesNotContain(".symtab");
      // The function in the archive's object uses few.
      assertThat(bundle.select(CDNA).kernels().get(0).vgprs()).isLessThan(64);
    }
  }

  @Test
  void aLinkIsCachedByTheContentsOfItsInputs() throws IOException {
    Path file = Files.writeString(folder.resolve("k.ll"), EMPTY);
    byte[] first = Hiprtc.files(file).target(CDNA).compile().bytes();
    // No worker could answer in this time.
    Duration none = Duration.ofNanos(1);
    Files.writeString(file, EMPTY.replace("\n", "\r\n"), UTF_16);
    assertThat(Hiprtc.files(file).target(CDNA).timeLimit(none).compile().bytes()).isEqualTo(first);
    Files.writeString(file, EMPTY.replace("@k", "@j"));
    assertThatThrownBy(Hiprtc.files(file).target(CDNA).timeLimit(none)::compile)
        .hasCauseInstanceOf(TimeoutException.class);
  }

  @Test
  void assemblyIsNotCachedIfItIncludesAFile() throws IOException {
    Path file = Files.writeString(folder.resolve("k.s"), ".include \"beside.inc\"\n");
    for (String name : new String[] {"one_name", "two_name"}) {
      Files.writeString(folder.resolve("beside.inc"), ".globl " + name + "\n" + name + ":\n");
      assertThat(new String(Hiprtc.files(file).target(CDNA).compile().bytes(), ISO_8859_1))
          .contains(name);
    }
  }

  @Test
  void irIsOneOptimisedModuleThatLinksAgain() throws IOException {
    String ir =
        text("k.ll", CALLER).files(file("libmixed.a")).target(CDNA).emit(Form.IR).get(CDNA).text();
    assertThat(ir).contains("store i32 42").doesNotContain("from_old_driver", "rocm-piece");
    try (GpuModule module = Hip.device(0).load(text("all.ll", ir).target(CDNA).compile())) {
      assertThat(module.kernelNames()).containsExactly("k");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> files("middle.ll", "triple.s").target(CDNA).emit(Form.IR))
        .withMessageContaining("triple.s is machine code");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> files("middle.ll").target(CDNA).emit(Form.PTX));
  }

  @Test
  void oneCallCompilesForBothPlatforms() {
    CompiledCode code =
        Hiprtc.source("extern \"C\" __global__ void k() {}").target(CDNA).target(NVIDIA).compile();
    try (GpuBinary bundle = GpuBinary.of(code.bytes());
        GpuModule module = Hip.device(0).load(code.bytes())) {
      assertThat(bundle.select(NVIDIA).format()).isEqualTo(Image.Format.CUBIN);
      assertThat(module.kernelNames()).containsExactly("k");
    }
  }

  @Test
  void ptxIsMadeAndItsSymbolsAreCheckedWithoutNvidiasDriver() {
    String user =
        """
        extern "C" __device__ float f(float);
        extern __device__ int v[4];
        extern __shared__ int staged[];
        extern "C" __global__ void k(float *p) { *p = f(v[1] + staged[0]); printf("%f", *p); }
        """;
    String ptx = Hiprtc.source(user).target(NVIDIA).emit(Form.PTX).get(NVIDIA).text();
    assertThat(ptx).contains(".target sm_90", ".entry k").doesNotContain("\0");
    assertThatThrownBy(text("k.ptx", ptx).target(NVIDIA)::compile)
        .hasMessageEndingWith(
            ":\nerror: undefined symbol f, used in k.ptx\nerror: undefined symbol v, used in k.ptx");
    fails(
        text("a.ptx", ptx).input("b.ptx", bytes(ptx)).target(NVIDIA),
        "duplicate symbol k, defined in a.ptx and b.ptx");
    String rest =
        "__device__ int v[4] = {1};\nextern \"C\" __device__ float f(float x) { return x; }";
    if (!Files.exists(Path.of("/dev/nvidiactl"))) {
      assertThatThrownBy(text("k.ptx", ptx).input("f.hip", bytes(rest)).target(NVIDIA)::compile)
          .isInstanceOf(UnavailableException.class)
          .hasMessageContaining("needs NVIDIA's driver");
    }
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}

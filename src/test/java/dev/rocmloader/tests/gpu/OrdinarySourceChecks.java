package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What sources take for granted, on every compiler. These need no GPU. */
class OrdinarySourceChecks {
  private final TargetId target = TargetId.parse(OnGpu.onAmd() ? "gfx90a" : "sm_80");

  private void compiles(String source, String... options) {
    CompiledCode code = Hiprtc.compile(source, target, options);
    assertThat(code.log()).isEmpty();
    assertThat(new String(code.bytes(), StandardCharsets.ISO_8859_1)).contains("the_kernel");
  }

  private static RealRocm rocm() {
    assumeTrue(OnGpu.onAmd() && RealRocm.isKnown(), "needs a known ROCm");
    return RealRocm.current();
  }

  @Test
  void sizedIntegersAndInfinityNeedNoHeaderAndMayBeTheSourcesOwn() {
    compiles(
        """
        #include <rocm_loader.h>
        typedef unsigned long long uint64_t;
        typedef char int8_t;
        constexpr float NAN = 1;
        // None of these is a declaration: using uint8_t = char;
        /* #define INFINITY */ static_assert(true, "typedef int int16_t;");
        template <class, uint16_t = 1> struct Pair {};
        typedef Pair<uint32_t, 4> Four;
        static_assert(sizeof(uint8_t) == 1 && sizeof(std::int64_t) == 8 && uint32_t(-1) > 0, "");
        static_assert(sizeof(uintptr_t) == 8 && int16_t(-1) < 0 && INFINITY > 3e38f, "");
        extern "C" __global__ void the_kernel(rocm_loader::half *h, rocm_loader::bfloat16 *b) {
          h[0] = wave::shuffle(h[1], 0) * b[0] + NAN;
          b[1] += h[2] < b[2] ? -INFINITY : 2;
        }
        """);
  }

  @Test
  void theStandardHeadersAgreeWithTheRealLibrary(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("far.h"), "#define FAR 1");
    try (InputStream in = OnGpu.class.getResourceAsStream("/gpu/ordinary.hip")) {
      compiles(new String(in.readAllBytes(), StandardCharsets.UTF_8), "-std=c++17", "-I" + folder);
    }
  }

  @Test
  void bfloatCompilesWhereItIsInstalledAndElseItsPackageIsNamed() {
    String source =
        """
        #include <hip/hip_bf16.h>
        extern "C" __global__ void the_kernel(__hip_bfloat16 *x) { *x = __float2bfloat16(1.f); }
        """;
    if (!OnGpu.onAmd() || rocm() == RealRocm.DEBIAN_7_2) {
      compiles(source);
    } else {
      assertThatThrownBy(() -> compiles(source))
          .isInstanceOf(CompileException.class)
          .hasMessageContainingAll("has no <hip/hip_bf16.h>", "libamdhip64-dev");
    }
  }

  @Test
  void anotherRocmsHeadersAreNeverUsed() {
    assumeTrue(rocm() == RealRocm.CONDA_6_3, "needs a ROCm beside the system's");
    for (String include : new String[] {"<hip/hip_version.h>", "NAME"}) {
      assertThatThrownBy(() -> compiles("#define NAME <hip/hip_version.h>\n#include " + include))
          .isInstanceOf(CompileException.class)
          .hasMessageContainingAll("another ROCm's", "libamdhip64-dev");
    }
  }

  @Test
  void aGenericTargetGetsTheDeviceLibraries() {
    TargetId generic = TargetId.parse("gfx11-generic");
    String source =
        """
        #if !defined(__gfx11_generic__) || defined(__gfx1103__)
        #error compiled for a chip
        #endif
        extern "C" __global__ void k(float *x) { x[threadIdx.x] = sinf(*x); }
        """;
    if (rocm() == RealRocm.DEBIAN_5_2) {
      assertThatThrownBy(() -> Hiprtc.compile(source, generic))
          .hasMessageContaining("no device libraries for that family");
      return;
    }
    try (GpuBinary binary = GpuBinary.of(Hiprtc.compile(source, generic).bytes())) {
      assertThat(binary.select(TargetId.parse("gfx1151")).target()).isEqualTo(generic);
    }
  }
}

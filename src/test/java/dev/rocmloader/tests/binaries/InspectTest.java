package dev.rocmloader.tests.binaries;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectTest {
  @TempDir Path folder;

  private static Outcome inspect(Object... arguments) {
    return Jvm.on(Jdk.PANAMA)
        .runCli(Stream.concat(Stream.of("inspect"), Stream.of(arguments)).toArray());
  }

  /** Asks jq, which also proves that the text is JSON. */
  private static List<String> query(Outcome outcome, String filter) {
    assertThat(outcome.succeeded().err()).isEmpty();
    return Llvm.run("jq -r", filter, Llvm.write("out.json", outcome.out())).lines().toList();
  }

  @Test
  void theTablesListImagesKernelsAndArguments() {
    assertThat(inspect(Fixtures.archive("gnu")).succeeded().out())
        .hasLineCount(6)
        .containsPattern("\n3 +gfx942 +offload-binary +bitcode +\\d+ +new.o:.llvm.offloading\n");
    assertThat(inspect("--arguments", Fixtures.codeObject("gfx1100", 5)).succeeded().out())
        .containsPattern(" 132 +0 +288 +32 +1024  mixed\n")
        .contains("global_buffer at 24, size 8");
  }

  @Test
  void jsonHasEveryImageAndTheFiguresThatReadelfPrints() {
    Outcome outcome = inspect("--json", "--arguments", Fixtures.compressed(22));
    assertThat(query(outcome, ".images[] | .target + \" \" + .container"))
        .isEqualTo(Fixtures.TARGETS.stream().map(target -> target + " compressed-bundle").toList());
    String notes = Llvm.run("llvm-readelf-22 --notes", Fixtures.unbundled("gfx1100"));
    Map.of(
            "name",
            "name",
            "sgprs",
            "sgpr_count",
            "vgprs",
            "vgpr_count",
            "lds",
            "group_segment_fixed_size",
            "kernargSize",
            "kernarg_segment_size",
            "vgprSpills",
            "vgpr_spill_count",
            "arguments[].offset",
            "offset")
        .forEach(
            (ours, theirs) ->
                assertThat(query(outcome, ".images[0].kernels[]." + ours))
                    .isEqualTo(Llvm.findAll("\\." + theirs + ": +(\\S+)", notes)));
  }

  @Test
  void debugInformationIsReadOnlyForArguments() {
    String source =
        """
        static int square(int v) { int result = v * v; return result; }
        static int fourth(int v) { return square(square(v)); }
        kernel void first(global int *data) { int v = data[0]; data[1] = fourth(v); }
        kernel void second(float scale, global float *out) { out[0] = scale * fourth(out[1]); }
        """;
    Path file = Llvm.path("described.co");
    Llvm.run(
        "clang-19 -g -O2 -nogpulib --target=amdgcn-amd-amdhsa -mcpu=gfx942 --ld-path="
            + Needs.program("ld.lld-22"),
        Llvm.write("described.cl", source),
        "-o",
        file);
    assertThat(Llvm.run("llvm-dwarfdump-22", file)).contains("DW_TAG_inlined_subroutine");
    String signatures = ".images[0].kernels[].signature";
    assertThat(query(inspect("--json", "--arguments", file), signatures))
        .containsExactly("first(int* data)", "second(float scale, float* out)");
    assertThat(query(inspect("--json", file), signatures)).containsExactly("null", "null");
    assertThat(inspect("--kernels", file).succeeded().out()).doesNotContain("float scale");
  }

  @Test
  void aPlainListingIsTheSameWithAndWithoutTheOptionParser() {
    Path file = Fixtures.compressed(22);
    assertThat(inspect(file, "--arguments", "--json").succeeded().out())
        .isEqualTo(inspect("--verbose", "--json", "--arguments", file).succeeded().out());
  }

  @Test
  void namesStayTextAndUnknownsAreNull() {
    String bare =
        new String(Llvm.read(Fixtures.withoutNote(Fixtures.codeObject("gfx1100", 5))), ISO_8859_1);
    Path file =
        Llvm.write("odd.co", bare.replace("mixed.kd", "\"\\\033[m.kd").getBytes(ISO_8859_1));
    assertThat(query(inspect("--json", file), ".images[0].kernels[] | \"\\(.name) \\(.sgprs)\""))
        .contains("\"\\\033[m null");
    assertThat(inspect("--kernels", file).succeeded().out())
        .contains("  \"\\?[m\n")
        .doesNotContain("\033");
  }

  @Test
  void extractionWritesWhatClangUnbundles() {
    List<String> files =
        query(
            inspect("--json", "--extract", folder.resolve("new"), Fixtures.object()),
            ".images[].file");
    assertThat(files).hasSize(3);
    for (int i = 0; i < files.size(); i++) {
      assertThat(Path.of(files.get(i)))
          .hasParentRaw(folder.resolve("new"))
          .hasSameBinaryContentAs(Fixtures.unbundled(Fixtures.TARGETS.get(i)));
    }
  }

  @Test
  void codeThatIsElsewhereOrCudasIsNotCalledAbsent() {
    Path reference =
        Llvm.write(
            "reference",
            ("\202\253kernel_name\247libk.so\262kpack_search_paths\221\256k_gfx942.kpack")
                .getBytes(ISO_8859_1));
    Path library = Llvm.path("libk.so");
    Llvm.run(
        "llvm-objcopy-22 --set-section-type=.hip_fatbin=8 --add-section",
        ".rocm_kpack_ref=" + reference,
        Fixtures.linked(true),
        library);
    assertThat(inspect(library).succeeded().err()).hasLineCount(1).contains("(k_gfx942.kpack)");

    Path cuda = Needs.conda("cuda-13").resolve("targets/x86_64-linux/lib/libcudadevrt.a");
    Map.of(library, "k_gfx942.kpack", cuda, "CUDA's fat binaries")
        .forEach(
            (file, words) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(
                        () -> GpuBinary.of(Llvm.read(file)).select(TargetId.parse("gfx942")))
                    .withMessageContaining(words)
                    .withMessageNotContaining("no GPU code"));
  }

  @Test
  void badInputIsOneLineAndStatus2() {
    Path cut = Llvm.write("cut", Arrays.copyOf(Llvm.read(Fixtures.bundle()), 5000));
    Map.of(
            cut,
            "at offset 4096",
            folder.resolve("absent"),
            "no such file",
            folder,
            "not a regular file")
        .forEach(
            (file, cause) -> {
              Outcome outcome = inspect("--json", file);
              assertThat(outcome.status()).isEqualTo(2);
              assertThat(outcome.out()).isEmpty();
              assertThat(outcome.err()).hasLineCount(1).contains(file.toString(), cause);
            });
  }
}

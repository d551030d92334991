package dev.rocmloader.tests.binaries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelArgument;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.Occupancy;
import dev.rocmloader.target.TargetId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodeObjectTest {
  private static Image image(Path file) {
    return GpuBinary.of(Llvm.read(file)).images().get(0);
  }

  /** Compares every field of every kernel with llvm-readelf's print of the notes. */
  static void assertAgreesWithReadelf(Path file) {
    String notes = Llvm.run("llvm-readelf-22 --notes", file);
    List<KernelInfo> kernels = image(file).kernels();
    List<String> blocks =
        Arrays.stream(notes.split("(?m)^  - (?=\\.)")).skip(1).map("    "::concat).toList();
    assertThat(kernels).isNotEmpty().hasSameSizeAs(blocks);
    for (int i = 0; i < kernels.size(); i++) {
      KernelInfo kernel = kernels.get(i);
      String block = blocks.get(i);
      Map<String, Object> ours =
          Map.of(
              "name", kernel.name(),
              "sgpr_count", kernel.sgprs().orElseThrow(),
              "vgpr_count", kernel.vgprs(),
              "sgpr_spill_count", kernel.sgprSpills().orElseThrow(),
              "vgpr_spill_count", kernel.vgprSpills().orElseThrow(),
              "group_segment_fixed_size", kernel.lds(),
              "private_segment_fixed_size", kernel.scratch(),
              "kernarg_segment_size", kernel.kernargSize(),
              "wavefront_size", kernel.waveSize(),
              "max_flat_workgroup_size", kernel.maxWorkgroupSize());
      ours.forEach(
          (key, value) ->
              assertThat(Llvm.findAll("^    \\." + key + ": +(\\S+)", block))
                  .as(key)
                  .containsExactly("" + value));
      assertThat("" + kernel.agprs())
          .isEqualTo(
              Llvm.findAll("\\.agpr_count: +(\\d+)", block).stream().findFirst().orElse("0"));
      assertThat(kernel.arguments())
          .map(a -> "" + a.offset())
          .isEqualTo(Llvm.findAll("\\.offset: +(\\d+)", block));
      assertThat(kernel.arguments())
          .map(a -> "" + a.size())
          .isEqualTo(Llvm.findAll("\\.size: +(\\d+)", block));
      assertThat(kernel.arguments())
          .map(KernelArgument::valueKind)
          .isEqualTo(Llvm.findAll("\\.value_kind: +(\\S+)", block));
    }
    assertThat(Llvm.findAll("amdhsa.target: +'?amdgcn-amd-amdhsa--([^'\\s]+)", notes))
        .containsOnly(image(file).target().toString());
  }

  @ParameterizedTest
  @CsvSource({
    "22, gfx803, 4",
    "22, gfx90a:xnack+, 4",
    "22, gfx908:sramecc-, 5",
    "22, gfx942:sramecc+:xnack-, 5",
    "22, gfx1100, 5",
    "22, gfx10-3-generic, 6",
    "22, gfx1250, 6",
    "19, gfx1030, 5"
  })
  void kernelsAreWhatReadelfPrints(int llvm, String target, int version) {
    Path file = Fixtures.codeObject(llvm, target, version);
    assertAgreesWithReadelf(file);
    assertThat(image(file).target()).hasToString(target);
    assertThat(image(file).codeObjectVersion()).hasValue(version);
  }

  @Test
  void argumentsHaveTheirKindsAndSpillsAreCounted() {
    List<KernelInfo> kernels = image(Fixtures.codeObject("gfx1100", 5)).kernels();
    List<KernelArgument> arguments = kernels.get(0).arguments();
    assertThat(arguments.stream().filter(argument -> !argument.hidden()))
        .extracting(KernelArgument::offset, KernelArgument::size, KernelArgument::kind)
        .containsExactly(
            tuple(0, 1, KernelArgument.Kind.BY_VALUE),
            tuple(8, 16, KernelArgument.Kind.BY_VALUE),
            tuple(24, 8, KernelArgument.Kind.GLOBAL_BUFFER));
    assertThat(arguments.get(3).kind()).isEqualTo(KernelArgument.Kind.HIDDEN);
    assertThat(kernels.get(1).vgprSpills().orElseThrow()).isPositive();
    assertThat(kernels.get(2).argumentsKnown()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "22, gfx803, 4, 4",
    "22, gfx90a:xnack+, 4, 8",
    "22, gfx1100, 5, 8",
    "22, gfx1250, 6, 16",
    "19, gfx1030, 5, 8"
  })
  void withoutANoteTheDescriptorAnswers(int llvm, String target, int version, int vgprGranule) {
    Path file = Fixtures.codeObject(llvm, target, version);
    List<KernelInfo> bare = image(Fixtures.withoutNote(file)).kernels();
    assertThat(bare).map(KernelInfo::name).containsExactlyInAnyOrderElementsOf(Fixtures.KERNELS);
    for (KernelInfo noted : image(file).kernels()) {
      KernelInfo kernel =
          bare.stream().filter(k -> k.name().equals(noted.name())).findFirst().orElseThrow();
      assertThat(kernel.argumentsKnown()).isFalse();
      assertThat(kernel.vgprSpills()).isEmpty();
      assertThat(List.of(kernel.lds(), kernel.scratch(), kernel.kernargSize(), kernel.waveSize()))
          .containsExactly(noted.lds(), noted.scratch(), noted.kernargSize(), noted.waveSize());
      assertThat(kernel.vgprs()).isEqualTo(roundUp(noted.vgprs(), vgprGranule));
      assertThat(kernel.agprs()).isBetween(noted.agprs(), noted.agprs() + 7);
      // From gfx10 on the field is reserved: clang 19 fills it in, and clang 22 does not.
      assertThat(kernel.sgprs())
          .isEqualTo(
              target.startsWith("gfx1")
                  ? OptionalInt.empty()
                  : OptionalInt.of(roundUp(noted.sgprs().orElseThrow(), 8)));
      ArchInfo arch = ArchInfo.of(kernel.target());
      assertThat(Occupancy.of(arch, kernel, 128))
          .hasToString(Occupancy.of(arch, noted, 128).toString());
    }
  }

  private static int roundUp(int count, int granule) {
    return (Math.max(1, count) + granule - 1) / granule * granule;
  }

  @Test
  void linkedObjectsKeepTheKernelsOfEveryNoteAndOfNone() {
    List<Object> words = new ArrayList<>();
    for (String name : List.of("a", "b", "c")) {
      Path object = Llvm.path(name + ".o");
      Llvm.run(
          "clang-22 -c -O1 -nogpulib -cl-kernel-arg-info --target=amdgcn-amd-amdhsa -mcpu=gfx942",
          Llvm.write("k.cl", "kernel void " + name + "(local int *shared) {}"),
          "-o",
          object);
      words.add(name.equals("c") ? Fixtures.withoutNote(object) : object);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> GpuBinary.of(Llvm.read((Path) words.get(0))).select(TargetId.parse("gfx942")))
        .withMessageContaining("has not been linked");
    Path linked = Llvm.path("abc.co");
    words.addAll(List.of("-o", linked));
    Llvm.run("ld.lld-22 -shared", words.toArray());
    List<KernelInfo> kernels = image(linked).kernels();
    assertThat(kernels)
        .extracting(KernelInfo::name, KernelInfo::argumentsKnown)
        .containsExactly(tuple("a", true), tuple("b", true), tuple("c", false));
    assertThat(kernels.get(0).arguments().get(0).name()).hasValue("shared");
    assertThat(kernels.get(0).arguments().get(0).kind())
        .isEqualTo(KernelArgument.Kind.DYNAMIC_SHARED_POINTER);
  }

  @Test
  void signaturesThatRepeatOrNearlyRepeatAreKeptApart() {
    List<String> types = List.of("char", "int", "long", "int *");
    Random random = new Random(6);
    StringBuilder source = new StringBuilder(Fixtures.PRELUDE);
    for (int i = 0; i < 80; i++) {
      String parameters =
          random
              .ints(2 + random.nextInt(2), 0, 4)
              .mapToObj(types::get)
              .collect(Collectors.joining(", "));
      source.append("__global__ void k").append(i).append('(').append(parameters).append(") {}\n");
    }
    Path file = Llvm.path("k.co");
    Fixtures.compile(
        22,
        source.toString(),
        "--cuda-device-only --no-gpu-bundle-output --offload-arch=gfx942",
        file);
    assertAgreesWithReadelf(file);
  }

  @Test
  void theNoteIsFoundWithoutASectionTable() {
    Path stripped = Llvm.path("k.co");
    Llvm.run("llvm-objcopy-22 --strip-sections", Fixtures.codeObject("gfx1100", 5), stripped);
    assertAgreesWithReadelf(stripped);
  }

  @Test
  void dynamicLdsStartsAtTheStaticSizeThatTheNoteGives() {
    Path assembly = Llvm.path("k.s");
    Fixtures.compile(
        22,
        Fixtures.PRELUDE
            + """
        extern __shared__ __attribute__((aligned(8))) char lds[];
        extern "C" __global__ void k(int i) {
          __shared__ volatile char fixed[13];
          fixed[i] = 1;
          ((double *)lds)[i] = 1;
        }
        """,
        "-S --cuda-device-only --offload-arch=gfx942",
        assembly);
    String text = new String(Llvm.read(assembly), UTF_8);
    int staticBytes =
        Integer.parseInt(Llvm.findAll("\\.group_segment_fixed_size: (\\d+)", text).get(0));
    // The address of element i is i * 8 plus the start of the array.
    assertThat(Llvm.findAll("s_lshl3_add_u32 s\\d+, s\\d+, (\\d+)", text))
        .containsExactly("" + staticBytes);
  }
}

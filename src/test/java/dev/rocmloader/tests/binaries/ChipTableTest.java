package dev.rocmloader.tests.binaries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.Feature;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.RealRocm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every row of the chip table against LLVM and comgr. OccupancyTest covers waves and VGPRs. */
class ChipTableTest {
  /** Any one of these spellings shows the feature. */
  private static final Map<Feature, List<String>> INSTRUCTIONS =
      Map.ofEntries(
          Map.entry(Feature.MFMA, List.of("v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]")),
          Map.entry(
              Feature.WMMA,
              List.of(
                  "v_wmma_f32_16x16x16_f16 v[16:23], v[0:7], v[8:15], v[16:23]",
                  "v_wmma_f32_16x16x16_f16 v[16:23], v[0:3], v[8:11], v[16:23]",
                  "v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]")),
          Map.entry(Feature.DOT, List.of("v_dot4_u32_u8 v0, v1, v2, v3")),
          Map.entry(Feature.ATOMIC_ADD, List.of("buffer_atomic_add_f32 v0, off, s[0:3], s4")),
          Map.entry(
              Feature.ATOMIC_ADD_F16, List.of("buffer_atomic_pk_add_f16 v0, off, s[0:3], s4")),
          Map.entry(
              Feature.ATOMIC_ADD_BF16, List.of("buffer_atomic_pk_add_bf16 v0, off, s[0:3], s4")),
          Map.entry(
              Feature.ATOMIC_FMAX_F32,
              List.of(
                  "buffer_atomic_fmax v0, off, s[0:3], s4",
                  "buffer_atomic_max_f32 v0, off, s[0:3], s4")),
          Map.entry(Feature.DIRECT_TO_LDS_32B, List.of("global_load_lds_dword v[0:1], off")),
          Map.entry(Feature.DIRECT_TO_LDS_128B, List.of("global_load_lds_dwordx4 v[0:1], off")),
          Map.entry(Feature.FP8_OCP, List.of("v_cvt_f32_fp8 v0, v1")),
          Map.entry(
              Feature.SCALED_GEMM,
              List.of(
                  "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:11], v[12:19], v[20:23], v24, v25",
                  "v_wmma_scale_f32_16x16x128_f8f6f4 v[0:7], v[8:23], v[24:39], v[40:47], v1, v2")),
          Map.entry(
              Feature.LDS_TRANSPOSE_LOAD,
              List.of("ds_read_b64_tr_b16 v[0:1], v2", "ds_load_tr16_b128 v[0:3], v4")));

  private static final String COMGR_QUERY =
      """
      #include <amd_comgr.h>
      #include <stdio.h>
      static void print(amd_comgr_metadata_node_t map, const char *key) {
        amd_comgr_metadata_node_t node;
        char text[64] = "absent";
        size_t size = 0;
        if (!amd_comgr_metadata_lookup(map, key, &node) &&
            !amd_comgr_get_metadata_string(node, &size, NULL) && size <= sizeof text)
          amd_comgr_get_metadata_string(node, &size, text);
        printf(" %s", text);
      }
      int main(int count, char **names) {
        for (int i = 1; i < count; i++) {
          amd_comgr_metadata_node_t isa, features;
          if (amd_comgr_get_isa_metadata(names[i], &isa)) continue;
          if (amd_comgr_metadata_lookup(isa, "Features", &features)) return 1;
          printf("%s", names[i]);
          print(isa, "LocalMemorySize");
          print(isa, "EUsPerCU");
          print(isa, "TotalNumSGPRs");
          print(isa, "TotalNumVGPRs");
          print(isa, "MaxFlatWorkGroupSize");
          print(features, "xnack");
          print(features, "sramecc");
          puts("");
        }
      }
      """;

  static List<TargetId> chipsOfClang() {
    List<String> names = namesOfClang();
    return TargetId.known().stream().filter(id -> names.contains(id.processor())).toList();
  }

  private static List<String> namesOfClang() {
    String list = Llvm.attempt("clang-22 --target=amdgcn-amd-amdhsa --print-supported-cpus").all();
    return Llvm.findAll("^\\s+(gfx(9|1|803)\\S*)", list);
  }

  @Test
  void everyChipThatClangHasFromGfx900OnIsInTheTable() {
    assertThat(TargetId.known()).map(TargetId::processor).containsAll(namesOfClang());
    assertThat(chipsOfClang()).hasSizeGreaterThan(35);
  }

  @Test
  void featuresAreTheInstructionsThatLlvmAssembles() {
    List<String> lines = INSTRUCTIONS.values().stream().flatMap(List::stream).toList();
    Path source = Llvm.write("features.s", String.join("\n", lines));
    for (TargetId chip : chipsOfClang()) {
      String errors =
          Llvm.attempt("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=" + chip, source).err();
      List<String> refused = Llvm.findAll("features.s:(\\d+):\\d+: error", errors);
      Set<Feature> assembled = EnumSet.noneOf(Feature.class);
      INSTRUCTIONS.forEach(
          (feature, spellings) -> {
            if (spellings.stream()
                .anyMatch(line -> !refused.contains("" + (lines.indexOf(line) + 1)))) {
              assembled.add(feature);
            }
          });
      // The two fp8 formats share their instructions.
      assertThat(
              ArchInfo.of(chip).features().stream()
                  .map(f -> f == Feature.FP8_FNUZ ? Feature.FP8_OCP : f))
          .as("%s", chip)
          .containsExactlyInAnyOrderElementsOf(assembled);
    }
  }

  @Test
  void switchesAreTheOnesThatClangAccepts() {
    List<String> ids =
        chipsOfClang().stream()
            .flatMap(chip -> Stream.of(chip + ":xnack+", chip + ":sramecc-"))
            .toList();
    Path source = Llvm.write("k.cl", "");
    List<String> accepted = new ArrayList<>();
    for (String id : ids) {
      TargetId target = TargetId.parseLenient(id);
      if (id.matches("gfx125.:sramecc-|gfx12-5-generic:sramecc-")) {
        assertThat(target.supportsSramecc()).as("%s, which LLVM allows only after 22", id).isTrue();
      } else if (id.contains("xnack") ? target.supportsXnack() : target.supportsSramecc()) {
        accepted.add("--offload-arch=" + id);
      } else {
        assertThat(
                Llvm.attempt(
                        "clang-22 -### --target=amdgcn-amd-amdhsa -nogpulib -mcpu=" + id, source)
                    .err())
            .contains("invalid target ID '" + id + "'");
      }
    }
    for (String feature : List.of("xnack", "sramecc")) {
      Llvm.run(
          "clang-22 -### -x hip -nogpulib -nogpuinc -c "
              + accepted.stream()
                  .filter(id -> id.contains(feature))
                  .collect(Collectors.joining(" ")),
          source);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gfx803",
        "gfx908",
        "gfx90a",
        "gfx942",
        "gfx950",
        "gfx9-4-generic",
        "gfx1010",
        "gfx1030",
        "gfx1100",
        "gfx1201",
        "gfx1250"
      })
  void ldsPerWorkgroupIsWhereClangStops(String chip) {
    Path source =
        Llvm.write("k.cl", "kernel void k(int i) { volatile local char a[1 << 20]; a[i] = 1; }");
    assertThat(
            Llvm.attempt("clang-22 -S -nogpulib --target=amdgcn-amd-amdhsa -mcpu=" + chip, source)
                .err())
        .contains("exceeds limit (" + ArchInfo.of(TargetId.parse(chip)).ldsPerWorkgroup() + ")");
  }

  @ParameterizedTest
  @EnumSource(names = {"DEBIAN_7_2", "CONDA_6_3"})
  void rowsAgreeWithComgr(RealRocm rocm) {
    Path folder = rocm.folder();
    // 6.3 comes without headers, and takes those of 5.2.
    Needs.file(Path.of("/usr/include/amd_comgr.h"));
    Path query = Llvm.path("query");
    rocm.run(
            "gcc",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-I/usr/include/amd_comgr",
            Llvm.write("query.c", COMGR_QUERY),
            folder.resolve("libamd_comgr.so"),
            "-Wl,-rpath," + folder,
            "-o",
            query)
        .succeeded();
    Object[] command =
        Stream.concat(
                Stream.of(query), TargetId.known().stream().map(id -> "amdgcn-amd-amdhsa--" + id))
            .toArray();
    List<String> rows = rocm.run(command).succeeded().out().lines().toList();
    assertThat(rows)
        .hasSizeGreaterThan(35)
        .allSatisfy(
            row -> {
              String[] columns = row.split(" ");
              TargetId chip = TargetId.parse(columns[0]);
              ArchInfo arch = ArchInfo.of(chip);
              // 6.3 says 256 for these, which is what one wave can address and not the SIMD's
              // total.
              boolean addressable =
                  rocm == RealRocm.CONDA_6_3 && chip.processor().matches("gfx(90a|94.|10.*)");
              // In these two, 7.2's comgr contradicts clang 22, to which other tests hold the
              // table.
              boolean oldLds = chip.processor().equals("gfx950");
              boolean features = chip.processor().startsWith("gfx125");
              assertThat(List.of(columns).subList(1, 8))
                  .as(row)
                  .isEqualTo(
                      Stream.of(
                              oldLds ? 65536 : arch.ldsPerWorkgroup(),
                              arch.simdsPerMultiprocessor(),
                              arch.sgprsPerSimd(),
                              addressable ? 256 : arch.vgprsPerSimd(),
                              arch.maxWorkgroupSize(),
                              features || chip.supportsXnack() ? "any" : "absent",
                              features || chip.supportsSramecc() ? "any" : "absent")
                          .map(String::valueOf)
                          .toList());
            });
  }
}

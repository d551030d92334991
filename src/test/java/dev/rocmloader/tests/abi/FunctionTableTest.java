package dev.rocmloader.tests.abi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.internal.binding.Declaration;
import dev.rocmloader.core.internal.binding.Pointer;
import dev.rocmloader.core.internal.shim.EnvironmentApi;
import dev.rocmloader.core.internal.shim.LibcApi;
import dev.rocmloader.core.internal.shim.LinuxApi;
import dev.rocmloader.core.internal.shim.ShimApi;
import dev.rocmloader.emulator.internal.driver.SymbolizerApi;
import dev.rocmloader.hip.internal.amd.compiler.ComgrAction;
import dev.rocmloader.hip.internal.amd.compiler.ComgrActionApi;
import dev.rocmloader.hip.internal.amd.compiler.ComgrApi;
import dev.rocmloader.hip.internal.amd.runtime.HipApi;
import dev.rocmloader.hip.internal.amd.runtime.HipCopyField;
import dev.rocmloader.hip.internal.amd.runtime.HipProperties;
import dev.rocmloader.hip.internal.nvidia.CudaApi;
import dev.rocmloader.hip.internal.nvidia.CudaCopyField;
import dev.rocmloader.hip.internal.nvidia.NvrtcCompiler;
import dev.rocmloader.hip.internal.toolchain.RtcApi;
import dev.rocmloader.hsa.internal.EventStruct;
import dev.rocmloader.hsa.internal.HsaApi;
import dev.rocmloader.hsa.internal.HsaAttribute;
import dev.rocmloader.hsa.internal.HsaSession;
import dev.rocmloader.hsa.internal.launch.EmulatorApi;
import dev.rocmloader.hsa.internal.work.BarrierPacket;
import dev.rocmloader.hsa.internal.work.DispatchPacket;
import dev.rocmloader.hsa.internal.work.QueueStruct;
import dev.rocmloader.hsa.internal.work.WorkApi;
import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import dev.rocmloader.tests.isolation.Natives;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Has a C++ compiler hold our tables, constants and offsets to the real headers. */
class FunctionTableTest {
  private static final Map<String, String> CUDA_CONSTANTS =
      Map.ofEntries(
          Map.entry("hipErrorNotFound", "CUDA_ERROR_NOT_FOUND"),
          Map.entry("hipErrorNotReady", "CUDA_ERROR_NOT_READY"),
          Map.entry("hipErrorPeerAccessAlreadyEnabled", "CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED"),
          Map.entry("hipHostMallocPortable", "CU_MEMHOSTALLOC_PORTABLE"),
          Map.entry("hipHostMallocMapped", "CU_MEMHOSTALLOC_DEVICEMAP"),
          Map.entry("hipHostRegisterPortable", "CU_MEMHOSTREGISTER_PORTABLE"),
          Map.entry("hipHostRegisterMapped", "CU_MEMHOSTREGISTER_DEVICEMAP"),
          Map.entry("hipMemAttachGlobal", "CU_MEM_ATTACH_GLOBAL"),
          Map.entry("hipStreamNonBlocking", "CU_STREAM_NON_BLOCKING"),
          Map.entry("hipStreamCaptureModeRelaxed", "CU_STREAM_CAPTURE_MODE_RELAXED"),
          Map.entry("hipEventDisableTiming", "CU_EVENT_DISABLE_TIMING"),
          Map.entry("HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL", "CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL"));

  /** The parameter that is a CUdeviceptr, which is an integer where HIP has a pointer. */
  private static final Map<String, Integer> DEVICE_POINTERS =
      Map.of(
          "hipFree",
          0,
          "hipMemGetAddressRange",
          2,
          "hipPointerGetAttribute",
          2,
          "hipMemsetD8Async",
          0,
          "hipMemsetD16Async",
          0,
          "hipMemsetD32Async",
          0);

  @TempDir Path folder;
  private final List<String> claims = new ArrayList<>();

  @ParameterizedTest
  @EnumSource(names = {"DEBIAN_7_2", "DEBIAN_5_2"})
  void hipMatchesItsHeaders(RealRocm rocm) throws IOException {
    List<String> absent = absentFrom(rocm);
    functions(HipApi.class, absent.toArray(String[]::new));
    constants(HipApi.class);
    Stream.of(HipCopyField.values())
        .forEach(
            each -> claims.add("offsetof(hipMemcpy3DParms, " + each.inC + ") == " + each.offset));
    claims.add("sizeof(hipMemcpy3DParms) == " + HipCopyField.STRUCT_SIZE);
    functions(RtcApi.class, absent.toArray(String[]::new));
    functions(ComgrActionApi.class, absent.toArray(String[]::new));
    constants(ComgrActionApi.class);
    functions(ComgrApi.class);
    functions(SymbolizerApi.class);
    constants(SymbolizerApi.class);
    compile(
            rocm,
            "hip/hip_runtime_api.h",
            "hip/hiprtc.h",
            rocm == RealRocm.DEBIAN_5_2 ? "amd_comgr.h" : "amd_comgr/amd_comgr.h")
        .succeeded();
  }

  @ParameterizedTest
  @EnumSource(names = {"DEBIAN_7_2", "CONDA_6_3"})
  void comgrsActionsHaveTheNumbersOfEachMajorVersion(RealRocm rocm) throws IOException {
    boolean old = rocm == RealRocm.CONDA_6_3;
    Stream.of(ComgrAction.values())
        .filter(each -> each.number(old) >= 0)
        .forEach(each -> claims.add("AMD_COMGR_ACTION_" + each + " == " + each.number(old)));
    claims.add("AMD_COMGR_LANGUAGE_HIP == " + ComgrAction.hipLanguage(old));
    claims.add("AMD_COMGR_LANGUAGE_LLVM_IR == " + ComgrAction.irLanguage(old));
    String header = "amd_comgr/amd_comgr.h";
    compile(rocm, old ? rocm.folder().resolveSibling("include") + "/" + header : header)
        .succeeded();
  }

  @Test
  void bothLayoutsOfTheDevicePropertiesMatchTodaysHeaders() throws IOException {
    layout(HipProperties.R0600, "hipDeviceProp_tR0600", "hipGetDevicePropertiesR0600");
    layout(HipProperties.ORIGINAL, "hipDeviceProp_tR0000", "hipGetDevicePropertiesR0000");
    compile(RealRocm.DEBIAN_7_2, "hip/hip_runtime_api.h", "hip/hip_deprecated.h").succeeded();
  }

  @Test
  void theOriginalLayoutIsTheOnlyOneOfRocm5() throws IOException {
    layout(HipProperties.ORIGINAL, "hipDeviceProp_t", "hipGetDeviceProperties");
    compile(RealRocm.DEBIAN_5_2, "hip/hip_runtime_api.h").succeeded();
  }

  @Test
  void theOneLayoutDoesNotPassForTheOther() throws IOException {
    layout(HipProperties.ORIGINAL, "hipDeviceProp_tR0600", "hipGetDevicePropertiesR0600");
    assertThat(compile(RealRocm.DEBIAN_7_2, "hip/hip_runtime_api.h").err())
        .contains("static assertion failed", "(1472 == 792)", "(1160 == 396)");
  }

  @ParameterizedTest
  @EnumSource(names = {"DEBIAN_7_2", "DEBIAN_5_2"})
  void hsaMatchesItsHeaders(RealRocm rocm) throws IOException {
    functions(HsaApi.class);
    functions(WorkApi.class);
    constants(WorkApi.class);
    fields(DispatchPacket.class, "hsa_kernel_dispatch_packet_t");
    fields(BarrierPacket.class, "hsa_barrier_and_packet_t");
    fields(QueueStruct.class, "hsa_queue_t");
    fields(
        EventStruct.class,
        "hsa_amd_event_t",
        Map.of("agent", "memory_fault.agent", "virtual_address", "memory_fault.virtual_address"));
    if (rocm == RealRocm.DEBIAN_7_2) { // The shim's hsa_errors.c counts on these.
      claims.add("HSA_AMD_GPU_HW_EXCEPTION_EVENT == 1");
      claims.add("offsetof(hsa_amd_event_t, hw_exception.agent) == 8");
    }
    Stream.of(HsaAttribute.values())
        .filter(each -> !absentFrom(rocm).contains(each.name()))
        .forEach(each -> claims.add(each + " == " + each.number));
    claims.add("offsetof(hsa_amd_pointer_info_t, agentOwner) == " + HsaSession.POINTER_OWNER);
    compile(rocm, "hsa/hsa_ext_amd.h").succeeded();
  }

  @Test
  void cudaMatchesItsHeaders() throws IOException {
    Declaration.allOf(CudaApi.class).forEach(this::cudaFunction);
    constants(CudaApi.class, CUDA_CONSTANTS);
    Stream.of(CudaCopyField.values())
        .forEach(each -> claims.add("offsetof(CUDA_MEMCPY3D, " + each.inC + ") == " + each.offset));
    claims.add("sizeof(CUDA_MEMCPY3D) == " + CudaCopyField.STRUCT_SIZE);
    Declaration.allOf(RtcApi.class)
        .forEach(each -> claim(NvrtcCompiler.nameOf(each.name()), Signatures.of(each)));
    Path include = Needs.conda("cuda-13").resolve("targets/x86_64-linux/include");
    compile(include.resolve("cuda.h"), include.resolve("nvrtc.h")).succeeded();
  }

  @Test
  void theShimMatchesItsHeader() throws IOException {
    functions(ShimApi.class);
    compile(Needs.ROOT.resolve("native-shim/src/main/c/shim/shim.h")).succeeded();
  }

  @Test
  void theCLibraryMatchesItsHeaders() throws IOException {
    functions(LibcApi.class);
    functions(EnvironmentApi.class);
    functions(LinuxApi.class, "open", "prctl"); // These two are variadic.
    Stream<String> headers = Stream.of("dlfcn.h", "stdlib.h", "string.h", "sys/mman.h", "unistd.h");
    compile(headers.map(Path::of).toArray(Path[]::new)).succeeded();
  }

  @Test
  void theBindersSampleMatchesItsSource() throws IOException {
    functions(SampleApi.class, "absent");
    compile(Natives.source("bound")).succeeded();
  }

  @Test
  void eachKindOfWrongDeclarationIsCaught() throws IOException {
    interface Wrong {
      @CheckStatus
      void set_device(long device);

      @CheckStatus
      long get_device();

      long which_device();

      double halved(double value);

      long negated(@Pointer long value);

      int length_of(long text);

      int give_status();

      void double_all(int count, long[] ints, long[] longs, float[] floats, double[] doubles);
    }
    functions(Wrong.class);
    assertThat(compile(Natives.source("bound")).err().split("static assertion failed"))
        .hasSize(claims.size() + 1);
  }

  @Test
  void theEmulatorsFaultsAndBoundsMatchTheirSources() throws IOException {
    functions(EmulatorApi.class);
    Path sources = Needs.ROOT.resolve("loader-simulator/src/main/c");
    // The sources are C that C++ refuses, so only the heads of their exported functions are taken.
    StringBuilder heads = new StringBuilder();
    for (String file : List.of("faults.c", "bounds.c", "labels.c", "owners.c", "control.c")) {
      Pattern.compile("(?m)^EXPORT [^{]+")
          .matcher(Files.readString(sources.resolve(file)).replaceAll("\\[\\w+]", "[]"))
          .results()
          .forEach(head -> heads.append(head.group()).append(";\n"));
    }
    constants(EmulatorApi.class);
    compile(sources.resolve("simulator.h"), Files.writeString(folder.resolve("heads.h"), heads))
        .succeeded();
  }

  private void cudaFunction(Declaration function) {
    StringBuilder signature = new StringBuilder(Signatures.of(function));
    if (DEVICE_POINTERS.containsKey(function.name())) {
      signature.setCharAt("i(".length() + DEVICE_POINTERS.get(function.name()), 'l');
    }
    claim(CudaApi.NAMES.getOrDefault(function.name(), function.name()), signature.toString());
  }

  private void claim(String function, String signature) {
    claims.add("has_signature(%s, \"%s\")".formatted(function, signature));
  }

  private void constants(Class<?> api) {
    constants(api, Map.of());
  }

  private void constants(Class<?> api, Map<String, String> names) {
    for (Field field : api.getFields()) {
      if (field.getType() == int.class) {
        claims.add(
            names.getOrDefault(field.getName(), field.getName())
                + " == "
                + assertDoesNotThrow(() -> field.getInt(null)));
      }
    }
  }

  /** Claims that a class has a struct's size and offsets. */
  private void fields(Class<?> layout, String struct) {
    fields(layout, struct, Map.of());
  }

  /** The map has the paths of members that lie in an inner struct. */
  private void fields(Class<?> layout, String struct, Map<String, String> nested) {
    for (Field field : layout.getFields()) {
      String member = field.getName().toLowerCase(Locale.ROOT);
      String figure =
          member.equals("size_of")
              ? "sizeof(%s)".formatted(struct)
              : "offsetof(%s, %s)".formatted(struct, nested.getOrDefault(member, member));
      claims.add(figure + " == " + assertDoesNotThrow(() -> field.getInt(null)));
    }
  }

  /** Claims that an interface's methods match C's, except for those that these headers lack. */
  private void functions(Class<?> api, String... absent) {
    for (Declaration function : Declaration.allOf(api)) {
      if (!List.of(absent).contains(function.name())) {
        claim(function.name(), Signatures.of(function));
      }
    }
  }

  /** Claims that a function fills a struct, and that the struct is laid out as we read it. */
  private void layout(HipProperties layout, String struct, String function) {
    claims.add(
        "std::is_same_v<decltype(&%s), hipError_t (*)(%s *, int)>".formatted(function, struct));
    claims.add("sizeof(%s) == %d".formatted(struct, layout.size));
    claims.add("offsetof(%s, name) == 0".formatted(struct));
    claims.add("offsetof(%s, gcnArchName) == %d".formatted(struct, layout.gcnArchName));
    claims.add("sizeof(%s::name) == %d".formatted(struct, HipProperties.TEXT_SIZE));
    claims.add("sizeof(%s::gcnArchName) == %d".formatted(struct, HipProperties.TEXT_SIZE));
  }

  /** What we use that is newer than a version's headers. 7.2's must have everything. */
  private static List<String> absentFrom(RealRocm rocm) {
    return rocm == RealRocm.DEBIAN_5_2
        ? List.of(
            "hipGetDevicePropertiesR0600",
            "hipModuleLaunchCooperativeKernel",
            "hiprtcGetBitcodeSize",
            "hiprtcGetBitcode",
            "amd_comgr_populate_name_expression_map",
            "amd_comgr_map_name_expression_to_symbol_name",
            "HSA_AMD_AGENT_INFO_NUM_XCC")
        : List.of();
  }

  private Outcome compile(RealRocm rocm, String... headers) throws IOException {
    return rocm.run(compiler(Stream.of(headers)));
  }

  private Outcome compile(Path... headers) throws IOException {
    Needs.program("g++");
    return Command.run(compiler(Stream.of(headers)));
  }

  /** The command that checks the claims. */
  private Object[] compiler(Stream<?> headers) throws IOException {
    // The second macro hides C++ overloads of the functions that the library exports.
    StringBuilder text =
        new StringBuilder("#define __HIP_PLATFORM_AMD__\n#define __HIP_DISABLE_CPP_FUNCTIONS__\n");
    Stream.concat(Stream.of(Needs.ROOT.resolve("src/test/resources/abi/signature.h")), headers)
        .forEach(header -> text.append("#include \"").append(header).append("\"\n"));
    claims.forEach(claim -> text.append("static_assert(").append(claim).append(");\n"));
    Path file = Files.writeString(folder.resolve("claims.cpp"), text);
    return new Object[] {"g++", "-std=c++17", "-fsyntax-only", "-w", file};
  }
}

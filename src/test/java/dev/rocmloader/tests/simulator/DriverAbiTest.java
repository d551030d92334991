package dev.rocmloader.tests.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The simulator declares the driver's structs itself. The compiler holds them to the real ones. */
class DriverAbiTest {
  private static final Path SOURCE = Needs.ROOT.resolve("loader-simulator/src/main/c");

  private static final Map<String, String> REAL_STRUCTS =
      Map.ofEntries(
          Map.entry("kfd_version", "struct kfd_ioctl_get_version_args"),
          Map.entry("kfd_create_queue", "struct kfd_ioctl_create_queue_args"),
          Map.entry("kfd_clock_counters", "struct kfd_ioctl_get_clock_counters_args"),
          Map.entry("kfd_available_memory", "struct kfd_ioctl_get_available_memory_args"),
          Map.entry("kfd_aperture", "struct kfd_process_device_apertures"),
          Map.entry("kfd_apertures", "struct kfd_ioctl_get_process_apertures_new_args"),
          Map.entry("kfd_create_event", "struct kfd_ioctl_create_event_args"),
          Map.entry("kfd_awaited_event", "struct kfd_event_data"),
          Map.entry("kfd_wait_events", "struct kfd_ioctl_wait_events_args"),
          Map.entry("kfd_allocate", "struct kfd_ioctl_alloc_memory_of_gpu_args"),
          Map.entry("kfd_svm", "struct kfd_ioctl_svm_args"),
          Map.entry("kfd_attribute", "struct kfd_ioctl_svm_attribute"),
          Map.entry("kfd_map", "struct kfd_ioctl_map_memory_to_gpu_args"),
          Map.entry("aql_dispatch", "hsa_kernel_dispatch_packet_t"),
          Map.entry("aql_barrier", "hsa_barrier_and_packet_t"),
          Map.entry("aql_signal", "amd_signal_t"));

  private static final Map<String, String> REAL_FIELDS =
      Map.of(
          "workgroup_size", "workgroup_size_x",
          "grid_size", "grid_size_x",
          "exception_data", "memory_exception_data");

  private static final List<String> CONSTANTS =
      List.of(
          "KFD_IOCTL_TYPE == AMDKFD_IOCTL_BASE",
          "KFD_QUEUE_AQL == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL",
          "KFD_MEMORY_VRAM == KFD_IOC_ALLOC_MEM_FLAGS_VRAM",
          "KFD_MEMORY_USERPTR == KFD_IOC_ALLOC_MEM_FLAGS_USERPTR",
          "KFD_EVENT_SIGNAL == KFD_IOC_EVENT_SIGNAL",
          "KFD_SVM_SET == KFD_IOCTL_SVM_OP_SET_ATTR",
          "KFD_SVM_CLEAR_FLAGS == KFD_IOCTL_SVM_ATTR_CLR_FLAGS",
          "KFD_SVM_COHERENT == KFD_IOCTL_SVM_FLAG_COHERENT",
          "KFD_MEMORY_COHERENT == KFD_IOC_ALLOC_MEM_FLAGS_COHERENT",
          "KFD_EVENT_LIMIT == KFD_SIGNAL_EVENT_LIMIT",
          "KFD_WAIT_COMPLETE == KFD_IOC_WAIT_RESULT_COMPLETE",
          "KFD_WAIT_TIMEOUT == KFD_IOC_WAIT_RESULT_TIMEOUT",
          "AQL_VENDOR == HSA_PACKET_TYPE_VENDOR_SPECIFIC",
          "AQL_INVALID == HSA_PACKET_TYPE_INVALID",
          "AQL_DISPATCH == HSA_PACKET_TYPE_KERNEL_DISPATCH",
          "AQL_BARRIER_AND == HSA_PACKET_TYPE_BARRIER_AND",
          "AQL_BARRIER_OR == HSA_PACKET_TYPE_BARRIER_OR",
          "sizeof(union aql_packet) == sizeof(hsa_kernel_dispatch_packet_t)",
          "sizeof(struct kfd_aperture) == sizeof(struct kfd_process_device_apertures)",
          "sizeof(struct kfd_awaited_event) == sizeof(struct kfd_event_data)");

  private static final List<String> NEWER = List.of("RUNTIME_ENABLE", "EXPORT_DMABUF");

  @ParameterizedTest
  @EnumSource(names = {"DEBIAN_7_2", "DEBIAN_5_2"})
  void structsAndNumbersMatchTheKernelsAndHsasHeaders(RealRocm rocm, @TempDir Path folder)
      throws IOException {
    String ours =
        Files.readString(SOURCE.resolve("kfd.h")) + Files.readString(SOURCE.resolve("aql.h"));
    StringBuilder c = new StringBuilder();
    for (String header :
        List.of("linux/kfd_ioctl.h", "hsa/hsa.h", "hsa/amd_hsa_signal.h", "kfd.h", "aql.h")) {
      c.append("#include <").append(header).append(">\n");
    }
    CONSTANTS.forEach(fact -> require(c, fact));
    List<String> commands = groups("KFD_(\\w+) = 0x", ours);
    assertThat(commands).isNotEmpty();
    commands.stream()
        .filter(name -> rocm != RealRocm.DEBIAN_5_2 || !NEWER.contains(name))
        .forEach(name -> require(c, "KFD_%s == _IOC_NR(AMDKFD_IOC_%1$s)".formatted(name)));
    REAL_STRUCTS.forEach(
        (name, real) -> {
          String body = groups("struct " + name + " \\{([^}]*)", ours).get(0);
          List<String> fields = groups("(\\w+)(?:\\[\\w+])?[,;]", body);
          assertThat(fields).isNotEmpty();
          for (String field : fields) {
            require(
                c,
                "__builtin_offsetof(struct %s, %s) == __builtin_offsetof(%s, %s)"
                    .formatted(name, field, real, REAL_FIELDS.getOrDefault(field, field)));
          }
        });

    // kfd_ioctl.h includes libdrm's header only for the kernel's integer types.
    Files.writeString(
        Files.createDirectory(folder.resolve("drm")).resolve("drm.h"), "#include <linux/types.h>");
    Path file = Files.writeString(folder.resolve("abi.c"), c);
    rocm.run("gcc", "-fsyntax-only", "-w", "-I", folder, "-I", SOURCE, file).succeeded();
  }

  private static void require(StringBuilder c, String fact) {
    c.append("_Static_assert(%s, \"%1$s\");\n".formatted(fact));
  }

  private static List<String> groups(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(DriverAbiTest::first).toList();
  }

  private static String first(MatchResult match) {
    return match.group(1);
  }
}

package dev.rocmloader.hip.internal.porting;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What stands for each of CUDA's headers on AMD. */
public final class CudaIncludes {
  /** Their contents precede every CUDA source. */
  private static final Pattern OF_THE_RUNTIME =
      Pattern.compile(
          "(cuda|cuda_runtime(_api)?|cuda_profiler_api|device_(launch_parameters|functions|atomic_functions|types)"
              + "|driver_(types|functions)|vector_(types|functions)|builtin_types|host_defines|math_functions|sm_\\d\\d_\\w+)\\.h");

  /** Ours, by the pattern of the names that they serve. */
  private static final Map<String, String> OURS =
      Map.of(
          "cooperative_groups(/(reduce|scan|memcpy_async))?\\.h", "cooperative_groups.h",
          "cub/.*\\.cuh", "cub.h",
          "cuda_fp16\\.h(pp)?", "cuda_fp16.h",
          "cuda_bf16\\.h(pp)?", "cuda_bf16.h");

  /** The header of ROCm's to include, and then any others that have its names. */
  private static final Map<String, List<String>> OF_ROCM =
      Map.of(
          "cuComplex.h", List.of("hip/hip_complex.h", "hip/amd_detail/amd_hip_complex.h"),
          "cuda_fp8.h", List.of("hip/hip_fp8.h", "hip/amd_detail/amd_hip_fp8.h"),
          "math_constants.h",
              List.of("hip/hip_math_constants.h", "hip/amd_detail/amd_hip_math_constants.h"),
          "curand_kernel.h", List.of("hiprand/hiprand_kernel.h", "hiprand/hiprand_kernel_rocm.h"),
          "curand.h", List.of("hiprand/hiprand.h"),
          "cublas_v2.h", List.of("hipblas/hipblas.h", "hipblas-common/hipblas-common.h"),
          "cublasLt.h", List.of("hipblaslt/hipblaslt.h"),
          "cufft.h", List.of("hipfft/hipfft.h"),
          "cusparse.h", List.of("hipsparse/hipsparse.h"));

  /** What to write in place of those that nothing stands for. */
  private static final Map<String, String> ADVICE =
      Map.of(
          "mma\\.h",
              "Write <rocwmma/rocwmma.hpp> and rocwmma:: in place of nvcuda::wmma::, and use the chip's own wave size.",
          "cuda/std/.*", "Write the standard library's header and std:: instead.",
          "cuda/.*|cuda_(pipeline|awbarrier).*",
              "Write plain loads and stores, __syncthreads() and the atomic functions instead.");

  private CudaIncludes() {}

  /** Whether only CUDA has a header of that name. ROCm has Thrust too. */
  static boolean isCudas(String name) {
    return ofTheRuntime(name)
        ? name.startsWith("cuda") || name.startsWith("device_launch")
        : ours(name) != null || OF_ROCM.containsKey(name) || advice(name) != null;
  }

  static boolean ofTheRuntime(String name) {
    return OF_THE_RUNTIME.matcher(name).matches();
  }

  /** The name of our resource for it, if there is one. */
  static @Nullable String ours(String name) {
    return lookUp(OURS, name);
  }

  static List<String> ofRocm(String name) {
    return OF_ROCM.getOrDefault(name, List.of());
  }

  /** The header that ROCm must have for it. */
  public static String needed(String name) {
    return switch (Objects.requireNonNullElse(ours(name), "")) {
      case "cub.h" -> "hipcub/hipcub.hpp";
      case "cuda_bf16.h" -> "hip/hip_bf16.h";
      default -> ofRocm(name).isEmpty() ? name : ofRocm(name).get(0);
    };
  }

  static @Nullable String advice(String name) {
    return ADVICE.keySet().stream()
        .filter(name::matches)
        .min((a, b) -> a.length() - b.length())
        .map(ADVICE::get)
        .orElse(null);
  }

  private static @Nullable String lookUp(Map<String, String> table, String name) {
    return table.keySet().stream().filter(name::matches).findFirst().map(table::get).orElse(null);
  }
}

package dev.rocmloader.hip.internal.nvidia;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.hip.internal.toolchain.InstalledHeaders;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** CUDA's headers beside NVRTC. */
final class CudaHeaders extends InstalledHeaders {
  private static final String LIBRARIES = "(cuda|nv|cub|thrust)/.*";

  CudaHeaders(Installation installation, List<Path> chosen, Set<String> wanted) {
    super(installation, in -> has(in, "cuda_fp16.h") || has(in, "nv/target"), chosen, wanted);
  }

  @Override
  public List<String> standIns() {
    return List.of(HALF, BFLOAT);
  }

  @Override
  protected boolean isMissing(String name) {
    boolean cudas = name.matches("cuda_\\w+\\.h|cooperative_groups\\.h|mma\\.h|" + LIBRARIES);
    return standIns().contains(name) ? !isInstalled("cuda_fp16.h") : cudas && !isInstalled(name);
  }

  @Override
  public String source(String name) {
    return ("<%s> needs CUDA's headers, which are not installed beside NVRTC. They are in the package"
            + " %s (NVIDIA's repository and conda), or nvidia-cuda-dev (Debian).")
        .formatted(name, name.matches(LIBRARIES) ? "cuda-cccl" : "cuda-cudart-dev");
  }
}

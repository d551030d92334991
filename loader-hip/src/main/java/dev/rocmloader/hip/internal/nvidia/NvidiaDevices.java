package dev.rocmloader.hip.internal.nvidia;

import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.driver.NoGpu;
import dev.rocmloader.hsa.internal.launch.LaunchLimits;
import dev.rocmloader.hsa.internal.launch.LaunchLimits.Extent;
import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.chips.Figures;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** Asks the CUDA driver for its devices, in this JVM or in a probe. */
final class NvidiaDevices {
  private final CudaApi cuda;

  NvidiaDevices(NativeRuntime runtime) {
    cuda = new CudaLibrary(runtime).cuda;
  }

  List<DeviceFacts> list() {
    int status = cuda.cuInit(0);
    List<DeviceFacts> devices = new ArrayList<>();
    try {
      int count = status == 0 ? cuda.cuDeviceGetCount() : 0;
      for (int ordinal = 0; ordinal < count; ordinal++) {
        devices.add(describe(ordinal, cuda.cuDeviceGet(ordinal)));
      }
    } catch (GpuException e) {
      throw NoGpu.explained("NVIDIA's driver cannot describe its devices: " + e.getMessage() + ".");
    }
    if (devices.isEmpty()) {
      String mask = System.getenv("CUDA_VISIBLE_DEVICES");
      throw NoGpu.explained(
          "NVIDIA's driver sees no GPU (cuInit returned "
              + status
              + "). Check "
              + (mask == null ? "" : "CUDA_VISIBLE_DEVICES=\"" + mask + "\" and ")
              + "what nvidia-smi shows.");
    }
    return devices;
  }

  private DeviceFacts describe(int ordinal, int device) {
    byte[] name = new byte[256];
    cuda.cuDeviceGetName(name, name.length, device);
    byte[] pci = new byte[32];
    cuda.cuDeviceGetPCIBusId(pci, pci.length, device);
    byte[] uuid = new byte[16];
    cuda.cuDeviceGetUuid_v2(uuid, device);
    ByteBuffer halves = ByteBuffer.wrap(uuid);
    return new DeviceFacts(
        ordinal,
        CStrings.text(name),
        arch(device),
        CStrings.text(pci).toLowerCase(Locale.ROOT),
        "GPU-" + new UUID(halves.getLong(0), halves.getLong(8)),
        cuda.cuDeviceTotalMem_v2(device),
        get(CudaApi.CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, device),
        get(CudaApi.CU_DEVICE_ATTRIBUTE_CLOCK_RATE, device),
        get(CudaApi.CU_DEVICE_ATTRIBUTE_INTEGRATED, device) != 0,
        false,
        false,
        limits(device));
  }

  private ArchInfo arch(int device) {
    ArchInfo table =
        ArchInfo.of(
            TargetId.parseLenient(
                "sm_"
                    + get(CudaApi.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device)
                    + get(CudaApi.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device)));
    int wave = get(CudaApi.CU_DEVICE_ATTRIBUTE_WARP_SIZE, device);
    int threads = get(CudaApi.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, device);
    int multiprocessors = get(CudaApi.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
    int simds = table.simdsPerMultiprocessor();
    int shared = get(CudaApi.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, device);
    int lds = get(CudaApi.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, device);
    int waves = threads / wave / simds;
    return table.with(
        new Figures(wave, waves, simds, shared, lds, multiprocessors, multiprocessors, 1));
  }

  private LaunchLimits limits(int device) {
    return new LaunchLimits(
        get(CudaApi.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, device),
        new Extent(
            get(CudaApi.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, device),
            get(CudaApi.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, device),
            get(CudaApi.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, device)),
        new Extent(
            get(CudaApi.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, device),
            get(CudaApi.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, device),
            get(CudaApi.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, device)),
        Long.MAX_VALUE);
  }

  private int get(int attribute, int device) {
    return cuda.cuDeviceGetAttribute(attribute, device);
  }
}

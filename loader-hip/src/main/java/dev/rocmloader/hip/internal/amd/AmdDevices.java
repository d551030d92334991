package dev.rocmloader.hip.internal.amd;

import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeClockRate;
import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeIntegrated;
import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeL2CacheSize;
import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeMaxBlockDimX;
import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeMaxBlockDimY;
import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeMaxBlockDimZ;
import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeMaxGridDimX;
import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeMaxGridDimY;
import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeMaxGridDimZ;
import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeMaxSharedMemoryPerBlock;
import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeMaxThreadsPerBlock;
import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeMultiprocessorCount;
import static dev.rocmloader.hip.internal.amd.HipAttribute.hipDeviceAttributeWarpSize;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.CStrings;
import dev.rocmloader.core.internal.Cell;
import dev.rocmloader.core.internal.FunctionTable;
import dev.rocmloader.core.internal.Machine;
import dev.rocmloader.core.internal.NativeRuntime;
import dev.rocmloader.core.internal.Role;
import dev.rocmloader.hip.internal.DeviceFacts;
import dev.rocmloader.hip.internal.LaunchLimits;
import dev.rocmloader.hip.internal.LaunchLimits.Extent;
import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.TargetId;
import java.util.ArrayList;
import java.util.List;

/** Asks HIP for its devices, in this JVM or in a probe. */
final class AmdDevices {
  /** A dispatch packet counts threads in 32 bits. */
  private static final long MAX_ITEMS = 0xffff_ffffL;

  private final NativeRuntime runtime;
  private final FunctionTable<HipFunction> hip;

  AmdDevices(NativeRuntime runtime) {
    this.runtime = runtime;
    hip = new FunctionTable<>(runtime.library(Role.RUNTIME), HipFunction.values());
  }

  List<DeviceFacts> list() {
    Cell count = new Cell();
    int status = hip.call(HipFunction.hipGetDeviceCount, count);
    if (status != 0 || count.asInt() == 0) {
      throw new UnavailableException(
          "ROCm in "
              + runtime.setup().folder()
              + " sees no GPU (hipGetDeviceCount returned "
              + status
              + "). Run 'rocm-loader doctor' to find out why.");
    }
    List<DeviceFacts> devices = new ArrayList<>();
    for (int ordinal = 0; ordinal < count.asInt(); ordinal++) {
      devices.add(describe(ordinal));
    }
    return devices;
  }

  private DeviceFacts describe(int device) {
    HipProperties layout =
        hip.has(HipProperties.R0600.function) ? HipProperties.R0600 : HipProperties.ORIGINAL;
    Cell properties = new Cell(layout.size);
    call(layout.function, properties, device);
    String target = CStrings.text(properties.array(), layout.gcnArchName, HipProperties.TEXT_SIZE);
    ArchInfo arch =
        ArchInfo.of(TargetId.parseLenient(target)).toBuilder()
            .waveSize(get(hipDeviceAttributeWarpSize, device))
            .multiprocessors(get(hipDeviceAttributeMultiprocessorCount, device))
            .ldsPerWorkgroup(get(hipDeviceAttributeMaxSharedMemoryPerBlock, device))
            .build();
    Cell memory = new Cell();
    call(HipFunction.hipDeviceTotalMem, memory, device);
    Cell pci = new Cell(32);
    call(HipFunction.hipDeviceGetPCIBusId, pci, 32, device);
    return new DeviceFacts(
        device,
        CStrings.text(properties.array(), 0, HipProperties.TEXT_SIZE),
        arch,
        pci.asText(),
        uuid(device),
        memory.asLong(),
        get(hipDeviceAttributeL2CacheSize, device),
        get(hipDeviceAttributeClockRate, device),
        get(hipDeviceAttributeIntegrated, device) != 0,
        runtime.setup().simulated() || !Machine.hasAmdDriver(),
        limits(device));
  }

  private LaunchLimits limits(int device) {
    return new LaunchLimits(
        get(hipDeviceAttributeMaxThreadsPerBlock, device),
        new Extent(
            get(hipDeviceAttributeMaxBlockDimX, device),
            get(hipDeviceAttributeMaxBlockDimY, device),
            get(hipDeviceAttributeMaxBlockDimZ, device)),
        new Extent(
            get(hipDeviceAttributeMaxGridDimX, device),
            get(hipDeviceAttributeMaxGridDimY, device),
            get(hipDeviceAttributeMaxGridDimZ, device)),
        MAX_ITEMS);
  }

  /** HIP's 16 bytes are the hex digits of HSA's name; a board with no serial number has "XX". */
  private String uuid(int device) {
    Cell uuid = new Cell(16);
    if (hip.has(HipFunction.hipDeviceGetUuid)) {
      call(HipFunction.hipDeviceGetUuid, uuid, device);
    }
    return uuid.asText().length() == 16 ? "GPU-" + uuid.asText() : "";
  }

  private int get(HipAttribute attribute, int device) {
    Cell value = new Cell();
    call(HipFunction.hipDeviceGetAttribute, value, attribute.number, device);
    return value.asInt();
  }

  private void call(HipFunction function, Object... arguments) {
    int status = hip.call(function, arguments);
    if (status != 0) {
      throw new UnavailableException(
          "HIP cannot describe its devices: " + function + " returned " + status + ".");
    }
  }
}

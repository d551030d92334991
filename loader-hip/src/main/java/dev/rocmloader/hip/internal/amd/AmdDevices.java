package dev.rocmloader.hip.internal.amd;

import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_AGENT_INFO_NUM_XCC;

import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.runtime.Machine;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.amd.runtime.HipApi;
import dev.rocmloader.hip.internal.amd.runtime.HipLibrary;
import dev.rocmloader.hip.internal.amd.runtime.HipProperties;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.driver.NoGpu;
import dev.rocmloader.hsa.internal.HsaSession;
import dev.rocmloader.hsa.internal.KnownChips;
import dev.rocmloader.hsa.internal.launch.LaunchLimits;
import dev.rocmloader.hsa.internal.launch.LaunchLimits.Extent;
import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.chips.Figures;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks HIP, and HSA under it, for the devices, in this JVM or in a probe. */
final class AmdDevices {
  /** A dispatch packet counts threads in 32 bits. */
  private static final long MAX_ITEMS = 0xffff_ffffL;

  private final NativeRuntime runtime;
  private final HipLibrary library;
  private final HipApi hip;

  AmdDevices(NativeRuntime runtime) {
    this.runtime = runtime;
    library = new HipLibrary(runtime);
    hip = library.hip;
  }

  List<DeviceFacts> list() {
    int[] count = new int[1];
    int status = hip.hipGetDeviceCount(count);
    if (status != 0 || count[0] == 0) {
      throw DriverFaults.ofThisProcess()
          .explain(
              "ROCm in %s sees no GPU (hipGetDeviceCount returned %s)."
                  .formatted(runtime.loadRecord().folder(), status));
    }
    AgentMatcher agents = agents();
    List<DeviceFacts> devices = new ArrayList<>();
    try {
      for (int ordinal = 0; ordinal < count[0]; ordinal++) {
        devices.add(describe(ordinal, agents));
      }
    } catch (GpuException e) {
      throw NoGpu.explained("HIP cannot describe its devices: " + e.getMessage() + ".");
    }
    return devices;
  }

  /** Null where HIP does not run on HSA, as on Windows. */
  private @Nullable AgentMatcher agents() {
    return runtime.has(Role.HSA) ? new AgentMatcher(library, new HsaSession(runtime)) : null;
  }

  private DeviceFacts describe(int device, @Nullable AgentMatcher agents) {
    boolean current = library.binding.has("hipGetDevicePropertiesR0600");
    HipProperties layout = current ? HipProperties.R0600 : HipProperties.ORIGINAL;
    byte[] properties = new byte[layout.size];
    if (current) {
      hip.hipGetDevicePropertiesR0600(properties, device);
    } else {
      hip.hipGetDeviceProperties(properties, device);
    }
    String target = CStrings.text(properties, layout.gcnArchName, HipProperties.TEXT_SIZE);
    byte[] busId = new byte[32];
    hip.hipDeviceGetPCIBusId(busId, busId.length, device);
    String pci = CStrings.text(busId);
    String uuid = uuid(device);
    AgentMatcher.Match agent = agents == null ? null : agents.match(device, pci, uuid);
    TargetId chip = TargetId.parseLenient(target);
    boolean foreign = Machine.isForeignEmulator(runtime.loadRecord());
    return new DeviceFacts(
        device,
        CStrings.text(properties, 0, HipProperties.TEXT_SIZE),
        arch(device, ArchInfo.of(chip), agent),
        agent != null ? agent.pci() : pci,
        agent != null ? agent.uuid() : uuid,
        hip.hipDeviceTotalMem(device),
        get(HipApi.hipDeviceAttributeL2CacheSize, device),
        get(HipApi.hipDeviceAttributeClockRate, device),
        get(HipApi.hipDeviceAttributeIntegrated, device) != 0
            || KnownChips.isIntegrated(chip.processor()),
        runtime.loadRecord().simulated() || foreign,
        runtime.loadRecord().emulated() || foreign,
        limits(device));
  }

  /** Replaces the table's figures with the device's own. */
  private ArchInfo arch(int device, ArchInfo table, AgentMatcher.@Nullable Match agent) {
    int waveSize = get(HipApi.hipDeviceAttributeWarpSize, device);
    int multiprocessors = get(HipApi.hipDeviceAttributeMultiprocessorCount, device);
    int lds = get(HipApi.hipDeviceAttributeMaxSharedMemoryPerBlock, device);
    if (agent == null) {
      int units = multiprocessors * table.computeUnits() / table.multiprocessors();
      return table.with(
          new Figures(
              waveSize,
              table.wavesPerSimd(),
              table.simdsPerMultiprocessor(),
              table.ldsPerMultiprocessor(),
              lds,
              units,
              multiprocessors,
              table.xccs()));
    }
    int computeUnits = agent.figure(HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
    int simds = agent.figure(HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU);
    // In WGP mode HIP counts pairs of CUs. GPU_ENABLE_WGP_MODE=0 turns that off, so the counts
    // decide, and not the chip.
    int unitsEach = waveSize == 32 && computeUnits >= 2 * multiprocessors ? 2 : 1;
    // For such a pair, ROCm 10 reports the LDS of both, and earlier releases that of one.
    int reported = get(HipApi.hipDeviceAttributeMaxSharedMemoryPerMultiprocessor, device);
    int shares = Math.min(unitsEach, table.ldsPerMultiprocessor() / table.ldsPerWorkgroup());
    int waves = agent.figure(HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU) / simds;
    // A release without this attribute knows no chip of several dies.
    int xccs = Math.max(1, agent.figure(HSA_AMD_AGENT_INFO_NUM_XCC));
    int shared = Math.max(reported, shares * lds);
    return table.with(
        new Figures(
            waveSize, waves, unitsEach * simds, shared, lds, computeUnits, multiprocessors, xccs));
  }

  private LaunchLimits limits(int device) {
    return new LaunchLimits(
        get(HipApi.hipDeviceAttributeMaxThreadsPerBlock, device),
        new Extent(
            get(HipApi.hipDeviceAttributeMaxBlockDimX, device),
            get(HipApi.hipDeviceAttributeMaxBlockDimY, device),
            get(HipApi.hipDeviceAttributeMaxBlockDimZ, device)),
        new Extent(
            get(HipApi.hipDeviceAttributeMaxGridDimX, device),
            get(HipApi.hipDeviceAttributeMaxGridDimY, device),
            get(HipApi.hipDeviceAttributeMaxGridDimZ, device)),
        MAX_ITEMS);
  }

  /** HIP's 16 bytes are the hex digits of HSA's name; a board with no serial number has "XX". */
  private String uuid(int device) {
    byte[] uuid = new byte[16];
    if (library.binding.has("hipDeviceGetUuid")) {
      hip.hipDeviceGetUuid(uuid, device);
    }
    String digits = CStrings.text(uuid);
    return digits.length() == 16 ? "GPU-" + digits : "";
  }

  private int get(int attribute, int device) {
    return hip.hipDeviceGetAttribute(attribute, device);
  }
}

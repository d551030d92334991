package dev.rocmloader.hip.internal.amd;

import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_AGENT_INFO_BDFID;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_AGENT_INFO_DOMAIN;

import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.amd.runtime.HipApi;
import dev.rocmloader.hip.internal.amd.runtime.HipLibrary;
import dev.rocmloader.hsa.internal.HsaAttribute;
import dev.rocmloader.hsa.internal.HsaSession;
import dev.rocmloader.hsa.internal.PciAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Finds the HSA agent behind a HIP device. Ordinals will not do, as HIP's masks reorder them; nor
 * will UUIDs, which partitions share and many Radeons lack.
 */
final class AgentMatcher {
  /** A GPU agent. The UUID is empty if it has none. */
  record Match(HsaSession hsa, long agent, String pci, String uuid) {
    /** A count, which is 1 where HSA has none. */
    int figure(HsaAttribute attribute) {
      return Math.max(1, hsa.number(agent, attribute));
    }
  }

  private final HipApi hip;
  private final HsaSession hsa;
  private final List<Match> gpus = new ArrayList<>();
  private final boolean hasPciFunction;

  AgentMatcher(HipLibrary library, HsaSession hsa) {
    hip = library.hip;
    this.hsa = hsa;
    for (long agent : hsa.agents()) {
      if (hsa.isGpu(agent)) {
        String uuid = hsa.uuid(agent);
        gpus.add(new Match(hsa, agent, pci(hsa, agent), uuid == null ? "" : uuid));
      }
    }
    hasPciFunction = !RocmQuirk.PCI_FUNCTION_ALWAYS_ZERO.affects(library.version());
  }

  static String pci(HsaSession hsa, long agent) {
    return PciAddress.format(
        hsa.number(agent, HSA_AMD_AGENT_INFO_DOMAIN), hsa.number(agent, HSA_AMD_AGENT_INFO_BDFID));
  }

  /** Null if the agent cannot be told: no figure is better than another GPU's. */
  @Nullable Match match(int device, String pci, String uuid) {
    String address = pci.toLowerCase(Locale.ROOT);
    String known = hasPciFunction ? address : address.substring(0, address.lastIndexOf('.') + 1);
    List<Match> candidates = new ArrayList<>();
    for (Match gpu : gpus) {
      if (gpu.pci().startsWith(known) && (uuid.isEmpty() || uuid.equals(gpu.uuid()))) {
        candidates.add(gpu);
      }
    }
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    long owner = ownerOfAnAllocation(device);
    for (Match gpu : gpus) {
      if (gpu.agent() == owner) {
        return gpu;
      }
    }
    return null;
  }

  /** The last resort, since it takes memory on a GPU that the user may not mean to touch. */
  private long ownerOfAnAllocation(int device) {
    try {
      int before = hip.hipGetDevice();
      hip.hipSetDevice(device);
      try {
        long memory = hip.hipMalloc(1);
        long owner = hsa.owner(memory);
        hip.hipFree(memory);
        return owner;
      } finally {
        hip.hipSetDevice(before);
      }
    } catch (GpuException e) {
      return 0; // The GPU may be full, which is no reason not to list it.
    }
  }
}

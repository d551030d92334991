package dev.rocmloader.hip.internal.amd;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.runtime.Machine;
import dev.rocmloader.hip.Finding.Kind;
import dev.rocmloader.hip.internal.checkup.DeviceFile;
import dev.rocmloader.hip.internal.checkup.Fault;
import dev.rocmloader.hip.internal.driver.NoGpu;
import dev.rocmloader.hsa.GpuNode;
import dev.rocmloader.hsa.Topology;
import dev.rocmloader.hsa.Visibility;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the driver's files and the environment alone can say about missing GPUs. */
record DriverFaults(Path sysroot, Topology topology, Visibility visibility) {
  static DriverFaults ofThisProcess() {
    Path sysroot = Machine.sysroot();
    Topology topology = Topology.read(sysroot);
    return new DriverFaults(sysroot, topology, Visibility.of(topology));
  }

  DeviceFile kfd() {
    return new DeviceFile(sysroot.resolve("dev/kfd"));
  }

  boolean isWsl() {
    return !kfd().exists() && new DeviceFile(sysroot.resolve("dev/dxg")).exists();
  }

  /** The failure for a finding that there is no GPU, with the cause if it shows here. */
  UnavailableException explain(String finding) {
    Fault fault = whyNoGpu();
    return fault != null ? NoGpu.explained(finding + " " + fault) : NoGpu.unexplained(finding);
  }

  /** The first thing in the way, from the kernel upwards; null if there should be a GPU. */
  @Nullable Fault whyNoGpu() {
    if (Host.WINDOWS) {
      return null;
    }
    if (isWsl()) {
      return new Fault(
          Kind.WSL,
          "This is WSL, where a GPU is reached through /dev/dxg and there is no /dev/kfd.",
          "Install the ordinary Linux ROCm, 7.2.1 or later, with AMD's bridge librocdxg from the"
              + " same release, and on Windows the Adrenalin driver 26.2.2 or later."
              + ("1".equals(System.getenv("HSA_ENABLE_DXG_DETECTION"))
                  ? ""
                  : " Set HSA_ENABLE_DXG_DETECTION=1, without which older releases do not look for"
                      + " the bridge."));
    }
    if (!kfd().exists()) {
      return noDriver();
    }
    if (kfd().denied()) {
      return kfd().permissionFault();
    }
    long open = topology.gpus().stream().filter(gpu -> gpu.access() == GpuNode.Access.OPEN).count();
    if (open == 0) {
      Fault denied = deniedRenderNode();
      return denied != null ? denied : noGpu();
    }
    return visibility.devices().isEmpty() ? hidden(open) : null;
  }

  @Nullable Fault deniedRenderNode() {
    for (GpuNode gpu : topology.gpus()) {
      if (gpu.access() == GpuNode.Access.DENIED) {
        return new DeviceFile(gpu.renderNode()).permissionFault();
      }
    }
    return null;
  }

  private Fault noDriver() {
    return topology.present()
        ? new Fault(
            Kind.NO_DRIVER,
            "The amdgpu driver is loaded, but " + kfd() + ", as in a container.",
            "Start the container with --device /dev/kfd --device /dev/dri.")
        : new Fault(
            Kind.NO_DRIVER,
            "The amdgpu kernel driver is not loaded: " + kfd() + ".",
            "If this machine has an AMD GPU, run 'sudo modprobe amdgpu' and read dmesg. If it has"
                + " none, loader-emulator and rocm.loader.emulate=gfx90a emulate one.");
  }

  private Fault noGpu() {
    int listed = topology.gpus().size() + topology.unreadableNodes().size();
    return listed == 0
        ? new Fault(
            Kind.NO_GPU,
            "The amdgpu driver is loaded, but lists no GPU.",
            "Read dmesg: the kernel or its firmware may be older than the GPU.")
        : new Fault(
            Kind.NO_GPU,
            "The driver lists " + gpus(listed) + ", but this process has the render node of none.",
            "Start the container with --device /dev/dri, or ask the job scheduler for a GPU.");
  }

  private Fault hidden(long open) {
    Map<String, String> masks = visibility.masks();
    String problem =
        masks.entrySet().stream()
                .map(mask -> mask.getKey() + "=\"" + mask.getValue() + '"')
                .collect(Collectors.joining(" with "))
            + " hides every GPU; the machine has "
            + gpus(open)
            + ".";
    List<String> names = new ArrayList<>(masks.keySet());
    int left = visibility.agents().size();
    if (left > 0 && names.size() == 2) {
      return new Fault(
          Kind.HIDDEN_BY_MASKS,
          "%s The second mask counts among what the first leaves, which is %s."
              .formatted(problem, gpus(left)),
          "Unset " + names.get(1) + ", or give it " + numbers(left) + ".");
    }
    return new Fault(
        Kind.HIDDEN_BY_MASKS,
        problem,
        "Unset " + names.get(0) + ", or give it " + numbers(open) + ".");
  }

  private static String gpus(long count) {
    return count + (count == 1 ? " GPU" : " GPUs");
  }

  private static String numbers(long count) {
    return count == 1 ? "the number 0" : "numbers from 0 to " + (count - 1);
  }
}

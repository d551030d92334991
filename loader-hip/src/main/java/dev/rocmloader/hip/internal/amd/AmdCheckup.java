package dev.rocmloader.hip.internal.amd;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.discovery.Version;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.host.ProcessLimits;
import dev.rocmloader.core.internal.host.ProcessLimits.Shortage;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.LibraryFile;
import dev.rocmloader.hip.Finding.Kind;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.amd.compiler.Comgr;
import dev.rocmloader.hip.internal.amd.runtime.HipLibrary;
import dev.rocmloader.hip.internal.checkup.Checkup;
import dev.rocmloader.hip.internal.checkup.Fault;
import dev.rocmloader.hip.internal.checkup.Notes;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hsa.GpuNode;
import dev.rocmloader.hsa.internal.HsaSession;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The doctor's checks for ROCm. */
final class AmdCheckup implements Checkup {
  private static final Version ROCM_6 = new Version(6, 0);
  private static final Version COMGR_OF_ROCM_6 = new Version(2, 6);

  /** Distributions pair that comgr with HIP 5.7 too. */
  private static final Version OLDEST_WITH_THAT_COMGR = new Version(5, 7);

  private final DriverFaults driver = DriverFaults.ofThisProcess();

  @Override
  public Fault noRuntime() {
    return new Fault(
        Kind.NO_RUNTIME,
        "No ROCm installation was found.",
        "Install ROCm's HIP runtime, or point rocm.loader.path (ROCM_LOADER_PATH) at it.");
  }

  @Override
  public void inspectFiles(Installation installation, Notes notes) {
    Path hip = realFile(installation, Role.RUNTIME);
    Set<String> folders = new TreeSet<>();
    for (Role role : List.of(Role.RUNTIME, Role.COMPILER, Role.COMGR, Role.HSA)) {
      Path file = realFile(installation, role);
      if (file != null
          && hip != null
          && (file.equals(hip) || !isHipsChoice(installation, role, hip))) {
        folders.add(String.valueOf(file.getParent()));
      }
    }
    Path hiprtc = realFile(installation, Role.COMPILER);
    if (folders.size() > 1) {
      notes.add(mixed(installation.folder(), "link into " + String.join(" and ", folders)));
    } else if (hip != null && hiprtc != null && !version(hip).equals(version(hiprtc))) {
      notes.add(
          mixed(
              installation.folder(),
              "include " + hip.getFileName() + " and " + hiprtc.getFileName()));
    }
  }

  /** Whether a library is where HIP looks for it, as in Spack and Nix, and not only linked to. */
  private static boolean isHipsChoice(Installation installation, Role role, Path hip) {
    Path file = Objects.requireNonNull(installation.libraries().get(role));
    if (!file.resolveSibling("").equals(installation.folder())) {
      return true;
    }
    try {
      for (Path folder : LibraryFile.read(hip).runPath()) {
        if (Files.isSameFile(folder, file.toRealPath().resolveSibling(""))) {
          return true;
        }
      }
    } catch (IOException e) {
      Log.debug("Cannot compare " + file + " with the run path of " + hip, e);
    }
    return false;
  }

  private static Fault mixed(Path folder, String how) {
    return new Fault(
        Kind.MIXED_INSTALLATION,
        "The libraries in " + folder + " may be of different releases: they " + how + ".",
        "Point rocm.loader.path (ROCM_LOADER_PATH) at one whole release, or install ROCm afresh.");
  }

  private static @Nullable Path realFile(Installation installation, Role role) {
    Path file = installation.libraries().get(role);
    try {
      return file == null ? null : file.toRealPath();
    } catch (IOException e) {
      return null; // Loading it will say what is wrong.
    }
  }

  private static String version(Path library) {
    return String.valueOf(library.getFileName()).replaceFirst("^.*?(\\.so|\\.dll)", "");
  }

  @Override
  public void inspectRuntime(NativeRuntime runtime, Notes notes) {
    Comgr comgr = new Comgr(runtime);
    int packed = new HipLibrary(runtime).packedVersion();
    Version version = Version.ofHip(packed);
    String hip = "HIP " + version + "." + packed % 100_000;
    notes.add("Versions", hip + ", comgr " + comgr.version);
    boolean newComgr = comgr.version.atLeast(COMGR_OF_ROCM_6);
    if (packed > 0
        && (newComgr ? !version.atLeast(OLDEST_WITH_THAT_COMGR) : version.atLeast(ROCM_6))) {
      notes.add(mixed(runtime.loadRecord().folder(), "are " + hip + " and comgr " + comgr.version));
    }
    reportUnknownChips(runtime, comgr, hip, notes);
    Fault cache = ComgrCache.fault(runtime);
    if (cache != null) {
      notes.add(cache);
    } else {
      reportShortAddressSpace(runtime, notes);
    }
  }

  /** Some releases show the shortage only at the first stream, which needs folders that work. */
  private static void reportShortAddressSpace(NativeRuntime runtime, Notes notes) {
    ProcessLimits limits = new ProcessLimits();
    if (!limits.limitsSpace() || TempFolder.fault(System::getenv) != null) {
      return;
    }
    try {
      new HipLibrary(runtime).hip.hipStreamCreateWithPriority(0, 0);
    } catch (GpuException e) {
      if (e.isOutOfMemory()) {
        Shortage space = limits.spaceShortage();
        notes.add(
            new Fault(
                Kind.PROCESS_LIMIT, space.problem() + " " + e.getMessage() + ".", space.remedy()));
      }
    }
  }

  /** HSA passes over a chip that it does not know, and HIP then never hears of it. */
  private void reportUnknownChips(NativeRuntime runtime, Comgr comgr, String hip, Notes notes) {
    Set<String> agents = agentAddresses(runtime);
    Set<String> unknown = new LinkedHashSet<>();
    for (GpuNode gpu : driver.visibility().agents()) {
      String chip = driver.visibility().processor(gpu).orElse(null);
      boolean passedOver =
          agents != null && driver.visibility().certain() && !agents.contains(gpu.pci());
      if (chip != null && (passedOver || !comgr.knows(TargetId.parseLenient(chip)))) {
        unknown.add(chip);
      }
    }
    if (!unknown.isEmpty()) {
      notes.add(
          new Fault(
              Kind.RUNTIME_TOO_OLD,
              "%s does not know %s, and cannot use such a GPU."
                  .formatted(hip, String.join(" or ", unknown)),
              "Install a newer ROCm, and point rocm.loader.path (ROCM_LOADER_PATH) at it."));
    }
  }

  private static @Nullable Set<String> agentAddresses(NativeRuntime runtime) {
    try {
      HsaSession hsa = new HsaSession(runtime);
      return Arrays.stream(hsa.agents())
          .filter(hsa::isGpu)
          .mapToObj(agent -> AgentMatcher.pci(hsa, agent))
          .collect(Collectors.toSet());
    } catch (UnavailableException e) {
      return null; // No HSA, or no driver for it, which the other checks report.
    }
  }

  @Override
  public void inspectMachine(List<DeviceFacts> devices, Notes notes) {
    notes.add("Driver", driver.isWsl() ? "WSL, through /dev/dxg" : driver.kfd());
    for (GpuNode gpu : driver.topology().gpus()) {
      notes.add("Driver", gpu + ": render node " + gpu.access().name().toLowerCase(Locale.ROOT));
    }
    for (int node : driver.topology().unreadableNodes()) {
      notes.add("Driver", "node " + node + " cannot be read");
    }
    new TreeMap<>(System.getenv())
        .forEach(
            (name, value) -> {
              if (name.matches(
                  "(ROCR|HIP|CUDA)_VISIBLE_DEVICES|HSA_OVERRIDE_GFX_VERSION.*|HSA_ENABLE_DXG_DETECTION")) {
                notes.add("Variables", name + "=\"" + value + '"');
              }
            });

    Fault fault = devices.isEmpty() ? driver.whyNoGpu() : null;
    if (fault == null) {
      fault = driver.deniedRenderNode();
    }
    if (fault != null) {
      notes.add(fault);
    }
    reportOverrides(devices, notes);
    reportLackOfAtomics(notes);
    Fault temp = TempFolder.fault(System::getenv);
    if (temp != null) {
      notes.add(temp);
    }
  }

  private void reportLackOfAtomics(Notes notes) {
    for (GpuNode gpu : driver.visibility().devices()) {
      if (!gpu.hasPcieAtomics()) {
        notes.add(
            new Fault(
                Kind.NO_ATOMICS,
                "The GPU of "
                    + gpu
                    + " has no PCIe atomics, so it cannot run kernels that use printf, assert, malloc or calls through pointers, or that were compiled with -O0. Others work.",
                "Put the card in a slot of the processor's own, or in a virtual machine pass atomics through to it."));
      }
    }
  }

  private void reportOverrides(List<DeviceFacts> devices, Notes notes) {
    Map<String, Set<String>> byVariable = new TreeMap<>();
    for (GpuNode gpu : driver.visibility().agents()) {
      String physical = gpu.processor().orElse(null);
      // HIP has the last word, as not every release follows every override.
      String claimed =
          devices.stream()
              .filter(device -> device.pci().equals(gpu.pci()))
              .map(device -> device.arch().target().processor())
              .findFirst()
              .or(() -> driver.visibility().processor(gpu))
              .orElse(null);
      boolean overridden = !driver.visibility().processor(gpu).equals(gpu.processor());
      if (overridden && (claimed == null || (physical != null && !physical.equals(claimed)))) {
        byVariable
            .computeIfAbsent(
                driver.visibility().override(gpu).orElseThrow(), name -> new LinkedHashSet<>())
            .add(
                claimed == null
                    ? "is not of the form 10.3.0"
                    : "makes a " + physical + " pass for a " + claimed);
      }
    }
    byVariable.forEach(
        (name, changes) ->
            notes.add(
                new Fault(
                    Kind.OVERRIDE,
                    name + " " + String.join(", and ", changes) + ".",
                    "Unset it, unless you know that the GPU runs the other chip's code: native:N"
                        + " follows the override, and wrong code hangs or gives wrong results.")));
  }
}

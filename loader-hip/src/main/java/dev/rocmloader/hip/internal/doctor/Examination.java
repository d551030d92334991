package dev.rocmloader.hip.internal.doctor;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Discovery;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.host.ProcessLimits;
import dev.rocmloader.core.internal.host.ProcessLimits.Shortage;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.core.internal.runtime.BrokenInstallation;
import dev.rocmloader.core.internal.runtime.ChildRuntime;
import dev.rocmloader.core.internal.runtime.DriverStart;
import dev.rocmloader.core.internal.runtime.Machine;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.Finding.Kind;
import dev.rocmloader.hip.Intermediate;
import dev.rocmloader.hip.internal.backend.Backend;
import dev.rocmloader.hip.internal.checkup.Checkup;
import dev.rocmloader.hip.internal.checkup.Fault;
import dev.rocmloader.hip.internal.checkup.Notes;
import dev.rocmloader.hip.internal.compile.LlvmFacts;
import dev.rocmloader.hip.internal.driver.DefaultDevice;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.driver.NoGpu;
import dev.rocmloader.hip.internal.platform.Backends;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of the doctor: the installation's files, the runtime in a child, then the machine. */
public final class Examination {
  /** What was seen. */
  public record Result(Platform platform, List<DeviceFacts> devices, Notes notes) {}

  /** With these a GPU may still work, so they do not account for there being none. */
  private static final Set<Kind> WARNINGS =
      EnumSet.of(Kind.MIXED_INSTALLATION, Kind.OVERRIDE, Kind.PASSED_OVER, Kind.TEMP_FOLDER);

  private final Notes notes = new Notes();
  private final ProcessLimits limits = new ProcessLimits();
  private final Platform platform = Machine.platform();
  private final Backend backend = Backends.of(platform);

  // Set on the probe's thread.
  private volatile boolean loaded;
  private volatile @Nullable String refusal;

  private Examination() {}

  public static Result run(Duration limit) {
    return new Examination().examine(limit);
  }

  private Result examine(Duration limit) {
    notes.add("Platform", platform.name().toLowerCase(Locale.ROOT));
    notes.add("Java", Runtime.version() + " on " + System.getProperty("os.arch"));
    for (Setting setting : Setting.values()) {
      String value = setting.value();
      if (value != null) {
        notes.add("Settings", setting.key() + "=" + value);
      }
    }
    List<DeviceFacts> devices = List.of();
    try {
      if (hasRoom()) {
        Checkup checkup = backend.checkup();
        if (findInstallation(checkup)) {
          devices = probe(checkup, limit);
        }
        checkup.inspectMachine(devices, notes);
      }
    } catch (UnavailableException e) {
      refusal = e.getMessage(); // The simulated machine could not be set up.
    }
    for (DeviceFacts device : devices) {
      notes.add("Devices", describe(device));
    }
    String remark = DefaultDevice.remark(devices);
    if (remark != null) {
      notes.add("Devices", remark);
    }
    if (devices.isEmpty()) {
      notes.add("Devices", "none");
      reportUnexplained();
    }
    if (!devices.isEmpty() && backend.linker().stops().contains(Intermediate.Form.IR)) {
      describeLlvm(devices.get(0).arch().target(), limit);
    }
    return new Result(platform, devices, notes);
  }

  private void describeLlvm(TargetId target, Duration limit) {
    try {
      LlvmFacts llvm = LlvmFacts.of(target, limit);
      List<Path> libraries = llvm.deviceLibraries();
      notes.add("LLVM", llvm.version() + " for " + llvm.triple());
      notes.add("LLVM", "data layout " + llvm.dataLayout());
      notes.add("LLVM", "features of " + target + ": " + llvm.features());
      notes.add("LLVM", "code object versions " + llvm.codeObjectVersions());
      notes.add(
          "LLVM",
          "device libraries "
              + (libraries.isEmpty()
                  ? "only inside the compiler"
                  : "in " + libraries.get(0).getParent()));
    } catch (RocmException | IllegalArgumentException e) {
      notes.add(
          "LLVM", "unknown: " + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
  }

  /** Without it, every other check would give a false answer. */
  private boolean hasRoom() {
    Shortage shortage = limits.shortage(0);
    if (shortage == null) {
      shortage = limits.shortage(DriverStart.gpus());
    }
    if (shortage != null) {
      notes.add(new Fault(Kind.PROCESS_LIMIT, shortage.problem(), shortage.remedy()));
    }
    return shortage == null;
  }

  /** A failure with no other explanation, for which a limit on address space is the likeliest. */
  private Fault failed(String problem, String remedy) {
    Shortage space = limits.spaceShortage();
    return limits.limitsSpace()
        ? new Fault(Kind.PROCESS_LIMIT, space.problem() + " " + problem, space.remedy())
        : new Fault(Kind.RUNTIME_FAILED, problem, remedy);
  }

  private boolean findInstallation(Checkup checkup) {
    Discovery discovery = Discovery.search(platform);
    boolean broken = false;
    for (Discovery.Attempt attempt : discovery.attempts()) {
      notes.add("Tried", attempt);
      if (attempt.broken()) {
        broken = true;
        notes.add(
            broken(
                "The installation in %s cannot be used: %s."
                    .formatted(attempt.place(), attempt.outcome())));
      }
    }
    for (Discovery.Attempt attempt : discovery.passedOver()) {
      if (!attempt.broken()) {
        notes.add(
            new Fault(Kind.PASSED_OVER, discovery.describe(attempt), Discovery.PASSED_OVER_ADVICE));
      }
    }
    NativeRuntime inJvm = NativeRuntime.ifLoaded();
    if (inJvm != null) {
      notes.add("In this JVM", inJvm.loadRecord() + ", ffi=" + inJvm.ffi());
    }
    Installation installation = discovery.installation();
    if (installation == null) {
      if (!broken) {
        notes.add(checkup.noRuntime());
      }
      return false;
    }
    installation.libraries().values().stream()
        .distinct()
        .forEach(library -> notes.add("Libraries", realPath(library)));
    checkup.inspectFiles(installation, notes);
    return true;
  }

  private List<DeviceFacts> probe(Checkup checkup, Duration limit) {
    try {
      return ChildRuntime.query(limit, Map.of(), runtime -> question(runtime, checkup));
    } catch (UnavailableException e) {
      String message = String.valueOf(e.getMessage());
      if (e.getCause() instanceof ChildRuntime.Ended) {
        notes.add(
            failed(
                message,
                "If the machine is only slow, allow more seconds with rocm.loader.probe."));
      } else if (loaded || e.getCause() instanceof BrokenInstallation) {
        notes.add(broken(message.lines().findFirst().orElse(message)));
      } else {
        refusal = message;
      }
      return List.of();
    }
  }

  private List<DeviceFacts> question(NativeRuntime runtime, Checkup checkup) {
    DriverStart.crowded(runtime);
    loaded = true;
    String isolation = runtime.loadRecord().isolation().name().toLowerCase(Locale.ROOT);
    notes.add("Isolation", isolation + " (" + runtime.loadRecord().isolationReason() + ")");
    checkup.inspectRuntime(runtime, notes);
    try {
      return backend.devices(runtime);
    } catch (UnavailableException e) {
      Throwable cause = e.getCause();
      if (cause != null && !(cause instanceof NoGpu)) {
        throw e; // The child has died, or a library is damaged.
      }
      refusal = (cause != null ? cause : e).getMessage();
      return List.of();
    }
  }

  private void reportUnexplained() {
    String message = refusal;
    if (message != null && notes.faults().stream().allMatch(f -> WARNINGS.contains(f.kind()))) {
      notes.add(
          failed(message, "Check the settings and variables in this report, and read dmesg."));
    }
  }

  private static Fault broken(String problem) {
    return new Fault(
        Kind.BROKEN_INSTALLATION,
        problem,
        "Install it afresh, or point rocm.loader.path (ROCM_LOADER_PATH) at another.");
  }

  private static String describe(DeviceFacts device) {
    return "%s: %s, %s, %s CUs, at %s%s"
        .formatted(
            device.ordinal(),
            device.arch().target(),
            device.name(),
            device.arch().computeUnits(),
            device.pci(),
            device.caveat());
  }

  /** The file behind the links has the version in its name. */
  private static Path realPath(Path library) {
    try {
      return library.toRealPath();
    } catch (IOException e) {
      return library;
    }
  }
}

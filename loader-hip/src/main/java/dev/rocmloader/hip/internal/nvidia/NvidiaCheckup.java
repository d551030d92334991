package dev.rocmloader.hip.internal.nvidia;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.runtime.Machine;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.Finding.Kind;
import dev.rocmloader.hip.internal.checkup.Checkup;
import dev.rocmloader.hip.internal.checkup.DeviceFile;
import dev.rocmloader.hip.internal.checkup.Fault;
import dev.rocmloader.hip.internal.checkup.Notes;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import java.nio.file.Files;
import java.util.List;

/** The doctor's checks for NVIDIA's driver and NVRTC. */
final class NvidiaCheckup implements Checkup {
  @Override
  public Fault noRuntime() {
    return new Fault(
        Kind.NO_RUNTIME,
        "NVIDIA's driver library, libcuda.so.1, was not found.",
        "Install the driver. For a container, add --gpus all.");
  }

  @Override
  public void inspectFiles(Installation installation, Notes notes) {
    if (!installation.libraries().containsKey(Role.RUNTIME)) {
      notes.add(noRuntime());
    }
    if (!installation.libraries().containsKey(Role.COMPILER)) {
      notes.add(
          new Fault(
              Kind.BROKEN_INSTALLATION,
              "NVRTC was not found, so nothing can be compiled.",
              "Install the CUDA toolkit, or point rocm.loader.path (ROCM_LOADER_PATH) at it."));
    }
  }

  @Override
  public void inspectRuntime(NativeRuntime runtime, Notes notes) {
    // The libraries' file names, which are in the report already, carry their versions.
  }

  @Override
  public void inspectMachine(List<DeviceFacts> devices, Notes notes) {
    DeviceFile control = new DeviceFile(Machine.sysroot().resolve("dev/nvidiactl"));
    boolean wsl = Files.exists(Machine.sysroot().resolve("dev/dxg"));
    notes.add("Driver", wsl ? "WSL, through /dev/dxg" : control);
    String mask = System.getenv("CUDA_VISIBLE_DEVICES");
    String variable = "CUDA_VISIBLE_DEVICES=\"" + mask + '"';
    if (mask != null) {
      notes.add("Variables", variable);
    }
    if (!devices.isEmpty()) {
      return;
    }
    if (!wsl && !control.exists()) {
      notes.add(
          new Fault(
              Kind.NO_DRIVER,
              "NVIDIA's kernel driver is not loaded: " + control + ".",
              "See what nvidia-smi says. For a container, add --gpus all."));
    } else if (control.denied()) {
      notes.add(control.permissionFault());
    } else if (mask != null) {
      notes.add(
          new Fault(
              Kind.HIDDEN_BY_MASKS,
              variable + " may hide every GPU.",
              "Unset it, or give it numbers that 'nvidia-smi -L' shows."));
    }
  }
}

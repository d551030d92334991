package dev.rocmloader.tests.gpu;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.tests.harness.Checks;
import java.util.ArrayList;
import java.util.List;

/** Runs every check of the GPU API on the devices that this JVM sees, of any kind. */
public final class AllGpuChecks {
  private AllGpuChecks() {}

  public static void main(String[] only) {
    List<String> names =
        new ArrayList<>(
            List.of(
                "Memory",
                "Launch",
                "Argument",
                "TypedKernel",
                "Type",
                "Record",
                "WholeDevice",
                "PitchedCopy",
                "Route",
                "Interop",
                "Stream",
                "Order",
                "Contents",
                "Dropped",
                "OthersCapture",
                "Wait",
                "Pool",
                "Staging",
                "Graph",
                "ForeignWork",
                "Misuse",
                "Timer",
                "DeviceHeader",
                "Cuda",
                "SavedCode",
                "BuiltCode",
                "NvidiaFile",
                "OrdinarySource",
                "Example",
                "Compiler"));
    if (Runtime.version().feature() >= 22 && Rocm.runtime().ffi().equals("panama")) {
      names.addAll(List.of("Segment", "VirtualThread"));
    }
    if (!OnGpu.onAmd()) {
      // For AMD, LinkTest and SimulatedGpuTest run these where they matter.
      names.addAll(List.of("Link", "StreamClosing"));
    }
    System.out.println(Rocm.runtime() + ", ffi=" + Rocm.runtime().ffi() + "\n" + Hip.devices());
    Checks.main(
        (only.length > 0 ? List.of(only) : names)
            .stream()
                .map(name -> AllGpuChecks.class.getPackageName() + "." + name + "Checks")
                .toArray(String[]::new));
  }
}

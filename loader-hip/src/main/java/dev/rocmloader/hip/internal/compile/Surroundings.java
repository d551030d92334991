package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.hip.internal.porting.CudaPort;
import dev.rocmloader.hip.internal.porting.NameRules;
import dev.rocmloader.hip.internal.toolchain.InstalledHeaders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one way of compiling puts around a source.
 *
 * @param first headers that are searched before the user's folders
 * @param last those that are searched after them, and before {@code folders}
 */
record Surroundings(
    List<String> earlyMacros,
    String prelude,
    Map<String, SourceText> first,
    Map<String, SourceText> last,
    List<Path> folders) {
  private static final String PRELUDE_LINE = SourceText.lineDirective("<prelude>").bytes();

  /** With no host code, a managed variable is reached as any other of the device's. */
  private static final String MANAGED = "#undef __managed__\n#define __managed__ __device__\n";

  /** For HIPRTC or NVRTC. The port is for a CUDA source on AMD. */
  static Surroundings builtIn(
      Installation installation,
      Job job,
      HeaderScan scan,
      InstalledHeaders installed,
      @Nullable CudaPort port) {
    StandardHeaders standard = new StandardHeaders(installation, job, scan);
    List<String> macros = new ArrayList<>(standard.earlyMacros());
    String prelude = standard.prelude().bytes() + MANAGED;
    Map<String, SourceText> first = new HashMap<>(HeaderFolder.BUILT_IN);
    if (port != null) {
      macros.add(CudaPort.WAVE_SIZE_RENAMED);
      prelude += port.prelude();
      port.headers(false).forEach((name, text) -> first.put(name, new SourceText(text)));
    }
    return scan.complete && job.options().selfContained
        ? new Surroundings(macros, prelude, first, Map.of(), List.of())
        : new Surroundings(
            macros, prelude, first, StandardHeaders.headers(installed), installed.folders());
  }

  /** For a compiler that has the installation's real headers, as hipcc and nvcc do. */
  static Surroundings whole(
      Job job, HeaderScan scan, InstalledHeaders installed, CudaPort port, boolean asCuda)
      throws IOException {
    Map<String, SourceText> first = new HashMap<>();
    first.put("rocm_loader.h", Objects.requireNonNull(HeaderFolder.BUILT_IN.get("rocm_loader.h")));
    String start;
    if (job.compiler().takesCuda()) {
      first.put("hip/hip_runtime.h", SourceText.of(""));
      installed.standIns().forEach(name -> first.put(name, StandardHeaders.standIn(name)));
      start =
          NameRules.toCuda(
              port.words(),
              List.of("cuda_runtime_api.h", "driver_types.h", "cuda_runtime.h"),
              installed.everywhere());
    } else if (asCuda) {
      port.headers(true).forEach((name, text) -> first.put(name, new SourceText(text)));
      start = port.wholePrelude(installed.everywhere());
    } else {
      // A source that includes it may set macros for it first.
      start = scan.outside.contains("hip/hip_runtime.h") ? "" : "#include <hip/hip_runtime.h>\n";
    }
    // The options' macros come again after this, so that they can also undefine ours.
    return new Surroundings(
        asCuda ? CudaPort.FOR_HOST_CODE : List.of(),
        PRELUDE_LINE
            + SourceText.of(job.options().macros.toString()).bytes()
            + start
            + PRELUDE_LINE
            + MANAGED,
        first,
        Map.of(),
        installed.folders());
  }
}

package dev.rocmloader.emulator.internal.driver;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.runtime.WorkerPool;
import dev.rocmloader.core.internal.shim.ShimApi;
import dev.rocmloader.emulator.internal.dispatch.SourceLines;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Source lines from the installation's symbolizer, which reads users' files and so is a worker. */
final class ComgrSymbolizer implements SourceLines {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  /** The line of a frame, whose column is left out. A line of 0 is unknown. */
  private static final Pattern FRAME = Pattern.compile("(?m)^(.+:[1-9][0-9]*):[0-9]+$");

  /** The function and the folder. A source that was given as text was never in that folder. */
  private static final Pattern BEFORE_NAME = Pattern.compile("^(.*/|.*? at )");

  private static final Pattern HIP_HEADER =
      Pattern.compile("hiprtc_runtime\\.h:|/hip/amd_detail/|__clang_hip_");

  private final DriverApi driver;
  private final WorkerPool workers = new WorkerPool(1, Duration.ofSeconds(30));

  ComgrSymbolizer(DriverApi driver) {
    this.driver = driver;
  }

  @Override
  public Map<Long, String> at(Collection<Long> addresses) {
    if (addresses.isEmpty()) {
      return Map.of();
    }
    long address = addresses.iterator().next();
    long[] start = new long[1];
    long size = driver.rocm_simulator_debug_file(address, new byte[1], 0, start);
    if (size == 0 || size >= Integer.MAX_VALUE) {
      return Map.of();
    }
    byte[] file = new byte[(int) size];
    if (driver.rocm_simulator_debug_file(address, file, size, start) != size) {
      return Map.of();
    }
    try {
      return workers.run(
          NativeRuntime.installation(),
          List.of(),
          LIMIT,
          worker -> lines(worker.runtime(), file, start[0], addresses));
    } catch (RocmException e) {
      Log.warn("Cannot find the source lines of a kernel", e);
      return Map.of();
    }
  }

  /** Code that was inlined has a frame for each function, the innermost first. */
  private static @Nullable String describe(String frames) {
    List<String> all = FRAME.matcher(frames).results().map(frame -> frame.group(1)).toList();
    List<String> users = all.stream().filter(HIP_HEADER.asPredicate().negate()).toList();
    List<String> shown =
        (users.isEmpty() ? all : users)
            .stream().map(frame -> BEFORE_NAME.matcher(frame).replaceFirst("")).toList();
    return shown.isEmpty() ? null : String.join(", called from ", shown);
  }

  private static Map<Long, String> lines(
      NativeRuntime worker, byte[] file, long start, Collection<Long> addresses) {
    Map<Long, String> lines = new HashMap<>();
    SymbolizerApi comgr = SymbolizerApi.BINDER.bind(worker.library(Role.COMGR)).functions();
    long[] data = new long[1];
    long[] symbolizer = new long[1];
    comgr.amd_comgr_create_data(SymbolizerApi.AMD_COMGR_DATA_KIND_EXECUTABLE, data);
    try {
      comgr.amd_comgr_set_data(data[0], file.length, file);
      comgr.amd_comgr_create_symbolizer_info(
          data[0], worker.shim().callback("rocm_loader_keep_text"), symbolizer);
      try {
        for (long address : addresses) {
          byte[] text = new byte[ShimApi.TEXT];
          comgr.amd_comgr_symbolize(symbolizer[0], address - start, true, text);
          lines.computeIfAbsent(address, unused -> describe(CStrings.text(text)));
        }
      } finally {
        comgr.amd_comgr_destroy_symbolizer_info(symbolizer[0]);
      }
    } finally {
      comgr.amd_comgr_release_data(data[0]);
    }
    return lines;
  }
}

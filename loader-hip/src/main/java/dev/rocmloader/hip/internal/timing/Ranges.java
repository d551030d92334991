package dev.rocmloader.hip.internal.timing;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.ffi.NativeProcess;
import dev.rocmloader.core.internal.ffi.Symbols;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.internal.backend.RangeFunctions;
import dev.rocmloader.hip.internal.events.Span;
import dev.rocmloader.hip.internal.platform.Backends;
import org.jspecify.annotations.Nullable;

/** Named ranges through roctx or NVTX: the kind that need not end on the OS thread it began on. */
public final class Ranges {
  private record Marker(NativeProcess process, long start, long end) {}

  private static boolean searched;
  private static @Nullable Marker found;

  private Ranges() {}

  public static Span start(String name) {
    byte[] text = CStrings.of(name);
    Marker marker = marker();
    Span recorded = Span.range(name);
    if (marker == null) {
      return recorded;
    }
    long id = marker.process.call(marker.start, (Object) text);
    return () -> {
      marker.process.call(marker.end, id);
      recorded.end();
    };
  }

  private static synchronized @Nullable Marker marker() {
    if (!searched) {
      found = search(NativeRuntime.get());
      searched = true;
    }
    return found;
  }

  private static @Nullable Marker search(NativeRuntime runtime) {
    RangeFunctions names = Backends.of(runtime).rangeFunctions();
    for (String name : names.libraries()) {
      try {
        Symbols library = runtime.open(name);
        return new Marker(
            library.process(), library.require(names.start()), library.require(names.end()));
      } catch (UnavailableException e) {
        Log.debug("No named ranges through " + name, e);
      }
    }
    return null;
  }
}

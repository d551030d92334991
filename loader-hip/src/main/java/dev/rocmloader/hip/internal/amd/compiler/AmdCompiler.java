package dev.rocmloader.hip.internal.amd.compiler;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.discovery.Version;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.internal.toolchain.Compiler;
import dev.rocmloader.hip.internal.toolchain.InstalledHeaders;
import dev.rocmloader.hsa.internal.KnownChips;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** HIPRTC, as it is known before it is loaded. */
public final class AmdCompiler implements Compiler {
  @Override
  public Loaded load(NativeRuntime runtime) {
    return new HiprtcCompiler(runtime);
  }

  @Override
  public InstalledHeaders headers(Installation installed, List<Path> chosen, Set<String> wanted) {
    return new RocmHeaders(installed, chosen, wanted);
  }

  @Override
  public List<String> describingOptions(List<String> given) {
    // Less optimisation makes up for the time that debug information takes. A link would take -g
    // for its assembler too, which ends comgr if its cache is on. Without the last option, clang
    // leaves out the members of a struct that has a constructor.
    return List.of(given.contains("-O0") ? "-O0" : "-O1", "-ggdb", "-fstandalone-debug");
  }

  @Override
  public boolean isFatal(Installation installation) {
    return RocmQuirk.CONDA_COMPILER_EXITS.affects(KnownChips.release(installation))
        && Files.isDirectory(installation.folder().resolveSibling("conda-meta"));
  }

  @Override
  public boolean declaresStd(Installation installation) {
    Version hip = KnownChips.release(installation);
    // A record's equals would keep this class loader alive, in a cache of the JDK's.
    return hip.compareTo(Version.UNKNOWN) > 0 && RocmQuirk.HIPRTC_DECLARES_STD.affects(hip);
  }

  @Override
  public boolean takesNoBreakSpaces() {
    return true;
  }
}

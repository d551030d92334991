package dev.rocmloader.hip.internal.amd.compiler;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.Intermediate.Form;
import dev.rocmloader.hip.internal.link.LinkUnit;
import dev.rocmloader.hip.internal.link.Piece.Kind;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.hip.internal.toolchain.Linker;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;

/** Links with comgr, where it can. */
public final class ComgrLinker implements Linker.Loaded {
  public static final Linker LINKER =
      new Linker(
          Kind.BITCODE,
          Set.of(Kind.IR, Kind.BITCODE, Kind.ASSEMBLY, Kind.OBJECT),
          Set.of(Form.IR, Form.ASSEMBLY),
          Pattern.compile("(-O|-m|-R|-ffp-contract=).*|-g(\\d|line-tables-only)?|-w"),
          ComgrLinker::new);

  private final Installation installation;
  private final Path folder;
  private final Comgr comgr;
  private final ComgrActionApi actions;

  ComgrLinker(NativeRuntime runtime) {
    installation = runtime.loadRecord().installation();
    folder = runtime.loadRecord().folder();
    comgr = new Comgr(runtime);
    requireLinking(comgr, folder);
    actions = ComgrActionApi.BINDER.bind(runtime.library(Role.COMGR)).functions();
  }

  static void requireLinking(Comgr comgr, Path folder) {
    if (RocmQuirk.COMGR_CANNOT_COMPILE_IR.affects(comgr.version)) {
      throw new UnavailableException(
          "Linking several inputs, and giving IR or assembly, need ROCm 6.2 or later. The one in "
              + folder
              + " is older, and compiles one HIP source at a time.");
    }
  }

  @Override
  public CompileOutput link(LinkUnit unit) {
    synchronized (comgr.lock()) {
      if (!comgr.knows(unit.target())) {
        throw unit.refusal("the ROCm in " + folder + " does not know that target; a newer may.");
      }
      boolean oldNumbers = RocmQuirk.COMGR_HAS_OLD_NUMBERS.affects(comgr.version);
      return new AmdLink(
              unit, new ComgrSteps(actions, oldNumbers, unit.target(), unit::failure), installation)
          .run();
    }
  }
}

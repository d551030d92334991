package dev.rocmloader.hip.internal.amd.compiler;

import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.hip.internal.toolchain.CompileUnit;
import dev.rocmloader.hip.internal.toolchain.Compiler;
import dev.rocmloader.hip.internal.toolchain.RuntimeCompiler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** HIPRTC, kept from what would make it end the process. */
final class HiprtcCompiler extends RuntimeCompiler {
  private final Comgr comgr;
  private final boolean resolvesNames;
  private final WholeFileCompiler whole;

  HiprtcCompiler(NativeRuntime runtime) {
    super(runtime, Map.of());
    comgr = new Comgr(runtime);
    resolvesNames = !RocmQuirk.COMGR_LACKS_NAME_EXPRESSIONS.affects(comgr.version);
    whole = new WholeFileCompiler(runtime, comgr);
  }

  @Override
  public Compiler.Whole whole() {
    return whole;
  }

  @Override
  public CompileOutput compile(CompileUnit unit) throws IOException {
    synchronized (comgr.lock()) {
      if (!comgr.knows(unit.target())) {
        throw new IllegalArgumentException(
            "The ROCm in "
                + runtime.loadRecord().folder()
                + " cannot compile for "
                + unit.target()
                + (unit.target().processor().matches("gfx94[01]")
                    ? ". That early stepping of the MI300 has been withdrawn; write gfx942."
                    : unit.target().isGeneric()
                        ? ". It has no device libraries for that family. Name its chips, or use a newer ROCm."
                        : ". It does not know that target; a newer ROCm may."));
      }
      if (unit.isUnlinked()) {
        ComgrLinker.requireLinking(comgr, runtime.loadRecord().folder());
      }
      ClangFiles files = new ClangFiles(unit);
      // Every version takes this spelling, and HIP 5.2 no other.
      List<String> options = new ArrayList<>(List.of("--gpu-architecture=" + unit.target()));
      options.addAll(GenericTargets.options(unit.target()));
      options.addAll(files.options);
      byte[] main =
          resolvesNames ? files.main : NamePointers.appendedTo(files.main, unit.nameExpressions());
      // A fixed name, because HIPRTC makes a file of it.
      return compile(unit, "main.hip", main, Map.of(), options)
          .including(files.included("hiprtc_runtime.h"));
    }
  }

  @Override
  protected String tidy(String log) {
    return ClangFiles.withoutOurInclude(log);
  }

  @Override
  protected void addName(long program, String expression) {
    if (resolvesNames) {
      super.addName(program, expression);
    }
  }

  @Override
  protected String loweredName(long program, String expression) {
    return resolvesNames
        ? super.loweredName(program, expression)
        : NamePointers.symbol(code(program), expression);
  }
}

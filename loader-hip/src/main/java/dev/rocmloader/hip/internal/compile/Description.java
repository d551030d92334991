package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.internal.platform.Backends;
import dev.rocmloader.hip.internal.threads.Background;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.types.KernelTypes;
import dev.rocmloader.target.internal.types.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Gives code its kernels' types. They come from a second build with debug information, which runs
 * beside the first, since that information would change the machine code.
 */
final class Description {
  /** Those that choose debug information, or make the compiler report on its work. */
  private static final Pattern DROPPED =
      Pattern.compile(
          "-[gR].*|-G|--?(device-debug|lineinfo|generate-line-info|dopt.*|save-temps.*)|-Werror.*|-f(stack-usage|time-|proc-stat|save-).*|(-mllvm )?--?print-.*|-Wl,(-[sS]|--strip-\\w+)");

  private static final String UNKNOWN = "warning: The kernels' types are unknown for ";

  private Description() {}

  /** A user's options, for the second build. */
  static List<String> options(TargetId target, List<String> given) {
    List<String> all = without(given);
    all.addAll(Backends.of(target).compiler().describingOptions(given));
    return all;
  }

  static List<String> without(List<String> given) {
    List<String> all = new ArrayList<>();
    for (int i = 0; i < given.size(); i++) {
      int words = given.get(i).matches("-mllvm|-Xclang") && i + 1 < given.size() ? 2 : 1;
      String last = given.get(i + words - 1).strip();
      if (!DROPPED.matcher(last).matches() || (words == 2 && !last.contains("print-"))) {
        all.addAll(given.subList(i, i + words));
      }
      i += words - 1;
    }
    return all;
  }

  /**
   * Runs both builds, and returns the first's code with the types. If only the second fails, the
   * result says so in its log.
   */
  static CompileOutput beside(
      String name, Supplier<CompileOutput> build, Supplier<CompileOutput> described) {
    FutureTask<Map<String, Signature>> types =
        new FutureTask<>(() -> KernelTypes.described(ByteRange.of(name, described.get().code())));
    try {
      Background.POOL.execute(types);
    } catch (UnavailableException noThread) {
      Log.debug("Finding the types after the compile", noThread);
    }
    try {
      CompileOutput output = build.get();
      types.run(); // It does nothing if another thread has begun.
      return withTypes(name, output, types);
    } catch (CompileException e) {
      // After an error in the source it ends by itself, and its worker stays warm.
      types.cancel(e.getCause() != null);
      throw e;
    }
  }

  private static CompileOutput withTypes(
      String name, CompileOutput output, FutureTask<Map<String, Signature>> types) {
    try {
      Map<String, Signature> all =
          new TreeMap<>(KernelTypes.declared(ByteRange.of(name, output.code())));
      types.get().forEach((symbol, each) -> all.merge(symbol, each, Signature::fuller));
      return new CompileOutput(
          KernelTypes.save(output.code(), all),
          output.log(),
          output.loweredNames(),
          output.included());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      CompileException failure =
          new CompileException("Cannot compile " + name + ": this thread was interrupted.", "");
      failure.initCause(e);
      throw failure;
    } catch (ExecutionException e) {
      String why =
          UNKNOWN
              + name
              + ", so only the sizes of arguments are checked. With debug information: "
              + e.getCause();
      return new CompileOutput(
          output.code(),
          (output.log() + '\n' + why).strip(),
          output.loweredNames(),
          output.included());
    }
  }

  /** The cause may pass, so such a result is not cached. */
  static boolean failed(CompileOutput output) {
    return output.log().contains(UNKNOWN);
  }
}

package dev.rocmloader.hip.internal.toolchain;

import dev.rocmloader.hip.CompileException;
import dev.rocmloader.target.TargetId;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a compiler is given for one target.
 *
 * @param name for messages; the compiler sees it only in {@code #line} directives
 * @param earlyMacros definitions that precede even the compiler's built-in header
 * @param folder where the source's quoted includes are looked for first
 * @param ambiguousNames those that mean different headers in different includes
 * @param scratch a folder that lasts for this compile. Its name must not affect the code.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record CompileUnit(
    String name,
    byte[] source,
    List<String> earlyMacros,
    @Nullable Path folder,
    List<Path> includeFolders,
    List<Substitute> substitutes,
    Set<String> ambiguousNames,
    List<String> options,
    List<String> nameExpressions,
    TargetId target,
    Path scratch) {
  /** The option, on either platform, that asks for bitcode or PTX to link later. */
  public static final String UNLINKED = "-fgpu-rdc";

  public boolean isUnlinked() {
    return options.contains(UNLINKED);
  }

  /**
   * Text that the compiler gets in place of a file, which need not exist.
   *
   * @param name as the {@code #include} spells it, for a compiler that goes by that
   * @param path the searched folder and that name, for one that goes by paths; null if it needs no
   *     substitute here
   */
  public record Substitute(String name, @Nullable String path, byte[] text) {}

  public CompileException failure(String why, String log) {
    return new CompileException(cannotCompile(name, target, options) + why, log);
  }

  public CompileException noSymbol(String expression, String log) {
    return failure(
        ": the name expression \""
            + expression
            + "\" has no symbol. It must name a __global__ function, or a __device__ or"
            + " __constant__ variable, that is neither static nor in an unnamed namespace.",
        log);
  }

  /** The start of the message of a failed compile. */
  public static String cannotCompile(String name, TargetId target, List<String> options) {
    return "Cannot compile %s for %s%s"
        .formatted(name, target, options.isEmpty() ? "" : " with " + options);
  }
}

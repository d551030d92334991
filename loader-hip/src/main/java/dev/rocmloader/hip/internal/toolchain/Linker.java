package dev.rocmloader.hip.internal.toolchain;

import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.Intermediate.Form;
import dev.rocmloader.hip.internal.link.LinkUnit;
import dev.rocmloader.hip.internal.link.Piece.Kind;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A platform's linker.
 *
 * @param unlinked what the compiler makes of a source that is to be linked
 * @param takes the kinds of piece that it can be given
 * @param stops where a build can stop early
 * @param codeOptions the compile options that decide how the link makes machine code
 * @param load gives the linker in a process
 */
public record Linker(
    Kind unlinked,
    Set<Kind> takes,
    Set<Form> stops,
    Pattern codeOptions,
    Function<NativeRuntime, Loaded> load) {
  /** Callers give it a large stack. */
  public interface Loaded {
    CompileOutput link(LinkUnit unit);
  }
}

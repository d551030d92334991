package dev.rocmloader.hip.internal.toolchain;

import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.Intermediate.Form;
import dev.rocmloader.hip.internal.link.LinkUnit;
import dev.rocmloader.hip.internal.link.Piece.Kind;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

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
  /** Those of a compile's options that decide how machine code is made. */
  public List<String> forCode(List<String> passed) {
    return IntStream.range(0, passed.size())
        .filter(
            i -> {
              String before = i == 0 ? "" : passed.get(i - 1);
              return before.equals("-mllvm")
                  || (!before.equals("-Xclang") && codeOptions.matcher(passed.get(i)).matches());
            })
        .mapToObj(passed::get)
        .toList();
  }

  /** Callers give it a large stack. */
  public interface Loaded {
    CompileOutput link(LinkUnit unit);
  }
}

package dev.rocmloader.hip.internal.toolchain;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** A platform's compiler. Only {@link #load} loads anything. */
public interface Compiler {
  /** The compiler in a process. Callers give it a large stack. */
  interface Loaded {
    /** Compiles. An {@code IOException} means that the unit's scratch folder cannot be used. */
    CompileOutput compile(CompileUnit unit) throws IOException;
  }

  Loaded load(NativeRuntime runtime);

  /** The arguments are those of the result's constructor. */
  InstalledHeaders headers(Installation installation, List<Path> chosen, Set<String> wanted);

  /** What to add to a user's options, less those for debugging, to get the types in DWARF. */
  List<String> describingOptions(List<String> given);

  /** Whether this installation's is known to end the process over any source. */
  default boolean isFatal(Installation installation) {
    return false;
  }

  /** Whether this installation's has a namespace std that clashes with the C++ library's. */
  default boolean declaresStd(Installation installation) {
    return false;
  }

  default boolean takesNoBreakSpaces() {
    return false;
  }
}

package dev.rocmloader.hip.internal.toolchain;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A platform's compiler. Only {@link #load} loads anything. */
public interface Compiler {
  /** One way to compile. Callers give it a large stack. */
  interface Way {
    /** Compiles. An {@code IOException} means that the unit's scratch folder cannot be used. */
    CompileOutput compile(CompileUnit unit) throws IOException;
  }

  /** The runtime's compiler in a process, which has a header built in and knows no host API. */
  interface Loaded extends Way {
    Whole whole();
  }

  /** The way of hipcc or nvcc. */
  interface Whole extends Way {
    /** Says what must be installed first; null if nothing. */
    @Nullable String lack(InstalledHeaders installed, TargetId target);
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

  /** Whether CUDA is its own language. */
  default boolean takesCuda() {
    return false;
  }

  default boolean takesNoBreakSpaces() {
    return false;
  }
}

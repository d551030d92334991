package dev.rocmloader.benchmarks;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.SymbolProvider;
import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.SharedLibrary;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A trivial HIP function, through its guard. */
@State(Scope.Thread)
public class Calls {
  private static final SharedLibrary HIP = Rocm.runtime().open("amdhip64");
  private static final long COUNT = Arena.global().allocate(JAVA_INT).address();
  private static final MethodHandle GET_COUNT = getCount();
  private static final MethodHandle CRITICAL = getCount(Linker.Option.critical(false));

  private static MethodHandle getCount(Linker.Option... options) {
    return Linker.nativeLinker()
        .downcallHandle(
            Segments.lookup(HIP).find("hipGetDeviceCount").orElseThrow(),
            FunctionDescriptor.of(JAVA_INT, JAVA_LONG),
            options);
  }

  @Setup
  public void start() {
    Hip.devices();
  }

  @Benchmark
  public int panama() {
    return call(GET_COUNT);
  }

  /** Without the JVM's change of thread state, which leaves the guard's own cost. */
  @Benchmark
  public int critical() {
    return call(CRITICAL);
  }

  @Benchmark
  public int jna() {
    return Direct.hipGetDeviceCount(COUNT);
  }

  private static int call(MethodHandle getCount) {
    try {
      return (int) getCount.invokeExact(COUNT);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  private static final class Direct {
    static {
      SymbolProvider guarded = (handle, name, system) -> HIP.require(name);
      Native.register(
          Direct.class, NativeLibrary.getProcess(Map.of(Library.OPTION_SYMBOL_PROVIDER, guarded)));
    }

    static native int hipGetDeviceCount(long count);
  }
}

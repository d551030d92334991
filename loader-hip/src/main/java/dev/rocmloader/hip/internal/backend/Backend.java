package dev.rocmloader.hip.internal.backend;

import dev.rocmloader.core.Platform;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.internal.checkup.Checkup;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.toolchain.Compiler;
import dev.rocmloader.hip.internal.toolchain.Linker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that differs between the platforms. Nothing outside its two implementations asks which. */
public interface Backend {
  Platform platform();

  /**
   * Lists the devices of this JVM's runtime or a probe's. The caller stays on one OS thread, which
   * has a large stack.
   *
   * @throws dev.rocmloader.core.UnavailableException saying why, if there is none
   */
  List<DeviceFacts> devices(NativeRuntime runtime);

  /**
   * A device's chip from the kernel driver's files, or null if the runtime must be asked.
   *
   * @param byDefault whether the user gave no number, so that {@link DefaultDevice} applies
   */
  default @Nullable String processorWithoutRuntime(int ordinal, boolean byDefault) {
    return null;
  }

  /** The doctor's checks. */
  Checkup checkup();

  /** Readies a device of this JVM for work. */
  Driver open(NativeRuntime runtime, DeviceFacts device);

  Compiler compiler();

  Linker linker();

  /** The library and functions through which a profiler gets named ranges. */
  RangeFunctions rangeFunctions();

  /** Statements that invalidate the instruction cache; empty if the platform has none. */
  default String instructionCacheFlush() {
    return "";
  }
}

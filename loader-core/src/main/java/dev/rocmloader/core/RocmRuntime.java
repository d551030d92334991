package dev.rocmloader.core;

import dev.rocmloader.core.internal.runtime.NativeRuntime;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The loaded runtime: where it came from, how it is isolated, and a way to add libraries to it. */
public final class RocmRuntime {
  private final NativeRuntime runtime;

  RocmRuntime(NativeRuntime runtime) {
    this.runtime = runtime;
  }

  /** Returns whose runtime this is. */
  public Platform platform() {
    return runtime.loadRecord().platform();
  }

  /** Returns the installation's library folder. */
  public Path folder() {
    return runtime.loadRecord().folder();
  }

  /** Returns the isolation in use. */
  public Isolation isolation() {
    return runtime.loadRecord().isolation();
  }

  /** Returns why that isolation is in use. */
  public String isolationReason() {
    return runtime.loadRecord().isolationReason();
  }

  /** Returns how Java calls native code here: {@code panama} or {@code jna}. */
  public String ffi() {
    return runtime.ffi();
  }

  /**
   * Opens a library beside the runtime, so that the two share one HIP. It is never closed.
   *
   * @param name a short name such as {@code rocblas} or {@code amdhip64}, which matches any
   *     version, or a file name. The installation is searched first, then the system
   * @throws UnavailableException if it is missing or does not load
   */
  public SharedLibrary open(String name) {
    return new SharedLibrary(runtime.open(name), false);
  }

  /**
   * Opens the library in a file, as {@link #open(String)} does.
   *
   * @throws UnavailableException if it is missing or does not load
   */
  public SharedLibrary open(Path file) {
    return new SharedLibrary(runtime.open(file), false);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RocmRuntime that && runtime == that.runtime;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(runtime);
  }

  @Override
  public String toString() {
    return runtime.loadRecord().toString();
  }
}

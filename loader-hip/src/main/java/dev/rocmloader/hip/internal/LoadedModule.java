package dev.rocmloader.hip.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Code on a device. */
public interface LoadedModule {
  long handle();

  /** Empty where the platform cannot tell. */
  List<String> kernelNames();

  @Nullable KernelFacts kernel(String name);

  void unload();
}

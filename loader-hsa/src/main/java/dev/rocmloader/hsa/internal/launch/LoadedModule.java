package dev.rocmloader.hsa.internal.launch;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Code on a device, whose kernels are described by a {@code K}. */
public interface LoadedModule<K> {
  /** A variable's place in the device's memory. */
  record Variable(long address, long size) {}

  long handle();

  List<String> kernelNames();

  @Nullable K kernel(String symbol);

  @Nullable Variable variable(String symbol);

  /** For a message. It is empty if they cannot be listed. */
  default Set<String> variableNames() {
    return Set.of();
  }

  void unload();
}

package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.core.RocmException;
import org.jspecify.annotations.Nullable;

/** The faults of a device's kernels, counted from the start of the process. */
public interface FaultLog {
  /** How many had occurred at the last {@link #since} that found one. */
  long reported();

  /** Null unless there have been more faults than this. */
  @Nullable RocmException since(long known);
}

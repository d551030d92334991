package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.core.RocmException;
import java.util.List;

/** The faults of the process's kernels, as one device sees them. */
public interface FaultLog {
  /**
   * One fault. What is not known of it is 0.
   *
   * @param here whether its kernel ran on this device
   * @param owner the {@link Owner} that launched it
   * @param position its place among the work of its stream
   */
  record Entry(
      long id, boolean here, long owner, long stream, long position, RocmException exception) {}

  /** Stands for the present. */
  long mark();

  /** Those that had not been collected at a mark, the oldest first. */
  List<Entry> since(long mark);

  /** Notes that the user has been told of one. */
  void collect(Entry fault);
}

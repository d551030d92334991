package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.core.RocmException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Brings a {@link FaultLog} to the user. A wait notes what is {@link #known} as it starts, and
 * throws at its end if there is more. So a fault fails the next wait and those already pending.
 */
public final class KernelFaults {
  /** A fault that has been read from the log, and the count that it brings the log to. */
  public record Fault(RocmException exception, long count) {}

  private final @Nullable FaultLog log;
  private final AtomicLong known = new AtomicLong();

  public KernelFaults(@Nullable FaultLog log) {
    this.log = log;
    if (log != null) {
      known.set(log.reported());
    }
  }

  public boolean arePossible() {
    return log != null;
  }

  /** How many faults the user has been told of. */
  public long known() {
    return known.get();
  }

  public void throwAnySince(long start) {
    Fault fault = since(start);
    if (fault != null) {
      markKnown(fault);
      throw fault.exception();
    }
  }

  /** A query is a wait only if it says that the work is done. */
  public boolean poll(BooleanSupplier isDone) {
    long start = known();
    boolean done = isDone.getAsBoolean();
    if (done) {
      throwAnySince(start);
    }
    return done;
  }

  public @Nullable Fault since(long start) {
    if (log == null) {
      return null;
    }
    RocmException exception = log.since(start);
    return exception == null ? null : new Fault(exception, log.reported());
  }

  public void markKnown(Fault fault) {
    known.accumulateAndGet(fault.count(), Math::max);
  }
}

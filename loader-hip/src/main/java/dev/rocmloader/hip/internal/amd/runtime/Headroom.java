package dev.rocmloader.hip.internal.amd.runtime;

import dev.rocmloader.hip.internal.driver.Driver;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.LongSupplier;

/**
 * Makes sure that a GPU has memory for a call in which HIP allocates for itself. It does not check
 * those allocations, and crashes if one fails.
 */
final class Headroom {
  /** A stream takes up to 6 MiB with its queue, and a graph makes up to four. */
  private static final long BYTES = 32 << 20;

  private final Driver driver;

  /** Keeps our own allocations from taking what was just found. */
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  Headroom(Driver driver) {
    this.driver = driver;
  }

  long allocate(LongSupplier allocation) {
    return holding(lock.readLock(), allocation);
  }

  long create(String what, LongSupplier creation) {
    return holding(
        lock.writeLock(),
        () -> {
          check(what, 0);
          return creation.getAsLong();
        });
  }

  /** Throws unless it is there beside so many more bytes. */
  void check(String what, long more) {
    long free = driver.freeMemory();
    if (free < BYTES + more) {
      throw driver.failure(
          "%s, which needs %s MiB to be free and found %s,"
              .formatted(what, (BYTES + more) >> 20, free >> 20),
          HipApi.hipErrorOutOfMemory);
    }
  }

  private static long holding(Lock held, LongSupplier call) {
    held.lock();
    try {
      return call.getAsLong();
    } finally {
      held.unlock();
    }
  }
}

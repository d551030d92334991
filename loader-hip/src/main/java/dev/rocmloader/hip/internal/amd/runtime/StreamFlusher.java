package dev.rocmloader.hip.internal.amd.runtime;

import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.discovery.Version;
import dev.rocmloader.hip.internal.driver.Driver;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Makes the waits that destroying a stream would make, so that {@link DestructionLock} is held only
 * briefly. Even for an idle stream, HIP waits for the others that share its queue.
 */
final class StreamFlusher {
  /** About this many destroyed streams for each closing thread may be waiting to be freed. */
  private static final int BACKLOG = 32;

  private final Driver driver;
  private final DestructionLock destruction;
  private final boolean hasStrayMarkers;
  private final boolean freesLater;
  private final AtomicInteger flushes = new AtomicInteger();

  StreamFlusher(Driver driver, DestructionLock destruction, Version version) {
    this.driver = driver;
    this.destruction = destruction;
    hasStrayMarkers = RocmQuirk.MARKERS_OUTLIVE_STREAMS.affects(version);
    freesLater = RocmQuirk.STREAMS_ARE_FREED_LATER.affects(version);
  }

  void flush(long stream) {
    if (freesLater && flushes.incrementAndGet() % BACKLOG == 0) {
      awaitCallbackThread(stream);
    }
    driver.synchronizeStream(stream);
    if (hasStrayMarkers) {
      destruction.awaitCallsInProgress(); // Later ones find the stream idle, and leave it alone.
      awaitCallbackThread(stream);
    }
  }

  private void awaitCallbackThread(long stream) {
    Thread caller = Thread.currentThread();
    AtomicBoolean called = new AtomicBoolean();
    driver.addCallback(
        stream,
        status -> {
          called.set(true);
          LockSupport.unpark(caller);
        });
    while (!called.get()) {
      driver.freeMemory(); // This throws a fault, after which no callback would come.
      LockSupport.parkNanos(100_000_000);
    }
  }
}

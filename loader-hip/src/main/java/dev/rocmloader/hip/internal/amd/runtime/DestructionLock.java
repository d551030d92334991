package dev.rocmloader.hip.internal.amd.runtime;

import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.discovery.Version;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.StampedLock;

/**
 * Keeps the destruction of a device's streams apart from calls on its default stream. Each such
 * call looks at all the streams, and HIP crashes if one goes away meanwhile.
 */
final class DestructionLock {
  private final StampedLock defaultStream = new StampedLock();

  /** A lock of its own, so that the default stream goes on while a destruction waits for it. */
  private final StampedLock deviceWaits = new StampedLock();

  private final boolean waitsKeepStreams;

  DestructionLock(Version version) {
    waitsKeepStreams = RocmQuirk.DEVICE_WAITS_DESTROY_STREAMS.affects(version);
  }

  /** Begins a call on any stream, and returns what {@link #exit} takes. */
  long enter(long stream) {
    return stream == 0 ? defaultStream.readLock() : 0;
  }

  void exit(long stamp) {
    if (stamp != 0) {
      defaultStream.unlockRead(stamp);
    }
  }

  /** Makes a call that waits for every stream. */
  void waitForDevice(Runnable call) {
    if (waitsKeepStreams) {
      holding(deviceWaits.asReadLock(), call);
    } else {
      call.run();
    }
  }

  /** Returns once the calls on the default stream that began earlier have ended. */
  void awaitCallsInProgress() {
    holding(defaultStream.asWriteLock(), () -> {});
  }

  /** The action should wait for nothing, as it holds up the default stream. */
  void destroy(Runnable action) {
    holding(deviceWaits.asWriteLock(), () -> holding(defaultStream.asWriteLock(), action));
  }

  private static void holding(Lock lock, Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }
}

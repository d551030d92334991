package dev.rocmloader.hip.internal.amd;

import java.util.concurrent.locks.StampedLock;

/**
 * Keeps calls on a device's default stream apart from the destruction of its other streams. Each
 * such call looks at all of them, and HIP 6.3 and 7.2 crash if one goes away meanwhile.
 */
final class DefaultStreamLock {
  private final StampedLock lock = new StampedLock();

  /** Begins a call on any stream, and returns what {@link #exit} takes. */
  long enter(long stream) {
    return stream == 0 ? lock.readLock() : 0;
  }

  void exit(long stamp) {
    if (stamp != 0) {
      lock.unlockRead(stamp);
    }
  }

  /** Makes a call on any stream. */
  void call(long stream, Runnable call) {
    long stamp = enter(stream);
    try {
      call.run();
    } finally {
      exit(stamp);
    }
  }

  /** The action should wait for nothing, as it holds up the default stream. */
  void whileUnused(Runnable destroy) {
    long stamp = lock.writeLock();
    try {
      destroy.run();
    } finally {
      lock.unlockWrite(stamp);
    }
  }
}

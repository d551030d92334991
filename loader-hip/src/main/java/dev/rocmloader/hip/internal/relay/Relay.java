package dev.rocmloader.hip.internal.relay;

import dev.rocmloader.hip.StreamPriority;
import dev.rocmloader.hip.internal.driver.Box;
import dev.rocmloader.hip.internal.driver.Boxes;
import dev.rocmloader.hip.internal.driver.Driver;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Makes a copy in two legs, through memory of its own: one on the caller's stream, and one on a
 * helper stream of the far device. The two wait for each other on the devices. Each use leaves the
 * helper behind all its work and starts behind the helper, so any streams may share a relay.
 */
public final class Relay {
  private static final int BYTES = 4 << 20;

  private final Driver near;
  private final Driver far;
  private final long helper;
  private final long nearEvent;
  private final long farEvent;
  private final long memory;
  private final Lock lock = new ReentrantLock();

  /** Between two devices its memory is the host's. With one, it is that device's. */
  Relay(Driver near, Driver far) {
    this.near = near;
    this.far = far;
    helper = far.createStream(false, StreamPriority.NORMAL);
    try {
      memory = near == far ? near.allocate(BYTES) : near.allocatePinned(BYTES);
    } catch (RuntimeException | Error e) {
      far.destroyStream(helper);
      throw e;
    }
    nearEvent = near.createEvent(false);
    farEvent = far.createEvent(false);
  }

  boolean isIdle() {
    return far.isStreamDone(helper);
  }

  /** Enqueues a copy that the far device can make alone. */
  public void copyFar(Box to, Box from, long stream) {
    use(stream, () -> onHelper(stream, () -> Boxes.copy(far, to, from, helper)));
  }

  /** Enqueues a copy of which each device can reach only one side. */
  public void copy(Box to, Box from, boolean sourceIsFar, long stream) {
    use(
        stream,
        () ->
            Boxes.split(
                to,
                from,
                BYTES,
                (target, source) -> copyPiece(target, source, sourceIsFar, stream)));
  }

  private void copyPiece(Box to, Box from, boolean sourceIsFar, long stream) {
    Box between = new Box(memory, to.width(), to.height(), 1, to.width(), to.bytes());
    if (sourceIsFar) {
      onHelper(stream, () -> Boxes.copy(far, between, from, helper));
      Boxes.copy(near, to, between, stream);
    } else {
      Boxes.copy(near, between, from, stream);
      onHelper(stream, () -> Boxes.copy(far, to, between, helper));
    }
  }

  /** Enqueues a fill of the host's memory, as copies of the device's. */
  public void fill(long address, int width, int value, long bytes, long stream) {
    use(
        stream,
        () -> {
          near.fill(memory, width, value, Math.min(bytes, BYTES) / width, stream);
          for (long done = 0; done < bytes; done += BYTES) {
            near.copy(address + done, memory, Math.min(bytes - done, BYTES), stream);
          }
        });
  }

  private void use(long stream, Runnable work) {
    lock.lock();
    try {
      followHelper(stream);
      try {
        work.run();
      } finally {
        leadHelper(stream);
      }
    } finally {
      lock.unlock();
    }
  }

  private void onHelper(long stream, Runnable leg) {
    leadHelper(stream);
    try {
      leg.run();
    } finally {
      followHelper(stream);
    }
  }

  private void leadHelper(long stream) {
    near.recordEvent(nearEvent, stream);
    far.waitForEvent(helper, nearEvent);
  }

  private void followHelper(long stream) {
    far.recordEvent(farEvent, helper);
    near.waitForEvent(stream, farEvent);
  }
}

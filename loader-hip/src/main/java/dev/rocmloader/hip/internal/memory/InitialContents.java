package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.timeline.Fence;
import dev.rocmloader.hip.internal.timeline.Timeline;
import org.jspecify.annotations.Nullable;

/**
 * The zeros or the upload that a new buffer is to hold, until a stream has written them.
 *
 * <p>They ride on the stream of the first use. A reader does not wait for another stream that is
 * carrying them, which may be far behind: it writes the same bytes again.
 */
final class InitialContents {
  private final long address;
  private final long size;

  private volatile boolean pending;

  /** Null for zeros, and once it has been given back. */
  private Staging.@Nullable Piece data;

  private @Nullable Timeline lastCarrier;
  private int copiesInFlight;

  /** The work after which the memory is the new buffer's alone, and holds these contents. */
  private volatile Fence written;

  private InitialContents(long address, long size, boolean pending, Fence earlierWork) {
    this.address = address;
    this.size = size;
    this.pending = pending && size > 0;
    written = earlierWork;
  }

  /** Memory that stays as it is, after the work of its previous owner. */
  static InitialContents any(Fence earlierWork) {
    return new InitialContents(0, 0, false, earlierWork);
  }

  static InitialContents zeros(long address, long size, Fence earlierWork) {
    return new InitialContents(address, size, true, earlierWork);
  }

  /** It takes over the piece. */
  static InitialContents staged(long address, long size, Staging.Piece data) {
    InitialContents contents = new InitialContents(address, size, true, Fence.NONE);
    contents.data = data;
    return contents;
  }

  boolean arePending() {
    return pending;
  }

  void awaitWritten() {
    written.await();
  }

  /** Under the lock of a stream whose next work has claimed the whole buffer. */
  void rideOn(Timeline carrier, Driver driver, Access access) {
    Staging.Piece source;
    boolean needed;
    synchronized (this) {
      source = data;
      needed = pending && access != Access.OVERWRITE && carrier != lastCarrier;
      if (needed) {
        copiesInFlight++;
        written = written.and(carrier, carrier.position());
      }
    }
    if (needed) {
      write(carrier, driver, source);
    }
    if (access != Access.READ) {
      drop();
    }
  }

  private void write(Timeline carrier, Driver driver, Staging.@Nullable Piece source) {
    boolean enqueued = false;
    try {
      if (source == null) {
        driver.fill(address, 1, 0, size, carrier.handle());
      } else {
        driver.copyToDevice(address, source.address(), size, carrier.handle());
      }
      enqueued = true;
      synchronized (this) {
        lastCarrier = carrier;
      }
    } finally {
      boolean arrives = enqueued;
      carrier.whenReached(carrier.position(), () -> landed(arrives));
    }
  }

  private synchronized void landed(boolean arrived) {
    copiesInFlight--;
    pending &= !arrived;
    giveBackIfUnused();
  }

  /** Nothing will need them any more. */
  synchronized void drop() {
    pending = false;
    giveBackIfUnused();
  }

  private void giveBackIfUnused() {
    if (data != null && !pending && copiesInFlight == 0) {
      data.giveBack();
      data = null;
    }
  }
}

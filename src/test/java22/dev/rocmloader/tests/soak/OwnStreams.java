package dev.rocmloader.tests.soak;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.GpuStream;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Counts the requests that have a stream of their own. NVIDIA's driver keeps memory for the most
 * streams that were ever open at once, so a late crowd of them would look like a leak.
 */
final class OwnStreams {
  private final int limit;
  private final Semaphore spare;
  private final AtomicInteger most = new AtomicInteger();

  OwnStreams(int limit) {
    this.limit = limit;
    spare = new Semaphore(limit);
  }

  /** Makes the driver take now what the most streams will need. */
  void reachLimit(Device gpu) {
    Stream.generate(gpu::newStream).limit(limit).toList().forEach(GpuStream::close);
  }

  boolean tryTake() {
    boolean taken = spare.tryAcquire();
    most.accumulateAndGet(limit - spare.availablePermits(), Math::max);
    return taken;
  }

  void giveBack() {
    spare.release();
  }

  int most() {
    return most.get();
  }
}

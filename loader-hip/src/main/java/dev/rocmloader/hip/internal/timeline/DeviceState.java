package dev.rocmloader.hip.internal.timeline;

import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hsa.internal.launch.KernelFaults;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** What the timelines of one device share. */
public final class DeviceState {
  public final Driver driver;
  public final Poller poller;
  public final KernelFaults faults;

  /** The user's, on all streams. */
  final AtomicInteger pendingCallbacks = new AtomicInteger();

  /** The id of its timeline. */
  volatile long defaultStream;

  /** Those of closed streams. */
  private final Queue<Long> spareEvents = new ConcurrentLinkedQueue<>();

  private volatile BooleanSupplier recovered = () -> true;

  public DeviceState(Driver driver) {
    this.driver = driver;
    poller = new Poller(driver);
    faults = new KernelFaults(driver.faultLog());
  }

  Long takeEvent() {
    Long spare = spareEvents.poll();
    return spare != null ? spare : Long.valueOf(driver.createEvent(false));
  }

  void takeBackEvents(Queue<Long> events) {
    for (Long event = events.poll(); event != null; event = events.poll()) {
      spareEvents.add(event);
    }
  }

  /** Notes work that has overrun its time. Until it has ended, closing things leaks them. */
  public void hungUntil(BooleanSupplier ended) {
    recovered = ended;
    int ordinal = driver.facts().ordinal();
    Log.warn("Device " + ordinal + " may be hung. Until it recovers, nothing is freed.");
  }

  public boolean isHung() {
    return !recovered.getAsBoolean();
  }
}

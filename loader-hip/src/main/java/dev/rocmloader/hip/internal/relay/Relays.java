package dev.rocmloader.hip.internal.relay;

import dev.rocmloader.hip.internal.driver.Driver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The relays of a device's streams, which are made as they are needed and then kept. */
public final class Relays {
  /** Beyond so many busy streams, one's copy may have to wait for another's. */
  private static final int MOST = 8;

  private static final class Entry {
    final Relay relay;

    /** The stream that had it last, which a shared one would not delay. */
    Object user;

    Entry(Relay relay, Object user) {
      this.relay = relay;
      this.user = user;
    }
  }

  private final Driver near;
  private final Map<Driver, List<Entry>> byFarDevice = new HashMap<>();
  private final Lock lock = new ReentrantLock();

  public Relays(Driver near) {
    this.near = near;
  }

  /** Picks one for a stream. The far device may be this one. */
  public Relay to(Driver far, Object stream) {
    lock.lock();
    try {
      List<Entry> all = byFarDevice.computeIfAbsent(far, unused -> new ArrayList<>());
      Entry entry =
          all.stream()
              .filter(each -> each.user == stream)
              .findAny()
              .or(() -> all.stream().filter(each -> each.relay.isIdle()).findFirst())
              .orElseGet(
                  () -> all.size() < MOST ? new Entry(new Relay(near, far), stream) : all.get(0));
      entry.user = stream;
      all.remove(entry);
      all.add(entry); // So the first is the one that has been unused for longest.
      return entry.relay;
    } finally {
      lock.unlock();
    }
  }
}

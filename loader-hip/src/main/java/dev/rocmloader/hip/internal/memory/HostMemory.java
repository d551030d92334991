package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.stream.DeferredFrees;
import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hip.internal.threads.Background;
import dev.rocmloader.hip.internal.threads.Carriers;
import dev.rocmloader.hip.internal.timeline.Timeline;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;

/** Regions over memory that the host can address too. */
final class HostMemory {
  /** A device that is never idle takes memory back slowly, so allocations then wait for that. */
  private static final long BACKLOG = 256 << 20;

  private static final byte[] ZEROS = new byte[16 << 10];

  private final OpenDevice device;
  private final Driver driver;
  private final DeferredFrees frees;
  private final OwnRanges ownRanges;

  HostMemory(OpenDevice device, OwnRanges ownRanges) {
    this.device = device;
    this.ownRanges = ownRanges;
    driver = device.driver;
    frees = device.frees;
  }

  void makeRoom() {
    ClosedViews.collectIfMany();
    if (frees.hostBytes() > BACKLOG) {
      frees.flush();
    }
  }

  /** A view cannot be revoked, so it keeps the memory until it is unreachable. */
  Region allocated(long address, long bytes, LongConsumer free) {
    zero(address, bytes);
    AtomicBoolean counted = new AtomicBoolean();
    AtomicBoolean freed = new AtomicBoolean();
    AccessLog<Timeline> log = new AccessLog<>(address, address + bytes);
    driver.noteUse(address, bytes);
    Runnable freeNow =
        () -> {
          synchronized (freed) {
            freed.set(true);
          }
          HostRanges.release(address);
          free.accept(address);
        };
    Runnable destroy =
        () -> {
          frees.add(0, bytes, Allocation.fenceOf(log.lastUses()), freeNow);
          ClosedViews.add(-bytes);
          frees.emptySoon(true);
        };
    Lifetime lifetime =
        Lifetime.collectable(device, "buffer", destroy, () -> freeLater(bytes, log, freeNow));
    Allocation memory = Allocation.ready(lifetime, address, bytes, log);
    HostRanges.note(address, Math.max(1, bytes), freeNow);
    ownRanges.add(memory);
    Runnable releaseLater = () -> Background.FEW.execute(lifetime::release);
    Region.Views views =
        (offset, size) -> {
          lifetime.acquire();
          return LocalProcess.get().view(address + offset, size, releaseLater);
        };
    Runnable close =
        () -> {
          if (!counted.getAndSet(true)) {
            ClosedViews.add(bytes);
          }
          if (lifetime.markClosed()) {
            memory.releaseAfterUse(lifetime, lifetime.isPinned());
          }
          synchronized (freed) {
            // Once it is freed, the address may be another buffer's.
            if (!freed.get()) {
              driver.noteUse(address, -1);
            }
          }
        };
    return new Region(memory, address, views, close);
  }

  /** On the host, as a view can be taken at once. */
  private static void zero(long address, long bytes) {
    for (long done = 0; done < bytes; done += 1 << 30) {
      ByteBuffer part =
          LocalProcess.get().view(address + done, (int) Math.min(1 << 30, bytes - done));
      while (part.hasRemaining()) {
        part.put(ZEROS, 0, Math.min(ZEROS.length, part.remaining()));
      }
    }
  }

  private void freeLater(long bytes, AccessLog<Timeline> log, Runnable free) {
    frees.add(0, bytes, Allocation.fenceOf(log.lastUses()), free);
    frees.emptySoon(false);
  }

  /** Its close waits for the device, as unregistering does: the owner may free it right after. */
  Region registered(ByteBuffer part, long host, long bytes, Region.Views views) {
    Driver.checkNotInCallback();
    HostRanges.claim(host, bytes, part);
    Runnable letGo = () -> {};
    try {
      letGo = driver.hold(part);
      driver.register(host, bytes);
    } catch (RuntimeException | Error e) {
      HostRanges.release(host);
      letGo.run();
      throw e;
    }
    Runnable held = letGo;
    Runnable unregister = () -> unregister(host, held);
    long address;
    try {
      address = driver.deviceAddress(host);
    } catch (RuntimeException | Error e) {
      unregister.run();
      throw e;
    }
    AccessLog<Timeline> log = new AccessLog<>(address, address + bytes);
    Lifetime lifetime =
        Lifetime.collectable(device, "buffer", unregister, () -> freeLater(0, log, unregister));
    Allocation memory = Allocation.ready(lifetime, address, bytes, log);
    ownRanges.add(memory);
    Runnable close =
        () -> {
          if (lifetime.markClosed()) {
            memory.releaseAfterUse(lifetime, true);
          }
        };
    return new Region(memory, host, views, close);
  }

  private void unregister(long host, Runnable letGo) {
    try {
      Carriers.spare(() -> driver.unregister(host));
    } finally {
      HostRanges.release(host);
      letGo.run();
    }
  }
}

package dev.rocmloader.hip.internal.memory;

import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.timeline.Deadline;
import dev.rocmloader.hip.internal.timeline.Fence;
import dev.rocmloader.hip.internal.timeline.Timeline;
import dev.rocmloader.target.internal.types.SourceType;
import java.util.Map;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** What a buffer and all its views share. Once this is unreachable, no program can name it. */
public final class Allocation {
  final Lifetime lifetime;
  final long address;
  final long size;
  final AccessLog<Timeline> log;
  final InitialContents initial;

  /** The stream that it was allocated for, if any. */
  final @Nullable Timeline home;

  /** Whether a stream of the user's other than that has been given it. */
  volatile boolean strayed;

  /** The type of its elements, if it was made from an array and still holds only those. */
  volatile @Nullable SourceType elements;

  /** The buffers whose addresses were uploaded into it, by where they lie; null for none yet. */
  private volatile @Nullable ConcurrentNavigableMap<Long, Region> pointers;

  Allocation(
      Lifetime lifetime,
      long address,
      long size,
      AccessLog<Timeline> log,
      InitialContents initial,
      @Nullable Timeline home) {
    this.lifetime = lifetime;
    this.address = address;
    this.size = size;
    this.log = log;
    this.initial = initial;
    this.home = home;
  }

  /** Memory that already holds what it should. */
  public static Allocation ready(Lifetime lifetime, long address, long size) {
    return ready(lifetime, address, size, new AccessLog<>(address, address + size));
  }

  static Allocation ready(Lifetime lifetime, long address, long size, AccessLog<Timeline> log) {
    return new Allocation(lifetime, address, size, log, InitialContents.any(Fence.NONE), null);
  }

  /** Has a stream write the initial contents ahead of its next work, and waits for nothing. */
  void initializeOn(DeviceStream carrier) {
    carrier.enter(timeline -> claim(timeline, address, size, true));
    try {
      lifetime.checkOpen();
      initial.rideOn(carrier.timeline, lifetime.device.driver, Access.WRITE);
      carrier.timeline.expectFollower();
    } finally {
      carrier.exit();
    }
  }

  /** Returns once the memory holds its initial contents, or what was written over them. */
  void settle() {
    if (initial.arePending()) {
      Driver.checkNotInCallback();
      fenceOf(log.lastUses()).await(); // The shared side stream must not wait for this.
    }
    if (initial.arePending()) {
      initializeOn(DeviceStream.side(lifetime.device));
    }
    initial.awaitWritten();
  }

  boolean claim(Timeline timeline, long from, long bytes, boolean write) {
    noteStray(timeline);
    return log.claim(timeline, from, from + bytes, write);
  }

  void noteUnordered(Timeline timeline) {
    noteStray(timeline);
    log.noteUnordered(timeline);
  }

  private void noteStray(Timeline timeline) {
    if (home != null && timeline != home && !lifetime.device.timelines.isSide(timeline)) {
      strayed = true;
    }
  }

  boolean hasPointers() {
    return pointers != null;
  }

  /** The part of the table for a range, through which it can be changed. */
  ConcurrentNavigableMap<Long, Region> pointers(long from, long bytes) {
    ConcurrentNavigableMap<Long, Region> all = pointers;
    return (all != null ? all : createPointers()).subMap(from, from + bytes);
  }

  private synchronized ConcurrentNavigableMap<Long, Region> createPointers() {
    ConcurrentNavigableMap<Long, Region> all = pointers;
    if (all == null) {
      all = new ConcurrentSkipListMap<>();
      pointers = all;
    }
    return all;
  }

  /**
   * Ends a close after the work that was given this memory, and if asked after all the device's.
   */
  void releaseAfterUse(Lifetime closed, boolean wholeDevice) {
    Map<Timeline, Long> uses = log.lastUses();
    closed.releaseAfter(
        fenceOf(uses),
        () -> {
          uses.forEach((timeline, last) -> timeline.callbacks.finishUpTo(last, Deadline.NEVER));
          if (wholeDevice) {
            lifetime.device.timelines.drain();
          }
        });
  }

  static Fence fenceOf(Map<Timeline, Long> uses) {
    return and(Fence.NONE, uses);
  }

  static Fence and(Fence earlier, Map<Timeline, Long> uses) {
    Fence fence = earlier;
    if (!uses.isEmpty()) {
      for (Map.Entry<Timeline, Long> use : uses.entrySet()) {
        fence = fence.and(use.getKey(), use.getValue());
      }
    }
    return fence;
  }
}

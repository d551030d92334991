package dev.rocmloader.hip.internal.stream;

import dev.rocmloader.hip.StreamPriority;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.threads.Carriers;
import dev.rocmloader.hip.internal.timeline.DeviceState;
import dev.rocmloader.hip.internal.timeline.Fence;
import dev.rocmloader.hip.internal.timeline.Timeline;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The open streams of a device, and fences over their work. */
public final class Timelines {
  private static final int MOST_POINTS = 32;

  public final Timeline defaultTimeline;

  /** The other devices whose kernels may use this one's memory. */
  final Set<Timelines> accessors = new CopyOnWriteArraySet<>();

  private final DeviceState device;
  private final List<Timeline> all = new CopyOnWriteArrayList<>();

  /** Held to add a stream, and to keep any from being added. */
  private final Lock admission = new ReentrantLock();

  /** The streams that {@link #involveDefaultStream} has yet to make blocking. */
  private final Map<Timeline, StreamPriority> provisional = new ConcurrentHashMap<>();

  private final AtomicLong epoch = new AtomicLong();
  private volatile boolean blocking;
  private volatile @Nullable Timeline side;
  private volatile Fence sharedFence = newSharedFence();

  Timelines(DeviceState device) {
    this.device = device;
    blocking = !device.driver.prefersNonBlockingStreams();
    defaultTimeline = new Timeline(device, 0, true, this::areIdleButTheDefault);
    all.add(defaultTimeline);
  }

  List<Timeline> all() {
    return List.copyOf(all);
  }

  Timeline create(StreamPriority priority) {
    return admitting(
        () -> {
          Timeline timeline = add(device.driver.createStream(blocking, priority), blocking);
          if (!blocking) {
            provisional.put(timeline, priority);
          }
          return timeline;
        });
  }

  Timeline borrow(long handle) {
    return admitting(
        () -> {
          if (all.stream().anyMatch(timeline -> timeline.handle() == handle)) {
            throw new IllegalArgumentException(
                String.format("The stream %#x has a GpuStream already. Use that one.", handle));
          }
          Timeline timeline = add(handle, false);
          timeline.expose();
          return timeline;
        });
  }

  /**
   * The library's own stream, which waits for no other. Runtimes share a few hardware queues among
   * the streams of one priority, where a long kernel holds up what is behind it.
   */
  Timeline side() {
    Timeline known = side;
    return known != null ? known : admitting(this::createSide);
  }

  private Timeline createSide() {
    Timeline known = side;
    if (known == null) {
      known = add(device.driver.createStream(false, StreamPriority.HIGH), false);
      side = known;
    }
    return known;
  }

  public boolean isSide(Timeline timeline) {
    return timeline == side;
  }

  private Timeline add(long handle, boolean isBlocking) {
    Timeline timeline = new Timeline(device, handle, isBlocking, () -> true);
    all.add(timeline);
    return timeline;
  }

  void remove(Timeline timeline) {
    all.remove(timeline);
    provisional.remove(timeline);
  }

  /**
   * Has the runtime order the user's streams with the default stream, from now on. It is called,
   * with no lock, before that gets any work, and before another library could give it some.
   */
  public void involveDefaultStream() {
    if (!blocking) {
      admitting(this::makeAllBlocking);
    }
  }

  private boolean makeAllBlocking() {
    provisional.forEach(
        (timeline, priority) -> timeline.lock.whileLocked(() -> timeline.makeBlocking(priority)));
    provisional.clear();
    blocking = true;
    return true;
  }

  private <T> T admitting(Supplier<T> action) {
    Driver.checkNotInCallback();
    admission.lock();
    try {
      return action.get();
    } finally {
      admission.unlock();
    }
  }

  /** Starts an epoch. Work that was enqueued in earlier ones cannot know what is allocated now. */
  public long newEpoch() {
    return epoch.incrementAndGet();
  }

  long epoch() {
    return epoch.get();
  }

  /** All of our work that is not known to have ended. */
  Fence unfinished() {
    return Objects.requireNonNull(addWork(Fence.NONE, 0, Integer.MAX_VALUE));
  }

  /**
   * At least the work that can reach this device's memory, on the streams that have been given any
   * since an epoch began. A fence for each block of memory and each of thousands of busy streams
   * would fill the heap, so they then share one over all work.
   */
  public Fence workSince(long firstEpoch) {
    Fence own = workInReach(firstEpoch, MOST_POINTS);
    return own != null ? own : sharedFence;
  }

  private @Nullable Fence workInReach(long firstEpoch, int mostPoints) {
    Fence fence = addWork(Fence.NONE, firstEpoch, mostPoints);
    if (!accessors.isEmpty()) {
      for (Timelines accessor : accessors) {
        fence = fence == null ? null : accessor.addWork(fence, 0, mostPoints);
      }
    }
    return fence;
  }

  private @Nullable Fence addWork(Fence earlier, long firstEpoch, int mostPoints) {
    Fence fence = earlier;
    int points = 0;
    for (Timeline timeline : all) {
      if (timeline.epoch() >= firstEpoch && !timeline.isIdle()) {
        if (points++ == mostPoints) {
          return null;
        }
        fence = fence.and(timeline, timeline.position());
      }
    }
    return fence;
  }

  private Fence newSharedFence() {
    return Fence.deferred(
        () -> {
          sharedFence = newSharedFence(); // First, so we cover all the old fence's users.
          return Objects.requireNonNull(workInReach(0, Integer.MAX_VALUE));
        });
  }

  private boolean areIdleButTheDefault() {
    for (Timeline timeline : all) {
      if (!timeline.isDefault && !timeline.isIdle()) {
        return false;
      }
    }
    return true;
  }

  /**
   * Runs an action if this device and those that reach its memory have none of our work, and keeps
   * them so meanwhile. While HIP waits for a device, it refuses more work for a busy stream. So a
   * kernel that slipped in just before a wait that nobody asked for would stall its thread's next
   * call, and for good if that kernel waits for the host.
   */
  void ifIdle(Runnable action) {
    List<Timelines> devices = Stream.concat(Stream.of(this), accessors.stream()).toList();
    if (!devices.stream().allMatch(each -> each.unfinished().probe())) {
      return;
    }
    Deque<Runnable> unlocks = new ArrayDeque<>();
    try {
      if (devices.stream().allMatch(each -> each.tryHoldIdle(unlocks))) {
        action.run();
      }
    } finally {
      unlocks.forEach(Runnable::run);
    }
  }

  private boolean tryHoldIdle(Deque<Runnable> unlocks) {
    if (!admission.tryLock()) {
      return false;
    }
    unlocks.push(admission::unlock);
    for (Timeline timeline : all) {
      if (timeline.lock.isHeldByCurrentThread() || !timeline.lock.tryLock()) {
        return false;
      }
      unlocks.push(timeline.lock::unlock);
      if (!timeline.isIdle()) {
        return false;
      }
    }
    return true;
  }

  /** Waits for the streams of other libraries on these devices, which only the runtime knows. */
  void synchronizeInReach() {
    device.driver.synchronize();
    accessors.forEach(accessor -> accessor.device.driver.synchronize());
  }

  /** Waits until no work can still use something of this device that has been marked closed. */
  public void drain() {
    Driver.checkNotInCallback();
    for (Timelines each : Stream.concat(Stream.of(this), accessors.stream()).toList()) {
      each.all.forEach(Timeline::awaitCallInProgress);
      each.unfinished().await();
    }
    Carriers.spare(this::synchronizeInReach);
  }
}

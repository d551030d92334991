package dev.rocmloader.hip.internal.driver;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Devices that keep only the order that a runtime promises. Work runs late, while somebody asks
 * about it, and from whichever stream a seeded generator picks. New memory holds garbage.
 */
public final class ReorderingGpus {
  private static final class Work {
    final Runnable action;
    final List<Work> after = new ArrayList<>();
    boolean done;

    Work(Runnable action) {
      this.action = action;
    }
  }

  private static final class Stream {
    final int device;
    final boolean blocking;
    final Deque<Work> queue = new ArrayDeque<>();
    boolean paused;
    boolean destroyed;

    Stream(int device, boolean blocking) {
      this.device = device;
      this.blocking = blocking;
    }
  }

  /** What would have been a crash or corruption on a real device. */
  public final List<String> violations = new CopyOnWriteArrayList<>();

  /** Makes the next so many queries fail, as another library's capture can. */
  public final AtomicInteger failingQueries = new AtomicInteger();

  /** If not, copies between the devices go through a relay. */
  public volatile boolean linked = true;

  private final Random random;
  private final boolean prefersNonBlocking;
  private final Map<Long, Stream> streams = new LinkedHashMap<>();
  private final Map<Long, Work> events = new HashMap<>();
  private final NavigableMap<Long, ByteBuffer> memory = new TreeMap<>();
  private final Map<String, Integer> calls = new HashMap<>();
  private long handles = 2;

  public ReorderingGpus(long seed, boolean prefersNonBlocking) {
    random = new Random(seed);
    this.prefersNonBlocking = prefersNonBlocking;
  }

  public synchronized OpenDevice open(int ordinal) {
    streams.put(-1L - ordinal, new Stream(ordinal, true));
    DeviceFacts facts = LoggingDriver.facts(ordinal, "gfx942");
    return new OpenDevice(
        (Driver)
            Proxy.newProxyInstance(
                Driver.class.getClassLoader(),
                new Class<?>[] {Driver.class},
                (self, method, arguments) ->
                    switch (method.getName()) {
                      case "facts" -> facts;
                      case "hashCode" -> ordinal;
                      case "equals" -> self == arguments[0];
                      default -> answer(ordinal, method.getName(), arguments);
                    }));
  }

  public synchronized int calls(String method) {
    return calls.getOrDefault(method, 0);
  }

  /** Stands for a long kernel at the head of a stream. */
  public synchronized void pause(DeviceStream stream, boolean paused) {
    stream(stream.device.ordinal(), stream.handle()).paused = paused;
    notifyAll();
  }

  /** Enqueues a kernel, which finds its memory with {@link #at}. */
  public synchronized void launch(int device, long stream, Runnable kernel) {
    enqueue(device, stream, kernel);
  }

  public synchronized ByteBuffer at(long address, long bytes) {
    Map.Entry<Long, ByteBuffer> block = memory.floorEntry(address);
    if (block == null || address + bytes > block.getKey() + block.getValue().capacity()) {
      violations.add("Work used memory that is not allocated.");
      return ByteBuffer.allocate((int) bytes);
    }
    return block.getValue().slice((int) (address - block.getKey()), (int) bytes);
  }

  private synchronized Object answer(int device, String method, Object[] a)
      throws InterruptedException {
    calls.merge(method, 1, Integer::sum);
    switch (method) {
      case "allocate", "allocatePinned" -> {
        return allocate((int) (long) a[0]);
      }
      case "createStream" -> {
        streams.put(++handles, new Stream(device, (boolean) a[0]));
        return handles;
      }
      case "createEvent" -> {
        return ++handles;
      }
      case "isStreamDone" -> {
        query();
        return stream(device, (long) a[0]).queue.isEmpty()
            && ((long) a[0] != 0 || isIdle(device, true));
      }
      case "isEventDone" -> {
        query();
        return !events.containsKey((long) a[0]) || events.get((long) a[0]).done;
      }
      case "failure" -> {
        return new GpuException(a[0] + " failed.", (int) a[1]);
      }
      case "prefersNonBlockingStreams" -> {
        return prefersNonBlocking;
      }
      case "isCaptured", "capturesLaunches" -> {
        return false;
      }
      case "owns", "canAccess" -> {
        return true;
      }
      case "copiesWith" -> {
        return linked;
      }
      default -> act(device, method, a);
    }
    return null;
  }

  private void act(int device, String method, Object[] a) throws InterruptedException {
    switch (method) {
      case "copy", "copyToDevice", "copyToHost" ->
          enqueue(
              device,
              (long) a[3],
              () -> at((long) a[0], (long) a[2]).put(at((long) a[1], (long) a[2])));
      case "fill" ->
          enqueue(
              device,
              (long) a[4],
              () -> fill(at((long) a[0], (int) a[1] * (long) a[3]), (int) a[2]));
      case "recordEvent" -> events.put((long) a[0], enqueue(device, (long) a[1], () -> {}));
      case "waitForEvent" -> {
        Work awaited = events.get((long) a[1]);
        enqueue(device, (long) a[0], () -> {})
            .after
            .addAll(awaited == null ? List.of() : List.of(awaited));
      }
      case "destroyStream" -> stream(device, (long) a[0]).destroyed = true;
      case "synchronize" -> drain(device);
      case "free", "freePinned" -> {
        drain(device);
        if (memory.remove((long) a[0]) == null) {
          violations.add("Memory was freed twice.");
        }
      }
      case "faultLog", "noteUse", "flushStream", "destroyEvent", "enableAccess" -> {}
      default -> throw new UnsupportedOperationException(method);
    }
  }

  private long allocate(int bytes) {
    ByteBuffer block = ByteBuffer.allocateDirect(bytes);
    fill(block.slice(0, Math.min(bytes, 4096)), 0x5a);
    long address = LocalProcess.get().addressOf(block);
    memory.put(address, block);
    return address;
  }

  private static void fill(ByteBuffer target, int value) {
    while (target.hasRemaining()) {
      target.put((byte) value);
    }
  }

  private Stream stream(int device, long handle) {
    Stream stream = streams.get(handle == 0 ? -1L - device : handle);
    if (stream.destroyed) {
      violations.add("A destroyed stream was used.");
    }
    return stream;
  }

  private Work enqueue(int device, long handle, Runnable action) {
    Stream stream = stream(device, handle);
    Work work = new Work(action);
    for (Stream other : streams.values()) {
      boolean ordered = handle == 0 || other == streams.get(-1L - device);
      if (ordered
          && other.device == device
          && other.blocking
          && stream.blocking
          && !other.queue.isEmpty()) {
        work.after.add(other.queue.getLast());
      }
    }
    stream.queue.add(work);
    return work;
  }

  private void query() {
    if (failingQueries.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
      throw new GpuException("The query failed.", 900);
    }
    int steps = random.nextInt(4);
    while (steps > 0 && runOne()) {
      steps--;
    }
  }

  private void drain(int device) throws InterruptedException {
    while (!isIdle(device, false)) {
      if (!runOne()) {
        wait(1);
      }
    }
  }

  private boolean isIdle(int device, boolean onlyBlocking) {
    return streams.values().stream()
        .allMatch(
            each ->
                each.device != device || each.queue.isEmpty() || (onlyBlocking && !each.blocking));
  }

  private boolean runOne() {
    List<Stream> ready =
        streams.values().stream()
            .filter(each -> !each.paused && !each.queue.isEmpty())
            .filter(each -> each.queue.getFirst().after.stream().allMatch(work -> work.done))
            .toList();
    if (ready.isEmpty()) {
      return false;
    }
    Work work = ready.get(random.nextInt(ready.size())).queue.removeFirst();
    work.action.run();
    work.done = true;
    work.after.clear();
    return true;
  }
}

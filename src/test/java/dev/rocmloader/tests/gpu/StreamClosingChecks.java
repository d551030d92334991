package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.linesOf;

import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuEvent;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Kernel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** HIP crashes or hangs if a stream is destroyed while a call on another one is looking at it. */
class StreamClosingChecks extends OnGpu {
  private static final int CLOSES = 3_000;
  private static final Duration LONG = Duration.ofMinutes(1);

  @Test
  void theDefaultStreamWorksWhileOthersClose() {
    Kernel nothing = module.kernel("nothing");
    GpuStream base = gpu.defaultStream();
    DeviceBuffer digits = own(gpu.upload(new long[1]));
    Runnable launch =
        () -> {
          nothing.launch(base, ONE_THREAD);
          base.synchronize(); // Each close would otherwise wait behind a full queue.
        };
    whileStreamsClose(closing -> {}, launch, base::isDone, base::isDone, gpu::synchronize);
    append(base, digits, 7);
    assertThat(appended(digits)).isEqualTo(7);
  }

  @Test
  void eventsWorkWhileTheirStreamsClose() {
    List<GpuEvent> events = Stream.generate(() -> own(gpu.newEvent())).limit(16).toList();
    AtomicInteger next = new AtomicInteger();
    AtomicReference<GpuEvent> latest = new AtomicReference<>(events.get(0));
    GpuStream second = own(gpu.newStream());
    whileStreamsClose(
        closing -> {
          GpuEvent event = events.get(next.getAndIncrement() % events.size());
          closing.record(event);
          latest.set(event);
        },
        () -> stream.waitFor(latest.get()),
        () -> second.waitFor(latest.get()),
        () -> latest.get().isDone());
    stream.synchronize();
    second.synchronize();
    assertThat(events).allMatch(GpuEvent::isDone);
  }

  @Test
  void anEventOfAClosedStreamCanBeWaitedForAndRecordedAgain() {
    GpuEvent event = own(gpu.newEvent());
    DeviceBuffer digits = own(gpu.upload(new long[1]));
    GpuStream second = own(gpu.newStream());
    try (GpuStream first = gpu.newStream()) {
      append(first, digits, 1);
      first.record(event);
    }
    second.waitFor(event);
    append(second, digits, 2);
    second.synchronize();
    assertThat(appended(digits)).isEqualTo(12);
    Runnable release = block(stream);
    stream.record(event);
    second.waitFor(event);
    assertThat(second.isDone()).isFalse();
    release.run();
  }

  /** Each stream that has yet to be freed has three mappings, and a process may have 65,530. */
  @Test
  void closedStreamsDoNotPileUp() {
    long before = mappings();
    whileStreamsClose(
        closing -> {},
        () -> {
          assertThat(mappings() - before).isLessThan(1_000);
          LockSupport.parkNanos(50_000_000);
        });
  }

  private static long mappings() {
    return linesOf(Path.of("/proc/self/maps")).size();
  }

  /** The callbacks hold up all the runtime's queues, and so the closes. */
  @Test
  void aCloseThatWaitsDoesNotHoldUpTheDefaultStream() throws Exception {
    Kernel nothing = module.kernel("nothing");
    nothing.launch(gpu.defaultStream(), ONE_THREAD);
    List<GpuStream> idle = Stream.generate(() -> own(gpu.newStream())).limit(8).toList();
    List<GpuStream> held = Stream.generate(() -> own(gpu.newStream())).limit(8).toList();
    idle.subList(0, 6).forEach(each -> nothing.launch(each, ONE_THREAD));
    idle.subList(0, 2).forEach(each -> each.enqueue(RawRuntime.get()::synchronize));
    idle.forEach(GpuStream::synchronize);
    CompletableFuture<Void> release = new CompletableFuture<>();
    own(() -> release.complete(null));
    held.forEach(each -> each.addCallback(release::join));
    List<FutureTask<Void>> closes =
        idle.stream().map(each -> new FutureTask<Void>(each::close, null)).toList();
    List<Thread> closing = closes.stream().map(Thread::new).toList();
    closing.forEach(Thread::start);
    for (Thread thread : closing) {
      while (thread.isAlive() && !isWaiting(thread)) {
        Thread.sleep(1);
      }
    }
    assertThat(start(() -> nothing.launch(gpu.defaultStream(), ONE_THREAD))).succeedsWithin(LONG);
    release.complete(null);
    closes.forEach(close -> assertThat(close).succeedsWithin(LONG));
  }

  /** Parked, or for a while in the same call. Panama's calls show no native frame. */
  private static boolean isWaiting(Thread thread) throws InterruptedException {
    StackTraceElement[] before = thread.getStackTrace();
    Thread.sleep(10);
    return before.length > 0 && Arrays.equals(before, thread.getStackTrace());
  }

  private static CompletableFuture<Void> start(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }

  /** Each of the calls is repeated on a thread of its own. */
  private void whileStreamsClose(Consumer<GpuStream> lastWork, Runnable... calls) {
    Kernel nothing = module.kernel("nothing");
    AtomicInteger left = new AtomicInteger(CLOSES);
    Runnable close =
        () -> {
          try (GpuStream closing = gpu.newStream()) {
            left.decrementAndGet();
            nothing.launch(closing, ONE_THREAD);
            lastWork.accept(closing);
          }
        };
    Stream.concat(Stream.of(calls), Stream.generate(() -> close).limit(4))
        .map(call -> start(() -> repeat(call, left)))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private static void repeat(Runnable call, AtomicInteger left) {
    try {
      while (left.get() > 0) {
        call.run();
      }
    } finally {
      left.set(0);
    }
  }
}

package dev.rocmloader.tests.gpu;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuEvent;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.hip.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a server on virtual threads and arenas relies on. */
class VirtualThreadChecks extends OnGpu {
  private static final Duration LONG = Duration.ofMinutes(1);

  private final List<FutureTask<Void>> tasks = new ArrayList<>();

  private Thread start(Runnable work) {
    tasks.add(new FutureTask<>(work, null));
    return Thread.startVirtualThread(tasks.getLast());
  }

  @Test
  void anActionKeepsItsDeviceThoughItsVirtualThreadWouldMove() throws Exception {
    RawRuntime raw = RawRuntime.get();
    List<GpuStream> streams = Hip.devices().stream().map(each -> own(each.newStream())).toList();
    AtomicInteger right = new AtomicInteger();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 1000; i++) {
        GpuStream on = streams.get(i % streams.size());
        threads.execute(
            () ->
                on.enqueue(
                    handle -> {
                      LockSupport.parkNanos(10_000);
                      right.addAndGet(raw.currentDevice() == on.device().ordinal() ? 1 : 0);
                    }));
      }
    }
    assertThat(right).hasValue(1000);
  }

  @Test
  void aVirtualThreadsActionIsPartOfItsCapture() throws Exception {
    assumeTrue(OtherLibrary.RUNTIME.capturesLaunches(), "needs native graphs");
    DeviceBuffer digits = own(gpu.upload(new long[1]));
    LongConsumer both =
        handle -> {
          OtherLibrary.append(handle, digits, 1);
          append(stream, digits, 2);
        };
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      own(threads.submit(() -> stream.capture(() -> stream.enqueue(both))).get()).run(stream);
      assertThat(threads.submit(() -> stream.enqueue(handle -> gpu.allocate(-1))))
          .failsWithin(Duration.ofMinutes(1))
          .withThrowableThat()
          .withCauseInstanceOf(IllegalArgumentException.class);
    }
    assertThat(appended(digits)).isEqualTo(12);
  }

  @Test
  void everyKindOfWaitFreesItsCarrier() throws Exception {
    GpuEvent event = own(gpu.newEvent());
    DeviceBuffer source = own(gpu.upload(new int[1]));
    source.fill32(0, stream);
    source.download(new int[1], stream);
    Runnable release = block(stream);
    stream.record(event);
    List<Thread> waiters = new ArrayList<>();
    for (int i = 0; i < 2 * Runtime.getRuntime().availableProcessors(); i++) {
      DeviceBuffer used = gpu.allocate(4);
      used.fill32(0, stream);
      for (Runnable wait :
          List.<Runnable>of(
              stream::synchronize,
              event::synchronize,
              gpu::synchronize,
              () -> stream.whenDone().join(),
              () -> source.download(new int[1], stream),
              used::close)) {
        waiters.add(start(wait));
      }
    }
    for (Thread waiter : waiters) {
      while (waiter.getState() == Thread.State.RUNNABLE) {
        Thread.sleep(1);
      }
    }
    assertThat(Thread.startVirtualThread(() -> {}).join(LONG)).isTrue();
    assertThat(tasks).noneMatch(FutureTask::isDone);
    release.run();
    tasks.forEach(task -> assertThat(task).succeedsWithin(LONG));
  }

  /** As printing does. Enough launches follow each callback to make the runtime wait for it. */
  @Test
  void aCallbackMayTakeALockThatVirtualThreadsTake() {
    Lock lock = new ReentrantLock(true);
    Runnable print =
        () -> {
          lock.lock();
          Thread.yield();
          lock.unlock();
        };
    Kernel nothing = module.kernel("nothing");
    for (int i = 0; i < 8; i++) {
      GpuStream own = own(gpu.newStream());
      start(
          () -> {
            for (int round = 0; round < 100; round++) {
              print.run();
              own.addCallback(print);
              nothing.launch(own, ONE_THREAD);
              if (round % 50 == 0) {
                own.synchronize();
              }
            }
            own.synchronize();
          });
    }
    tasks.forEach(task -> assertThat(task).succeedsWithin(LONG));
  }

  /** The launches fill the runtime's queues, and would wait there on every carrier. */
  @Test
  void aCallbackMayWaitForAVirtualThreadWhileOthersLaunchAndAsk() {
    assumeFalse(gpu.info().emulated(), "a full queue takes long to emulate");
    Kernel nothing = module.kernel("nothing");
    nothing.launch(stream, ONE_THREAD);
    List<GpuStream> streams =
        Stream.generate(() -> own(gpu.newStream()))
            .limit(Runtime.getRuntime().availableProcessors())
            .toList();
    streams.forEach(each -> nothing.launch(each, ONE_THREAD));
    CompletableFuture<Void> printed = new CompletableFuture<>();
    own(() -> printed.complete(null));
    // Streams share the runtime's queues, so once one is full, adding a callback would wait too.
    streams.forEach(each -> each.addCallback(printed::join));
    for (GpuStream each : streams) {
      start(
          () -> {
            while (!printed.isDone()) {
              nothing.launch(each, ONE_THREAD);
              Thread.yield();
            }
          });
      start(
          () -> {
            while (!printed.isDone()) {
              each.isDone();
              LockSupport.parkNanos(1_000_000);
            }
          });
    }
    completeFromAVirtualThread(printed);
  }

  /** To destroy even an idle stream, HIP waits for the queue that it shares with others. */
  @Test
  void aCallbackMayWaitForAVirtualThreadWhileOthersCloseStreams() {
    int count = 4 * Runtime.getRuntime().availableProcessors();
    List<GpuStream> idle = Stream.generate(() -> own(gpu.newStream())).limit(count).toList();
    List<GpuStream> held = Stream.generate(() -> own(gpu.newStream())).limit(8).toList();
    idle.forEach(each -> module.kernel("nothing").launch(each, ONE_THREAD));
    idle.forEach(GpuStream::synchronize);
    CompletableFuture<Void> printed = new CompletableFuture<>();
    own(() -> printed.complete(null));
    held.forEach(each -> each.addCallback(printed::join));
    idle.forEach(each -> start(each::close));
    completeFromAVirtualThread(printed);
  }

  private void completeFromAVirtualThread(CompletableFuture<Void> printed) {
    CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS, Thread::startVirtualThread)
        .execute(() -> printed.complete(null));
    assertThat(printed).succeedsWithin(LONG);
    tasks.forEach(task -> assertThat(task).succeedsWithin(LONG));
  }

  @Test
  void registrationsOfOneArenaShareItsHold() {
    Arena arena = Arena.ofShared();
    long before = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
    List<HostBuffer> all = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      all.add(own(Segments.register(gpu, arena.allocate(4096, 4096))));
      own(Segments.register(gpu, Arena.ofAuto().allocate(4096, 4096)));
    }
    assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - before)
        .isLessThan(20);
    for (HostBuffer each : all) {
      assertThatIllegalStateException().isThrownBy(arena::close);
      each.close();
    }
    arena.close();
  }

  @Test
  void anUploadInSlicesReadsAConfinedArenaButNoClosedOne() {
    byte[] sent = randomBytes(2 << 20);
    DeviceBuffer buffer = own(gpu.allocate(sent.length));
    HostData data;
    try (Arena arena = Arena.ofConfined()) {
      data =
          HostData.of(arena.allocate(sent.length).asByteBuffer().put(0, sent).order(LITTLE_ENDIAN));
      for (int i = 0; i < 5; i++) {
        buffer.fill8((byte) 0, stream);
        buffer.upload(data, stream);
        assertThat(Arrays.mismatch(bytesOf(buffer), sent)).isEqualTo(-1);
      }
    }
    assertThatIllegalStateException().isThrownBy(() -> buffer.upload(data, stream));
  }

  @Test
  void anAsynchronousDownloadIntoAConfinedArenaIsRefusedAtOnce() {
    DeviceBuffer buffer = own(gpu.allocate(8));
    MemorySegment confined = own(Arena.ofConfined()).allocate(8);
    for (HostData data :
        List.of(
            Segments.data(confined), HostData.of(confined.asByteBuffer().order(LITTLE_ENDIAN)))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> buffer.downloadAsync(data, stream))
          .withMessageContaining("confined");
      buffer.uploadAsync(data, stream).join();
    }
  }
}

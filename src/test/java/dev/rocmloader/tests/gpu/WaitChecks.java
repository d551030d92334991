package dev.rocmloader.tests.gpu;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuEvent;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.HostData;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Limits, interrupts and futures. */
class WaitChecks extends OnGpu {
  private static final Duration LONG = Duration.ofMinutes(1);

  private static volatile Phaser delivering;

  private interface Wait {
    boolean within(Duration limit) throws InterruptedException;
  }

  private List<Wait> waitsBehind(GpuStream busy) {
    GpuEvent event = own(gpu.newEvent());
    busy.record(event);
    return List.of(busy::await, event::await, gpu::await, gpu.defaultStream()::await);
  }

  @Test
  void aLimitEndsEachKindOfWait() throws Exception {
    Runnable release = block(stream);
    List<Wait> waits = waitsBehind(stream);
    for (Wait wait : waits) {
      long start = System.nanoTime();
      assertThat(wait.within(Duration.ofMillis(10))).isFalse();
      assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(10_000_000);
      assertThat(wait.within(Duration.ZERO)).isFalse();
      assertThat(wait.within(Duration.ofDays(-1_000_000))).isFalse();
    }
    release.run();
    for (Wait wait : waits) {
      assertThat(wait.within(LONG)).isTrue();
    }
    assertThat(stream.await(Duration.ZERO)).isTrue();
  }

  @Test
  void anInterruptEndsAwaitButNotSynchronize() throws Exception {
    Runnable release = block(stream);
    for (Wait wait : waitsBehind(stream)) {
      FutureTask<Boolean> task = new FutureTask<>(() -> wait.within(LONG));
      parked(task).interrupt();
      assertThatThrownBy(task::get).hasCauseInstanceOf(InterruptedException.class);
    }
    FutureTask<Boolean> plain =
        new FutureTask<>(
            () -> {
              stream.synchronize();
              return Thread.interrupted();
            });
    parked(plain).interrupt();
    assertThat(plain).failsWithin(Duration.ofMillis(20));
    release.run();
    assertThat(plain.get()).as("the interrupt is kept").isTrue();
    Thread.currentThread().interrupt();
    assertThatThrownBy(stream::await).isInstanceOf(InterruptedException.class);
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void pollingWithAShortLimitDoesNotFillAStream() throws Exception {
    stream.handle();
    Runnable release = block(stream);
    for (int i = 0; i < 20_000; i++) {
      assertThat(stream.await(Duration.ZERO)).isFalse();
    }
    release.run();
    stream.await();
  }

  @Test
  void aWaitForAnEventIsForTheRecordThatItFound() throws Exception {
    GpuEvent event = gpu.newEvent();
    Runnable release = block(stream);
    stream.record(event);
    FutureTask<Void> wait = new FutureTask<>(event::synchronize, null);
    parked(wait);
    own(gpu.newStream()).record(event);
    event.close();
    assertThat(wait).failsWithin(Duration.ofMillis(20));
    release.run();
    assertThat(wait).succeedsWithin(LONG);
  }

  @Test
  void futuresAndRegistrationsStartFewThreads() {
    long before = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
    List<CompletableFuture<Void>> burst = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      stream.whenDone().join();
      own(gpu.register(ByteBuffer.allocateDirect(1 << 14).slice(4096, 4096).order(LITTLE_ENDIAN)));
    }
    Runnable release = block(stream);
    for (int i = 0; i < 2000; i++) {
      burst.add(stream.whenDone().thenRun(() -> {}));
    }
    release.run();
    burst.forEach(CompletableFuture::join);
    assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - before)
        .isLessThan(50);
  }

  /** Its constructor, which a download calls, waits while {@link #delivering} is set. */
  public record Slow(int value) {
    public Slow {
      Phaser phases = delivering;
      if (phases != null) {
        phases.arriveAndAwaitAdvance();
        phases.arriveAndAwaitAdvance();
      }
    }
  }

  @Test
  void futuresBehindASlowDeliveryTakeNoThreadsAndKeepTheirOrder() {
    DeviceBuffer one = own(gpu.upload(new int[] {1}));
    DeviceBuffer two = own(gpu.upload(new int[] {2}));
    GpuStream other = streamBesideOurs();
    Slow[] slow = new Slow[1];
    int[] last = new int[1];
    List<CompletableFuture<Void>> behind = new ArrayList<>();
    Phaser phases = new Phaser(2);
    delivering = phases;
    one.downloadAsync(HostData.of(slow), stream);
    phases.arriveAndAwaitAdvance();
    long before = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
    try {
      for (int i = 0; i < 200; i++) {
        behind.add(one.downloadAsync(HostData.of(last), stream));
        behind.add(stream.whenDone());
      }
      behind.add(two.downloadAsync(HostData.of(last), stream));
      while (!stream.isDone()) {
        Thread.onSpinWait();
      }
      // By the end of the second, the workers have been given all the futures above.
      other.whenDone().thenRun(() -> {}).join();
      other.whenDone().thenRun(() -> {}).join();
      assertThat(behind).noneMatch(CompletableFuture::isDone);
    } finally {
      delivering = null;
      phases.arrive();
    }
    behind.forEach(CompletableFuture::join);
    assertThat(slow).containsExactly(new Slow(1));
    assertThat(last).containsExactly(2);
    assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - before)
        .isLessThan(50);
  }

  @Test
  void theThreadsOfABurstEndThoughWorkGoesOn() {
    meetAfterFutures(80);
    long deadline = System.nanoTime() + LONG.toNanos() / 2;
    while (workers() > 40) {
      assertThat(deadline - System.nanoTime()).as("%d workers are left", workers()).isPositive();
      stream.whenDone().thenRun(() -> {}).join();
    }
  }

  @Test
  void whatFollowsFuturesMayWaitForEachOther() {
    meetAfterFutures(20);
  }

  @Test
  void aFutureOutlivesItsStreamAndItsCancellationHarmsNothing() {
    DeviceBuffer digits = own(gpu.upload(new long[1]));
    CompletableFuture<Void> kept;
    try (GpuStream brief = gpu.newStream()) {
      append(brief, digits, 4);
      brief.whenDone().cancel(true);
      kept = brief.whenDone();
    }
    assertThat(kept).succeedsWithin(LONG);
    assertThat(appended(digits)).isEqualTo(4);
  }

  private static long workers() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return Arrays.stream(threads.getThreadInfo(threads.getAllThreadIds()))
        .filter(thread -> thread != null && thread.getThreadName().equals("rocm-loader-background"))
        .count();
  }

  private void meetAfterFutures(int count) {
    CountDownLatch all = new CountDownLatch(count);
    List<CompletableFuture<Boolean>> met = new ArrayList<>();
    Runnable release = block(stream);
    for (int i = 0; i < count; i++) {
      met.add(stream.whenDone().thenApply(done -> meet(all)));
    }
    release.run();
    assertThat(met).allMatch(CompletableFuture::join);
  }

  private static boolean meet(CountDownLatch all) {
    all.countDown();
    try {
      return all.await(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static Thread parked(Runnable wait) throws InterruptedException {
    Thread thread = new Thread(wait);
    thread.start();
    while (thread.getState() == Thread.State.RUNNABLE) {
      Thread.sleep(1);
    }
    return thread;
  }
}

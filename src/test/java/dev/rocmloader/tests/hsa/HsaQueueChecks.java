package dev.rocmloader.tests.hsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hsa.Hsa;
import dev.rocmloader.hsa.HsaBuffer;
import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.hsa.HsaKernel;
import dev.rocmloader.hsa.HsaQueue;
import dev.rocmloader.hsa.HsaSignal;
import dev.rocmloader.tests.docs.PageExample;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Full queues, waits, and what a close does to work that has not ended. */
class HsaQueueChecks extends OnHsa {
  private final HsaSignal gate = own(Hsa.newSignal(1));

  private interface Wait {
    void run() throws Exception;
  }

  /** Gives what the wait throws, once its thread is asleep and the action has run. */
  private static Throwable ending(Wait wait, Consumer<Thread> action) throws Exception {
    FutureTask<Throwable> task = new FutureTask<>(() -> catchThrowable(wait::run));
    Thread thread = new Thread(task);
    thread.start();
    eventually(() -> thread.getState() == Thread.State.TIMED_WAITING);
    action.accept(thread);
    return task.get(1, TimeUnit.MINUTES);
  }

  @Test
  void aCopyWaitsForTheDispatchesThatWereGivenItsBytes() throws Exception {
    HsaBuffer both = zeros(gpu, 8);
    HsaBuffer first = both.slice(0, 4);
    HsaBuffer copy = zeros(other, 4);
    ByteBuffer got = bytes(4);
    int value = 6;
    for (Wait wait :
        List.<Wait>of(
            () -> first.download(got), () -> copy.copyFrom(first), () -> first.upload(bytes(4)))) {
      gate.set(1);
      queue.waitFor(gate);
      dispatch("store", first, 0L, ++value);
      assertThat(ints(both.slice(4, 4))).containsExactly(0);
      Throwable thrown =
          ending(
              wait,
              thread -> {
                thread.interrupt();
                gate.set(0);
              });
      assertThat(thrown).isNull();
    }
    assertThat(got.getInt(0)).isEqualTo(7);
    assertThat(ints(copy)).containsExactly(8);
    assertThat(ints(both)).containsExactly(0, 0);
  }

  @Test
  void closedQueuesThatDroppedAWaitAreUsedAgain() throws Exception {
    HsaBuffer out = zeros(gpu, 4);
    HsaSignal untouched = own(Hsa.newSignal(1));
    String source =
        "extern \"C\" __global__ void k(int *p) { volatile int a[99]; a[*p] = 1; *p = a[*p]; }";
    HsaKernel withStack =
        own(gpu.load(Hiprtc.compile(source, gpu.isas().get(0)).bytes())).kernel("k");
    for (int i = 0; i < 140; i++) {
      HsaBuffer last = gpu.allocate(4 << 20);
      long address = last.address();
      try (last;
          HsaSignal never = Hsa.newSignal(1);
          HsaQueue stuck = gpu.newQueue()) {
        stuck.waitFor(never);
        stuck.dispatch(withStack, ONE_THREAD, out);
        stuck.decrement(untouched);
      }
      eventually(() -> !isAllocated(address));
    }
    assertThat(ints(out)).containsExactly(0);
    assertThat(untouched.value()).isOne();
    HsaQueue reused = own(gpu.newQueue());
    reused.dispatch(withStack, ONE_THREAD, out);
    assertThat(ints(out)).containsExactly(1);
  }

  @Test
  void aFullQueueRefusesAfterItsLimitAndLosesNothing() throws Exception {
    HsaQueue small = own(gpu.newQueue(3, SHORT));
    HsaKernel count = code.kernel("count");
    small.waitFor(gate);
    small.dispatch(count, ONE_THREAD, 1);
    small.dispatch(count, ONE_THREAD, 2);
    assertThatExceptionOfType(TimeoutException.class)
        .isThrownBy(() -> small.dispatch(count, ONE_THREAD, 100))
        .withMessageContaining("full with 3 commands");
    assertThatExceptionOfType(TimeoutException.class).isThrownBy(() -> small.await(Duration.ZERO));
    gate.set(0);
    small.await(Duration.ofSeconds(Long.MAX_VALUE));
    assertThat(ints(code.global("total"))).containsExactly(43);
  }

  @Test
  void threadsShareAQueueForManyLapsOfItsRing() throws Exception {
    HsaQueue small = own(gpu.newQueue(5, LONG));
    HsaKernel count = code.kernel("count");
    HsaSignal left = own(Hsa.newSignal(400));
    Callable<Void> work =
        () -> {
          for (int i = 1; i <= 100; i++) {
            small.dispatch(count, ONE_THREAD, i);
            small.decrement(left);
          }
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(4);
    for (Future<Void> each : threads.invokeAll(Collections.nCopies(4, work))) {
      each.get();
    }
    threads.shutdown();
    left.await(LONG);
    assertThat(ints(code.global("total"))).containsExactly(40 + 4 * 5050);
  }

  @Test
  void largeArgumentsAreAlignedAndNotOverwrittenWhileTheyWait() throws Exception {
    HsaQueue hasty = own(gpu.newQueue(100, SHORT));
    HsaBuffer out = zeros(gpu, 4 * 30);
    ByteBuffer block = bytes(102_400);
    hasty.dispatch(code.kernel("count"), ONE_THREAD, 0);
    hasty.waitFor(gate);
    for (int i = 0; i < 30; ) {
      block.putInt(0, i).putInt(102_396, 1000 * i);
      try {
        hasty.dispatch(code.kernel("large"), ONE_THREAD, (byte) 0, block, i, out);
        i++;
      } catch (TimeoutException noRoom) {
        gate.set(0);
      }
    }
    assertThat(gate.value()).as("The memory for arguments ran out").isZero();
    hasty.await(LONG);
    assertThat(ints(out)).isEqualTo(IntStream.range(0, 30).map(i -> 1001 * i).toArray());
  }

  @Test
  void anInterruptOrACloseEndsEachKindOfWait() throws Exception {
    HsaQueue full = own(gpu.newQueue(1, LONG));
    HsaSignal never = own(Hsa.newSignal(1));
    full.waitFor(gate);
    for (Wait wait :
        List.<Wait>of(() -> never.await(LONG), () -> full.await(LONG), () -> full.waitFor(gate))) {
      assertThat(ending(wait, Thread::interrupt)).isInstanceOf(InterruptedException.class);
    }
    assertThat(ending(() -> never.await(LONG), thread -> never.close()))
        .isInstanceOf(IllegalStateException.class);
    assertThat(ending(() -> full.await(LONG), thread -> full.close()))
        .isInstanceOf(IllegalStateException.class);
  }

  /** {@link HsaWorkTest} gives the JVM one carrier, which a wait that pinned it would keep. */
  @Test
  void waitsLeaveTheCarrierToOtherVirtualThreads() throws Exception {
    assumeTrue(Runtime.version().feature() >= 21);
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    HsaQueue full = own(gpu.newQueue(1, LONG));
    full.waitFor(gate);
    CountDownLatch started = new CountDownLatch(3);
    List<Future<?>> waits = new ArrayList<>();
    for (Wait wait :
        List.<Wait>of(() -> gate.await(LONG), () -> full.await(LONG), () -> full.waitFor(gate))) {
      waits.add(
          threads.submit(
              () -> {
                started.countDown();
                wait.run();
                return null;
              }));
    }
    assertThat(started.await(30, TimeUnit.SECONDS)).isTrue();
    threads.execute(() -> gate.set(0));
    for (Future<?> wait : waits) {
      wait.get(30, TimeUnit.SECONDS);
    }
  }

  @Test
  void nothingIsFreedUnderARunningKernelEvenIfItIsNoArgument() throws Exception {
    HsaBuffer flags = zeros(Hsa.host(), 12);
    ByteBuffer view = flags.asByteBuffer();
    HsaBuffer target = gpu.allocate(4 << 20);
    long address = target.address();
    HsaBuffer pointer = gpu.allocate(8);
    pointer.upload(bytes(8).putLong(0, address));
    HsaSignal done = own(Hsa.newSignal(1));
    dispatch("spin", flags, pointer);
    queue.decrement(done);
    eventually(() -> view.getInt(4) == 1);
    for (AutoCloseable each : List.of(target, pointer, code, queue)) {
      each.close();
    }
    boolean kept = isAllocated(address);
    view.putInt(0, 1);
    done.await(LONG);
    assertThat(kept).isTrue();
    assertThat(view.getInt(8)).isEqualTo(47);
    eventually(() -> !isAllocated(address));
  }

  @Test
  void aClosedQueueThatWaitsForAClosedSignalHoldsNoMemoryBack() throws Exception {
    HsaBuffer buffer = gpu.allocate(4 << 20);
    long address = buffer.address();
    queue.waitFor(gate);
    dispatch("store", buffer, 0L, 1);
    buffer.close();
    queue.close();
    assertThat(isAllocated(address)).isTrue();
    gate.close();
    eventually(() -> !isAllocated(address));
  }

  @Test
  void theCommandsThatAClosedQueueDroppedNeverRun() throws Exception {
    HsaBuffer out = zeros(gpu, 4);
    for (int depth : new int[] {0, 3}) {
      HsaSignal never = Hsa.newSignal(1);
      try (HsaQueue stuck = gpu.newQueue()) {
        if (depth > 0) { // This gives the queue scratch memory, so it stays on the GPU.
          stuck.dispatch(code.kernel("recurse"), ONE_THREAD, depth, out);
          stuck.await(LONG);
        }
        stuck.waitFor(never);
        stuck.dispatch(code.kernel("count"), ONE_THREAD, 100);
        never.close();
      }
      for (int i = 0; i < 200; i++) {
        try (HsaQueue next = gpu.newQueue()) {
          own(Hsa.newSignal(0));
          if (i % 50 == 49) {
            next.dispatch(code.kernel("count"), ONE_THREAD, 1);
            next.await(LONG);
          }
        }
      }
    }
    assertThat(ints(code.global("total"))).containsExactly(48);
  }

  @Test
  void aClosedQueueGoesOnIfAnotherWillStillOpenItsClosedSignal() throws Exception {
    HsaBuffer out = zeros(gpu, 4);
    HsaSignal between = Hsa.newSignal(1);
    HsaSignal done = own(Hsa.newSignal(1));
    HsaQueue first = own(other.newQueue());
    first.waitFor(gate);
    first.decrement(between);
    queue.waitFor(between);
    dispatch("store", out, 0L, 8);
    queue.decrement(done);
    between.close();
    queue.close();
    gate.set(0);
    done.await(LONG);
    assertThat(ints(out)).containsExactly(8);
  }

  @Test
  void aViewKeepsItsMemoryUntilItIsCollected() throws Exception {
    HsaBuffer buffer = Hsa.host().allocate(4 << 20);
    long address = buffer.address();
    ByteBuffer[] view = {buffer.asByteBuffer()};
    buffer.close();
    assertThat(view[0].putInt(0, 5).getInt(0)).isEqualTo(5);
    assertThat(isAllocated(address)).isTrue();
    view[0] = null;
    System.gc();
    eventually(() -> !isAllocated(address));
  }

  @Test
  void aCloseThatRacesWithDispatchesEndsThemWithoutAFault() throws Exception {
    HsaKernel store = code.kernel("store");
    for (int round = 0; round < 10; round++) {
      HsaBuffer buffer = gpu.allocate(4 << 20);
      HsaQueue small = own(gpu.newQueue(4, LONG));
      Wait loop =
          () -> {
            while (true) {
              small.dispatch(store, ONE_THREAD, buffer, 0L, 1);
            }
          };
      assertThat(ending(loop, thread -> buffer.close())).isInstanceOf(IllegalStateException.class);
      small.await(LONG);
    }
  }

  @Test
  void recursionGetsTheStackThatTheGridAsksFor() throws Exception {
    HsaBuffer out = zeros(gpu, 4);
    dispatch("recurse", 500, out);
    assertThatExceptionOfType(HsaException.class).isThrownBy(() -> queue.await(LONG));
    queue.dispatch(code.kernel("recurse"), ONE_THREAD.withStack(32 << 10), 500, out);
    queue.await(LONG);
    assertThat(ints(out)).containsExactly(500 * 501 / 2);
  }

  @Test
  void theExampleInTheDocsComputesWhatItsCommentSays(@TempDir Path folder) throws Exception {
    assumeTrue(Runtime.version().feature() >= 22);
    Path file = Files.write(folder.resolve("saxpy.hsaco"), codeFor(gpu));
    System.setProperty("example.code", file.toString());
    PageExample.run();
    assertThat(System.getProperty("example.result")).isEqualTo("[12.0, 24.0, 36.0]");
  }
}

package dev.rocmloader.hip.internal.memory;

import static dev.rocmloader.hip.internal.memory.TwoDevices.LONG;
import static dev.rocmloader.hip.internal.memory.TwoDevices.THREAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.internal.copy.BufferCopies;
import dev.rocmloader.hip.internal.driver.LoggingDriver;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.timeline.Deadline;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Closes and interrupts that come while another thread is using the same thing. */
class RacesTest {
  private static final int ROUNDS = Integer.getInteger("seeds", 150);

  private final TwoDevices on = new TwoDevices(1, false);

  @AfterEach
  void finish() {
    on.finish();
  }

  @Test
  void workThatRacesWithACloseNeverReachesTheNextBuffer() {
    for (int round = 0; round < ROUNDS; round++) {
      on.devices.get(0).pool.setLimit(round % 3 == 0 ? 0 : 1 << 20);
      DeviceStream home = round % 2 == 0 ? on.streams.get(0) : null;
      Region buffer = on.devices.get(0).allocate(16, true, home);
      List<CompletableFuture<Void>> users =
          on.streams.subList(0, 1 + round % 3).stream()
              .map(stream -> useUntilClosed(() -> BufferCopies.fill(buffer, 1, 9, stream)))
              .toList();
      buffer.close();
      Region next = on.devices.get(0).allocate(16, true, home);
      on.download(next, on.streams.get(2));
      users.forEach(user -> assertThat(user).succeedsWithin(LONG));
      next.device().synchronize();
      assertThat(on.download(next, on.streams.get(2))).containsOnly(0);
      next.close();
    }
  }

  @Test
  void aStreamThatIsClosedInUseFinishesAllThatItAccepted() {
    Region buffer = on.allocate(1);
    for (int round = 0; round < ROUNDS; round++) {
      DeviceStream stream = LoggingDriver.newStream(buffer.device());
      AtomicInteger accepted = new AtomicInteger();
      CompletableFuture<Void> user =
          useUntilClosed(
              () -> {
                BufferCopies.fill(buffer, 1, accepted.get() + 1, stream);
                accepted.incrementAndGet();
              });
      CompletableFuture<Void> waiter = useUntilClosed(stream::synchronize);
      stream.close();
      assertThat(CompletableFuture.allOf(user, waiter)).succeedsWithin(LONG);
      assertThat(on.download(buffer, on.streams.get(0))).containsExactly(accepted.byteValue());
    }
  }

  @Test
  void interruptsChangeNoResult() throws InterruptedException {
    FutureTask<Void> program =
        new FutureTask<>(
            () -> new RandomProgram(on.gpus, 5, on.devices, on.streams).run(3000, true), null);
    Thread thread = new Thread(program);
    thread.start();
    while (thread.isAlive()) {
      thread.interrupt();
      LockSupport.parkNanos(50_000);
    }
    thread.join();
    assertThat(program).succeedsWithin(LONG);
  }

  @Test
  void anInterruptEndsATimedWaitAndTheWorkGoesOn() {
    DeviceStream stream = on.streams.get(0);
    Region buffer = on.allocate(1);
    on.gpus.pause(stream, true);
    BufferCopies.fill(buffer, 1, 4, stream);
    FutureTask<Boolean> wait = new FutureTask<>(() -> Deadline.within(LONG, stream::await));
    Thread thread = new Thread(wait);
    thread.start();
    thread.interrupt();
    assertThatThrownBy(wait::get).hasCauseInstanceOf(InterruptedException.class);
    on.gpus.pause(stream, false);
    assertThat(on.download(buffer, on.streams.get(1))).containsExactly(4);
  }

  /** Returns once the use has been made for the first time. */
  private static CompletableFuture<Void> useUntilClosed(Runnable use) {
    CompletableFuture<Void> begun = new CompletableFuture<>();
    Runnable loop =
        () -> {
          for (int i = 0; i < 200; i++) {
            use.run();
            begun.complete(null);
          }
        };
    CompletableFuture<Void> ended =
        CompletableFuture.runAsync(loop, THREAD)
            .exceptionally(
                failure -> {
                  assertThat(failure.getCause())
                      .isInstanceOf(IllegalStateException.class)
                      .hasMessageContaining("closed");
                  return null;
                });
    CompletableFuture.anyOf(begun, ended).join();
    return ended;
  }
}

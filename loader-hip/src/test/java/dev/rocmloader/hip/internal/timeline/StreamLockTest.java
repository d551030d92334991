package dev.rocmloader.hip.internal.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.internal.driver.LoggingDriver;
import dev.rocmloader.hip.internal.threads.Carriers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class StreamLockTest {
  private final DeviceState device = new LoggingDriver().open(0).state;

  @Test
  void aVirtualThreadThatQueuedBeforeACallbackTakesATurnToo() throws Exception {
    StreamLock contested = new StreamLock(device);
    AtomicBoolean entered = new AtomicBoolean();
    contested.lock();
    Thread early = startVirtual(() -> hold(contested, () -> entered.set(true)));
    while (!contested.isContended()) {
      Thread.sleep(1);
    }
    device.pendingCallbacks.incrementAndGet();
    int turns = Math.max(1, Carriers.count() - 1);
    CountDownLatch taken = new CountDownLatch(turns);
    Semaphore leave = new Semaphore(0);
    Runnable stay =
        () -> {
          taken.countDown();
          leave.acquireUninterruptibly();
        };
    List<Thread> threads = new ArrayList<>(List.of(early));
    for (int i = 0; i < turns; i++) {
      threads.add(startVirtual(() -> hold(new StreamLock(device), stay)));
    }
    taken.await();
    contested.unlock();
    while (early.isAlive()
        && (contested.isContended() || early.getState() != Thread.State.TIMED_WAITING)) {
      Thread.sleep(1); // Until it has the lock, and waits for a turn.
    }
    boolean jumpedIn = entered.get();
    leave.release(turns);
    for (Thread thread : threads) {
      thread.join();
    }
    assertThat(jumpedIn).isFalse();
    assertThat(entered).isTrue();
  }

  private static void hold(StreamLock lock, Runnable action) {
    lock.lock();
    lock.takeTurn(Deadline.NEVER);
    action.run();
    lock.unlock();
  }

  /** The tests are compiled for JDK 17, and run on the build's. */
  private static Thread startVirtual(Runnable work) throws ReflectiveOperationException {
    return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
  }
}
